"""Reads an inventory from files whose format is recognised from their content."""

from collections.abc import Sequence
from pathlib import Path

from wsdbatch.errors import FileFormatError, UsageError
from wsdbatch.files.archives import is_archive
from wsdbatch.files.reading import UTF8, check_held, files_in, first_bytes
from wsdbatch.files.xml import is_xml
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.formats.dictionary import is_dictionary, read_dictionary
from wsdbatch.inventories.formats.lemma_lists import is_lemma_list, read_lemma_lists
from wsdbatch.inventories.formats.wndb_folders import find_wndb_folder, read_wndb_folder
from wsdbatch.inventories.imported import Contents
from wsdbatch.inventories.language_codes import ENGLISH

_SUFFIXES = (".xml", ".xz", ".tgz", ".tar", ".tab", ".src", ".csv", ".tsv")  # taken from a folder
_LMF, _LEMMA_LIST, _DICTIONARY = "WN-LMF", "a list of lemmas and synsets", "a dictionary"


def read_inventory(
    paths: Sequence[Path],
    wordnet: Inventory,
    language: str | None = None,
    keymaps: Sequence[Path] = (),
    encoding: str = UTF8,
) -> Contents:
    """`wordnet` is WordNet 3.0, which other wordnets link to."""
    if len(paths) == 1 and not keymaps and (folder := find_wndb_folder(paths[0])):
        return read_wndb_folder(folder, wordnet, language, encoding)
    files = [file for file in files_in(paths, _SUFFIXES) if file not in keymaps]
    if not files:
        raise UsageError("name the inventory's own file, besides its keymap")
    check_held([*files, *keymaps])
    kind = _format_of(files[0], encoding)
    for file in files[1:]:
        if _format_of(file, encoding) != kind:
            raise FileFormatError(file, None, f"it is not {kind}, as {files[0]} is")
    if kind == _LEMMA_LIST:
        contents = read_lemma_lists(files, wordnet, language, keymaps, encoding)
    elif keymaps:
        raise UsageError(f"--keymap is for lists of candidates, and {files[0]} is {kind}")
    elif kind == _DICTIONARY:
        contents = read_dictionary(files, language or ENGLISH, encoding)
    else:
        from wsdbatch.inventories.formats.lmf import read_lmf  # `wn` is slow to import

        contents = read_lmf(files, wordnet, language)
    if not contents.senses:
        raise FileFormatError(files[0], None, "it has no senses")
    return contents


def _format_of(path: Path, encoding: str) -> str:
    if is_archive(path) or is_xml(first_bytes(path), path):
        return _LMF
    if is_lemma_list(path, encoding):
        return _LEMMA_LIST
    if is_dictionary(path, encoding):
        return _DICTIONARY
    problem = (
        "it is no inventory that wsdbatch reads: WN-LMF, a WNDB folder, a list of lemmas and "
        "offsets, or a table whose header names the columns headword, sense and definition"
    )
    raise FileFormatError(path, None, problem)

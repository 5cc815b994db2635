"""Finds a data set's files and keys among the paths that a user names."""

from collections.abc import Sequence
from pathlib import Path

from wsdbatch.datasets import documents
from wsdbatch.datasets.formats import sentence_tables, vectors
from wsdbatch.datasets.writing.recognising import is_tagged_output
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import (
    choose_files,
    first_bytes,
    has_suffix,
)
from wsdbatch.files.records import TABLE_SUFFIXES
from wsdbatch.files.xml import is_xml, starts_as_data

_MARKUP_SUFFIXES = (".xml", ".pos")
_DOCUMENTATION = (".dtd", ".html", ".htm", ".bak", ".orig", "~")
_KEY_SUFFIXES = (".key", ".gold.key.txt", ".key.txt")


def find_data_files(paths: Sequence[Path], to_tag: bool = False) -> tuple[list[Path], list[Path]]:
    """The files to read, and the others in the folders named."""
    return choose_files(paths, _untagged_files if to_tag else _data_files)


def _untagged_files(in_folder: list[Path]) -> list[Path]:
    """An earlier output is no part of the corpus that it lies beside."""
    untagged = [file for file in in_folder if not is_tagged_output(file)]
    return _data_files(untagged) or _data_files(in_folder)


def _data_files(in_folder: list[Path]) -> list[Path]:
    """Those of a data set or, if there are none, the user's own texts."""
    marked_up = list(filter(_is_marked_up, in_folder))
    texts, tables = (
        [file for file in in_folder if has_suffix(file, suffixes)]
        for suffixes in (documents.SUFFIXES, TABLE_SUFFIXES)
    )
    return marked_up or texts or tables


def _is_marked_up(file: Path) -> bool:
    """SemCor's files have no suffix, and SENSEVAL-3's end in `.train` and `.test`."""
    if has_suffix(file, _MARKUP_SUFFIXES):
        return True
    return not has_suffix(file, _DOCUMENTATION) and starts_as_data(first_bytes(file))


def keys_beside(files: Sequence[Path], others_in_folders: Sequence[Path]) -> list[Path]:
    """`NAME.key` or `NAME.gold.key.txt` for `NAME.xml`, or else a folder's only key."""
    keys = []
    for file in files:
        name = file.name.removesuffix(".gz").removesuffix(".xml").removesuffix(".data")
        candidates = (
            file.with_name(f"{name}{suffix}{packed}")
            for suffix in (".gold.key.txt", ".key", ".key.txt")
            for packed in ("", ".gz")
        )
        keys += [key for key in candidates if key.is_file()][:1]
    if len(files) == 1 and has_suffix(files[0], _MARKUP_SUFFIXES) and not others_in_folders:
        # A file that is named alone gets its folder's key too, unless that has other data.
        in_folder = [file for file in files[0].parent.iterdir() if file.is_file()]
        if sum(has_suffix(file, _MARKUP_SUFFIXES) for file in in_folder) == 1:
            others_in_folders = in_folder
    in_folders = [
        file
        for file in others_in_folders
        if file.name.lower() == "key" or has_suffix(file, _KEY_SUFFIXES)
    ]
    return keys or (in_folders if len(in_folders) == 1 else [])


def is_running_text(files: Sequence[Path], encoding: str) -> bool:
    """Or else they are a data set, whose targets are given. They cannot be mixed."""
    kinds = {_has_targets(file, encoding): file for file in reversed(files)}
    if len(kinds) > 1:
        raise FileFormatError(kinds[False], None, f"it is running text, unlike {kinds[True]}")
    return False in kinds


def _has_targets(file: Path, encoding: str) -> bool:
    start = first_bytes(file)
    is_marked_up = is_xml(start, file) or vectors.is_vector_file(start, encoding)
    return is_marked_up or sentence_tables.is_sentence_table(file, encoding)

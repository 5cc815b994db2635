"""Finds a data set's files and keys among the paths that a user names, and checks their sizes."""

from collections.abc import Sequence
from pathlib import Path

from wsdbatch.datasets.formats import own_text, sentence_tables, vectors
from wsdbatch.files.reading import (
    MAX_HELD,
    check_sizes,
    choose_files,
    first_bytes,
    has_suffix,
)
from wsdbatch.files.xml import is_xml, starts_as_data
from wsdbatch.text.conllu import looks_like_conllu

_MARKUP_SUFFIXES = (".xml", ".pos")
_DOCUMENTATION = (".dtd", ".html", ".htm", ".bak", ".orig", "~")
_KEY_SUFFIXES = (".key", ".gold.key.txt", ".key.txt")


def find_data_files(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, and the others in the folders named."""
    return choose_files(paths, _data_files)


def _data_files(in_folder: list[Path]) -> list[Path]:
    """Those of a data set or, if there are none, the user's own texts."""
    marked_up = list(filter(_is_marked_up, in_folder))
    texts, tables = (
        [file for file in in_folder if has_suffix(file, suffixes)]
        for suffixes in (own_text.SUFFIXES, sentence_tables.SUFFIXES)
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


def check_limits(data_files: Sequence[Path], keys_and_maps: Sequence[Path], encoding: str) -> None:
    limits = dict.fromkeys([*data_files, *keys_and_maps], MAX_HELD)
    for file in data_files:
        may_be_too_long = file.suffix.lower() == ".gz" or file.stat().st_size > own_text.MAX_TEXT
        if may_be_too_long and file.stat().st_size <= MAX_HELD and _is_raw_text(file, encoding):
            limits[file] = own_text.MAX_TEXT
    check_sizes(limits)


def _is_raw_text(file: Path, encoding: str) -> bool:
    start = first_bytes(file)
    is_data_set = is_xml(start, file) or vectors.is_vector_file(start, encoding)
    return not is_data_set and not looks_like_conllu(file, encoding)

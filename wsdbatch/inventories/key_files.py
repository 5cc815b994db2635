"""Delimited files whose fields are ids and sense labels, which spaces may separate too."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from wsdbatch.files.delimited import Row, cells_of
from wsdbatch.files.reading import UTF8
from wsdbatch.inventories.sense_keys import split_keys


def word_rows_of(path: Path, encoding: str = UTF8, comment: str | None = None) -> Iterator[Row]:
    return (Row(line, words_of(cells)) for line, cells in cells_of(path, encoding, comment))


def words_of(cells: Iterable[str]) -> list[str]:
    """The ids and labels in some cells, however many each cell holds."""
    return [word for text in " ".join(cells).split() for word in split_keys(text) if word]

"""Delimited files whose cells hold sense keys, perhaps several in one."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from wsdbatch.files.delimited import Row, read_table
from wsdbatch.files.reading import UTF8
from wsdbatch.inventories.sense_keys import resembles_key, split_keys

_PLAIN = re.compile(r"[\w%:./-]+", re.ASCII)  # most cells, which need no more work
_LIST = re.compile(r"[\[{(](.*)[\]})]", re.DOTALL)  # as Python, JSON and SQL write one
_IN_QUOTES = re.compile(r"""(["'])(.*)\1""")


def label_rows_of(path: Path, encoding: str = UTF8) -> Iterator[Row]:
    """Each row's sense keys and other labels."""
    for line, cells in read_table(path, encoding).rows:
        yield Row(line, [label for cell in cells for label in split_at_keys(cell)])


def plain_label(label: str) -> str:
    """Labels that look the same are the same, whatever their spaces and accents are made of."""
    return " ".join(unicodedata.normalize("NFC", label).split())


def split_at_keys(cell: str) -> list[str]:
    """A cell with sense keys is taken apart. Any other is one label, which may have spaces."""
    if _PLAIN.fullmatch(cell):
        return [cell]
    if not resembles_key(cell):
        return [plain_label(cell)] if cell else []
    listed = _LIST.fullmatch(cell)
    words = (listed[1] if listed else cell).split()
    labels = [label for word in words for label in split_keys(word) if label]
    if listed:
        return [_IN_QUOTES.sub(r"\2", label) for label in labels]
    return labels

"""Tables whose header names their columns, in any order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wsdbatch.common.progress import notice
from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import (
    HEADING,
    Row,
    cell_at,
    column_names,
    filled_width,
    read_table,
    separator_of_header,
)
from wsdbatch.files.reading import has_suffix, numbered_lines

TABLE_SUFFIXES = (".csv", ".tsv")
_PLAIN_NAME = re.compile(r'\s*+"?([\w#-]++ ?){0,3}"?\s*')
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


class Columns(NamedTuple):
    spellings: Mapping[str, str]  # for each column, the names that headers give it, best first
    required: Sequence[str]

    def places(self, header: Sequence[str]) -> dict[str, int] | None:
        """None if the cells are no such header. Of `word` and `lemma`, say, one is chosen."""
        places: dict[str, int] = {}
        for name, spellings in self.spellings.items():
            cells = column_names(header, {spelling: spelling for spelling in spellings.split()})
            if best := next((one for one in spellings.split() if one in cells), None):
                places[name] = cells.index(best)
        return places if places.keys() >= set(self.required) else None


class Record(NamedTuple):
    line: int
    cells: dict[str, str]  # of the columns that the table has


def has_header(path: Path, columns: Columns, encoding: str) -> bool:
    """Unless its suffix says that it is a table, a line of prose must not pass for one."""

    def is_header(cells: list[str]) -> bool:
        is_plain = len(cells) > 1 and all(map(_PLAIN_NAME.fullmatch, cells))
        return (is_plain or has_suffix(path, TABLE_SUFFIXES)) and bool(columns.places(cells))

    return separator_of_header(path, encoding, is_header) is not None


def read_records(path: Path, columns: Columns, encoding: str) -> Iterator[Record]:
    """A title above the header is passed over, and so is a header that comes again."""
    separator = _separator(path, columns, encoding)
    rows = read_table(path, encoding, separator=separator).rows
    if separator == "\t" and _has_row_on_each_line(path, encoding):
        rows = _unquoted_rows(path, encoding)
    header = next((row for row in islice(rows, HEADING) if columns.places(row.fields)), None)
    if not (header and (places := columns.places(header.fields))):
        problem = f"no header names the columns {' and '.join(columns.required)}"
        raise FileFormatError(path, None, problem)
    _check_header(header, places, path)
    for row in rows:
        if filled_width(row.fields) > filled_width(header.fields):
            problem = f"the row has more cells than the header; quote any text with {separator!r}"
            raise FileFormatError(path, row.line, problem)
        if row.fields != header.fields:
            yield Record(row.line, {name: cell_at(row, at) for name, at in places.items()})


def _has_row_on_each_line(path: Path, encoding: str) -> bool:
    tabs = {text.count("\t") for _, text in numbered_lines(path, encoding) if text.strip()}
    return len(tabs) == 1 and tabs != {0}


def _unquoted_rows(path: Path, encoding: str) -> Iterator[Row]:
    """Tabs need no quoting, so a quote is text unless it encloses its whole cell."""
    for line, text in numbered_lines(path, encoding):
        cells = [cell.strip() for cell in text.split("\t")]
        if any(cells):
            yield Row(
                line,
                [c[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(c) else c for c in cells],
            )


def _separator(path: Path, columns: Columns, encoding: str) -> str | None:
    return separator_of_header(path, encoding, lambda cells: columns.places(cells) is not None)


def _check_header(header: Row, places: Mapping[str, int], path: Path) -> None:
    used = {header.fields[at].lower() for at in places.values()}
    others = [cell for at, cell in enumerate(header.fields) if cell and at not in places.values()]
    if twice := [cell for cell in others if cell.lower() in used]:
        raise FileFormatError(path, header.line, f"two columns are named {twice[0]!r}")
    if others:
        notice(f"{path.name}: passed over the columns {', '.join(map(repr, others[:10]))}")

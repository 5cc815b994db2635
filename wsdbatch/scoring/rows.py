"""Finds the data in key, answer and sense-map files, which may have a title and a header."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from wsdbatch.common.progress import notice
from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import HEADING, SPACE, Row, Table, cell_at, filled_width, read_table
from wsdbatch.inventories.key_files import split_at_keys
from wsdbatch.inventories.sense_keys import any_resembles_key
from wsdbatch.scoring.headers import Columns, Role, choose_columns, is_header, is_only_names
from wsdbatch.scoring.labels import REMARK, SPECIAL_TAGS, labels_in_cell

_SAMPLE = 20  # rows that show how wide the table is


class SenseRows(NamedTuple):
    """Rows of an item perhaps, an id, and any number of senses."""

    rows: list[Row]
    has_items: bool | None  # None if no header says


def read_sense_rows(
    path: Path,
    encoding: str,
    wanted: Role | None,
    known_ids: Collection[str] = (),
    known_labels: Collection[str] = (),
) -> SenseRows:
    """`wanted` says whose senses to take under a header. With None, every column is taken."""
    table = read_table(path, encoding, REMARK)
    rows = list(table.rows)
    if rows and rows[0].fields[0].startswith("<"):
        raise FileFormatError(path, rows[0].line, "expected lines of ids and senses, not XML")

    if wanted is not None and (header := _find_header(table, rows)):
        # Files that were joined repeat their header.
        rows = [row for row in rows if row.line > header.line and row.fields != header.fields]
        columns = choose_columns(header, rows, wanted, known_ids, known_labels, path)
        rows = list(_named_cells(header, rows, columns, table.separator, path))
        has_items = columns.item is not None
        return SenseRows(_split_cells(rows, 1 + has_items, table, known_labels), has_items)

    for position, row in enumerate(rows[:HEADING]):
        if is_only_names(row.fields):
            rows = rows[position + 1 :]
            break
    if table.separator != SPACE:
        rows = [Row(line, _unnamed_cells(cells, known_ids)) for line, cells in rows]
    return SenseRows(_split_cells(rows, 0, table, known_labels), None)


def as_id(text: str) -> str:
    """Data sets have underscores for the spaces in an id."""
    return "_".join(text.split())


def _find_header(table: Table, rows: Sequence[Row]) -> Row | None:
    for position, row in enumerate(rows[:HEADING]):
        others = [*rows[:position], *rows[position + 1 : _SAMPLE]]
        if is_header(row.fields, others, table.separator):
            return row
    commented = [cell.strip() for cell in table.last_comment]
    fits_the_rows = rows and len(commented) == len(rows[0].fields)
    if fits_the_rows and is_header(commented, rows[:_SAMPLE], table.separator):
        return Row(rows[0].line - 1, commented)
    return None


def _named_cells(
    header: Row, rows: Sequence[Row], columns: Columns, separator: str, path: Path
) -> Iterator[Row]:
    width = filled_width(header.fields)
    name_columns = [columns.id] if columns.item is None else [columns.item, columns.id]
    for row in rows:
        if row.fields[0].startswith(REMARK):
            continue
        # Between spaces, an empty cell leaves no trace.
        is_short = separator == SPACE and len(name_columns) < len(row.fields) < width
        is_long = filled_width(row.fields) > width
        if not columns.overflows and (is_long or (is_short and columns.senses[0] > columns.id + 1)):
            problem = (
                f"it has {filled_width(row.fields)} cells and the header {width}; "
                "quote a cell that is empty or holds the separator"
            )
            raise FileFormatError(path, row.line, problem)
        names = [as_id(cell_at(row, column)) for column in name_columns]
        senses = [cell_at(row, column) for column in columns.senses] + row.fields[width:]
        yield Row(row.line, names + (senses if separator == SPACE else _before_remark(senses)))


def _unnamed_cells(cells: list[str], known_ids: Collection[str]) -> list[str]:
    """A typed line may have spaces between its first fields, and commas only further on."""
    first, *others = _before_remark(cells)
    is_one_id = as_id(first) in known_ids
    return ([as_id(first)] if is_one_id else first.split()) + others


def _before_remark(cells: list[str]) -> list[str]:
    for position, cell in enumerate(cells):
        if REMARK in cell:
            return [*cells[:position], cell.partition(REMARK)[0].strip()]
    return cells


def _split_cells(
    rows: Sequence[Row], first_column: int, table: Table, known_labels: Collection[str]
) -> list[Row]:
    """From `first_column` on, a cell that holds several labels becomes several."""
    known = set(known_labels)
    is_spaced = table.separator == SPACE
    if not is_spaced:
        known.update(
            cell for _, cells in rows for cell in cells[first_column:] if _is_one_word(cell)
        )
    split_rows = []
    for line, cells in rows:
        fields = cells[:first_column]
        for cell in cells[first_column:]:
            # Between spaces, a cell has a space only if it was quoted to keep it whole.
            if is_spaced:
                fields += split_at_keys(cell)
            else:
                fields += labels_in_cell(cell, known)
        if any(fields):
            split_rows.append(Row(line, fields))
    return split_rows


def _is_one_word(cell: str) -> bool:
    return re.fullmatch(r"[^\s,;|\[{(]+", cell) is not None


def without_titles(rows: list[Row], path: Path) -> list[Row]:
    """Each title is named in a notice, in case it was meant as data."""
    keyed = [row for row in rows if any_resembles_key(row.fields)]
    titles = []
    if keyed and 2 * len(keyed) >= len(rows):
        titles = list(takewhile(lambda row: _is_title(row, keyed[0]), rows[:HEADING]))
    else:
        numbered = [row for row in rows if re.search(r"\d", "".join(row.fields[:2]))]
        if numbered and len(rows) - len(numbered) <= HEADING and rows[-len(numbered) :] == numbered:
            titles = rows[: -len(numbered)]
    for line, _ in titles:
        notice(f"{path}, line {line}: taken for a title")
    return rows[len(titles) :]


def _is_title(row: Row, first_keyed: Row) -> bool:
    """Whether it has no sense, and no id either: nothing with digits where that row has them."""
    pairs = zip(row.fields[:2], first_keyed.fields[:2], strict=False)
    has_id = any(_shape(field) == _shape(other) != other for field, other in pairs)
    return not (row is first_keyed or has_id or row.fields[-1] in SPECIAL_TAGS)


def _shape(field: str) -> str:
    return re.sub(r"\d+", "#", field)

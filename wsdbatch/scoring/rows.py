"""Finds the data in key, answer and sense-map files, which may have a title and a header."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from wsdbatch.common.progress import notice
from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import HEADING, Row, cells_of, column_names
from wsdbatch.inventories.key_files import words_of
from wsdbatch.inventories.sense_keys import any_resembles_key

_COLUMNS = {
    "item": "item lexelt text document",
    "id": "id instance instanceid",
    "sense": "answer answers sense senses senseid sensekey key label tag prediction",
    "gold": "gold goldkey goldsense",
    "count": "count",
    "parent": "parent",
}


def rows_after_header(path: Path, encoding: str, wanted: Sequence[str] = ()) -> list[Row]:
    """The rows after any header. If that names other columns too, only the id and senses are kept.

    `wanted` are the names that the senses may stand under, the likeliest first.
    """
    rows = list(cells_of(path, encoding, comment="!!"))
    if rows and rows[0].fields[0].startswith("<"):
        raise FileFormatError(path, rows[0].line, "expected lines of ids and senses, not XML")
    for at, (_, cells) in enumerate(rows[:HEADING]):
        names = column_names(cells, _COLUMNS)
        senses = next((names.index(name) for name in wanted if name in names), None)
        if "id" in names and senses is not None:
            # Further senses may overflow from the last column.
            last = max(column for column, cell in enumerate(cells) if cell)
            kept = [
                slice(names.index(name), names.index(name) + 1)
                for name in ("item", "id")
                if name in names
            ]
            kept.append(slice(senses, None if senses == last else senses + 1))
            rows = [
                Row(line, [cell for part in kept for cell in own[part]])
                for line, own in rows[at + 1 :]
            ]
            break
        if len(words := words_of(cells)) > 1 and all(column_names(words, _COLUMNS)):
            rows = rows[at + 1 :]
            break
    return [Row(line, fields) for line, cells in rows if (fields := words_of(cells))]


def data_rows(path: Path, encoding: str, wanted: Sequence[str] = ()) -> list[Row]:
    """The same after any title, which is named, in case it was meant as data."""
    rows = rows_after_header(path, encoding, wanted)
    keyed = [row for row in rows if any_resembles_key(row.fields)]
    numbered = [row for row in rows if re.search(r"\d", "".join(row.fields[:2]))]
    titles = []
    if keyed and 2 * len(keyed) >= len(rows):
        titles = list(takewhile(lambda row: _is_title(row, keyed[0]), rows[:HEADING]))
    elif numbered and len(rows) - len(numbered) <= HEADING and rows[-len(numbered) :] == numbered:
        titles = rows[: -len(numbered)]
    for line, _ in titles:
        notice(f"{path}, line {line}: taken for a title")
    return rows[len(titles) :]


def _is_title(row: Row, first_keyed: Row) -> bool:
    """Whether it has no sense, and no id either: nothing with digits where that row has them."""
    pairs = zip(row.fields[:2], first_keyed.fields[:2], strict=False)
    has_id = any(_shape(field) == _shape(other) != other for field, other in pairs)
    return not (row is first_keyed or has_id or row.fields[-1] in ("U", "P"))


def _shape(field: str) -> str:
    return re.sub(r"\d+", "#", field)

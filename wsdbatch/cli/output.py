"""Printing rows in the format asked for."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any

import typer

from wsdbatch.cli import aligned_rows
from wsdbatch.common.terminal import printable_lines
from wsdbatch.files.output import output_stream
from wsdbatch.files.reading import UTF8


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"
    LATEX = "latex"

    @property
    def is_for_programs(self) -> bool:
        return self in (Format.CSV, Format.JSON)


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print")
]

_LAYOUTS = {
    Format.TABLE: aligned_rows.terminal_lines,
    Format.MARKDOWN: aligned_rows.markdown_lines,
    Format.LATEX: aligned_rows.latex_lines,
}
_FRACTIONS = (float, Decimal)
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def show(
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    form: Format,
    *,
    hide_empty_columns: bool = False,
) -> None:
    """Memory does not grow with the rows. Formats for programs always have every column."""
    write_lines(lines_of(columns, rows, form, hide_empty_columns), None)


def lines_of(
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    form: Format,
    hide_empty_columns: bool = False,
) -> Iterable[str]:
    if form is Format.JSON:
        return _json_lines(columns, rows)
    if form is Format.CSV:
        return _csv_lines(columns, rows)
    return _LAYOUTS[form](columns, rows, hide_empty_columns)


def show_dicts(columns: Sequence[str], rows: Iterable[Mapping[str, Any]], form: Format) -> None:
    show(columns, ([row.get(column) for column in columns] for row in rows), form)


def write_lines(lines: Iterable[str], path: Path | None) -> None:
    def ended_lines(is_terminal: bool) -> Iterable[str]:
        return (f"{printable_lines(line) if is_terminal else line}\n" for line in lines)

    if path is None or path == Path("-"):
        sys.stdout.writelines(ended_lines(sys.stdout.isatty()))
    else:
        with output_stream(path) as stream:
            stream.writelines(line.encode(UTF8) for line in ended_lines(stream.isatty()))


def _json_lines(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """An array with an object on each line."""
    keys, encode = _distinct(columns), json.JSONEncoder(default=str).encode
    held_back = "["  # whether a comma follows an object is known only when the next one comes
    for row in rows:
        yield held_back if held_back == "[" else f"{held_back},"
        held_back = encode(dict(zip(keys, map(_json_value, row), strict=True)))
    yield from (held_back, "]")


def _csv_lines(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    # The writer quotes a cell that has any character of its line end, so that must have both.
    # It gives back whatever its file's `write` does, which here is the line itself.
    writer = csv.writer(SimpleNamespace(write=str), lineterminator="\r\n")
    for row in chain([columns], rows):
        yield writer.writerow(map(_csv_cell, row)).removesuffix("\r\n")


def _distinct(columns: Sequence[str]) -> list[str]:
    """A join may give two columns one name, which one JSON object cannot hold."""
    earlier = (columns[:at].count(name) for at, name in enumerate(columns))
    return [f"{name}_{n + 1}" if n else name for name, n in zip(columns, earlier, strict=True)]


def _json_value(value: Any) -> Any:
    if isinstance(value, _FRACTIONS):
        return float(value) if math.isfinite(value) else None
    return [_json_value(item) for item in value] if isinstance(value, list) else value


def _csv_cell(value: Any) -> Any:
    if isinstance(value, dict):
        return json.dumps(value)
    if isinstance(value, list):
        value = " ".join(map(str, value))
    # The apostrophe keeps a spreadsheet from running the text as a formula.
    return (
        f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA) else value
    )

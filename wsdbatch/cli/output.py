"""Printing rows in the format asked for."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from wsdbatch.cli import tables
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
    Format.TABLE: tables.terminal_lines,
    Format.MARKDOWN: tables.markdown_lines,
    Format.LATEX: tables.latex_lines,
}
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def show(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: Format) -> None:
    if form is Format.JSON:
        keys = _distinct(columns)
        objects = [dict(zip(keys, map(_json_value, row), strict=True)) for row in rows]
        print(json.dumps(objects, indent=1, default=str))
    elif form is Format.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(_csv_cell, columns))
        writer.writerows(map(_csv_cell, row) for row in rows)
    else:
        print(*_LAYOUTS[form](columns, list(rows)), sep="\n")


def show_dicts(columns: Sequence[str], rows: Iterable[Mapping[str, Any]], form: Format) -> None:
    show(columns, ([row.get(column) for column in columns] for row in rows), form)


def write_lines(lines: Iterable[str], path: Path | None) -> None:
    def ended_lines(is_terminal: bool) -> Iterable[str]:
        return (f"{printable_lines(line) if is_terminal else line}\n" for line in lines)

    if path is None:
        sys.stdout.writelines(ended_lines(sys.stdout.isatty()))
    else:
        with output_stream(path) as stream:
            stream.writelines(line.encode(UTF8) for line in ended_lines(stream.isatty()))


def _distinct(columns: Sequence[str]) -> list[str]:
    """A join may give two columns one name, which one JSON object cannot hold."""
    earlier = (columns[:at].count(name) for at, name in enumerate(columns))
    return [f"{name}_{n + 1}" if n else name for name, n in zip(columns, earlier, strict=True)]


def _json_value(value: Any) -> Any:
    if isinstance(value, Decimal | float):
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

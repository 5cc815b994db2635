"""Printing rows as a table, CSV or JSON. Users' text stays text in each."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from wsdbatch.files import UTF8, written_whole
from wsdbatch.methods.parameters import as_typed


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print")
]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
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
        _print_table(columns, list(rows))


def show_dicts(columns: Sequence[str], rows: Iterable[Mapping[str, Any]], form: Format) -> None:
    show(columns, ([row.get(column) for column in columns] for row in rows), form)


def write_lines(lines: Iterable[str], path: Path | None) -> None:
    text = "".join(f"{line}\n" for line in lines)
    if path is None:
        sys.stdout.write(text)
    else:
        with written_whole(path) as scratch:
            scratch.write_text(text, UTF8)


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
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA) else value


def _print_table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    padded = []
    for at, name in enumerate(columns):
        values = [row[at] for row in rows]
        numbers = [value for value in values if isinstance(value, int | float | Decimal)]
        whole = all(math.isfinite(number) and number == int(number) for number in numbers)
        cells = [_CONTROL.sub(" ", _text(value, 0 if whole else 4)) for value in [name, *values]]
        width = max(map(len, cells))
        cells.insert(1, "-" * width)
        padded.append([cell.rjust(width) if numbers else cell.ljust(width) for cell in cells])
    for line in zip(*padded, strict=True):
        print("  ".join(line).rstrip())


def _text(value: Any, decimals: int = 4) -> str:
    if isinstance(value, dict):
        return " ".join(f"{name}={as_typed(item)}" for name, item in value.items())
    if isinstance(value, list):
        return " ".join(map(_text, value))
    if isinstance(value, float):
        return f"{value:.{decimals}f}"
    return "" if value is None else str(value)

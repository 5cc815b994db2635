"""Rows as aligned text: for a terminal, Markdown or LaTeX. Users' text stays text in each.

Widths are known only once every row has been seen, so the rows wait in a temporary file. Libraries
for tables hold them all in memory instead.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import chain, compress, islice
from operator import methodcaller
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from wsdbatch.common.terminal import printable_line
from wsdbatch.methods.parameters import as_typed

_NUMBERS = (int, float, Decimal)
_MARKDOWN = re.compile(r"[\\`*_\[\]|~$&<>]")
_LATEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the end of a row, these would be taken for its options.
    "[": "{[}",
    "*": "{*}",
}
markdown_text: Callable[[str], str] = partial(_MARKDOWN.sub, r"\\\g<0>")
latex_text: Callable[[str], str] = methodcaller("translate", str.maketrans(_LATEX))


ROWS_AT_ONCE = 2000
Rows = Iterable[Sequence[Any]]


@dataclass
class _Column:
    """What has been seen of a column so far."""

    heading: str
    has_values: bool = False
    has_numbers: bool = False
    has_fractions: bool = False
    widest: int = 0
    widest_if_whole: int = 0  # without the decimals, which are dropped if they are all zeros

    def cells(self, values: Sequence[Any], escape: Callable[[str], str]) -> list[str]:
        numbers = [value for value in values if isinstance(value, _NUMBERS)]
        self.has_values |= any(value is not None for value in values)
        self.has_numbers |= bool(numbers)
        self.has_fractions |= not all(math.isfinite(n) and n == int(n) for n in numbers)
        cells = [escape(printable_line(_text(value))) for value in values]
        self.widest = max(self.widest, *map(len, cells))
        self.widest_if_whole = max(self.widest_if_whole, *map(len, map(_without_decimals, cells)))
        return cells

    @property
    def is_whole(self) -> bool:
        return self.has_numbers and not self.has_fractions

    @property
    def width(self) -> int:
        return max(len(self.heading), self.widest_if_whole if self.is_whole else self.widest)

    def padded(self, cells: Iterable[str]) -> list[str]:
        pad, width = str.rjust if self.has_numbers else str.ljust, self.width
        return [
            pad(cell, width) for cell in (map(_without_decimals, cells) if self.is_whole else cells)
        ]


class _Table(NamedTuple):
    columns: list[_Column]
    heading: Sequence[str]
    body: Iterator[Sequence[str]]  # each cell is as wide as its column


def terminal_lines(names: Sequence[str], rows: Rows, hide_empty: bool = False) -> Iterator[str]:
    with _aligned(names, rows, str, hide_empty) as (columns, heading, body):
        rule = ["-" * column.width for column in columns]
        yield from ("  ".join(cells).rstrip() for cells in chain([heading, rule], body))


def markdown_lines(names: Sequence[str], rows: Rows, hide_empty: bool = False) -> Iterator[str]:
    with _aligned(names, rows, markdown_text, hide_empty) as (columns, heading, body):
        rule = [(":" * column.has_numbers).rjust(max(column.width, 3), "-") for column in columns]
        yield from (f"| {' | '.join(cells)} |" for cells in chain([heading, rule], body))


def latex_lines(names: Sequence[str], rows: Rows, hide_empty: bool = False) -> Iterator[str]:
    """A `tabular` that needs no package."""
    with _aligned(names, rows, latex_text, hide_empty) as (columns, heading, body):
        alignment = "".join("r" if column.has_numbers else "l" for column in columns)
        yield from (rf"\begin{{tabular}}{{{alignment}}}", r"\hline")
        yield from (rf"{' & '.join(heading)} \\", r"\hline")
        yield from (rf"{' & '.join(cells)} \\" for cells in body)
        yield from (r"\hline", r"\end{tabular}")


@contextmanager
def _aligned(
    names: Sequence[str], rows: Rows, escape: Callable[[str], str], hide_empty: bool
) -> Iterator[_Table]:
    columns = [_Column(escape(printable_line(name))) for name in names]
    remaining = iter(rows)
    with SpooledTemporaryFile(max_size=2**20) as waiting:
        while batch := list(islice(remaining, ROWS_AT_ONCE)):
            by_column = zip(columns, zip(*batch, strict=True), strict=True)
            cells = [column.cells(values, escape) for column, values in by_column]
            waiting.write(json.dumps(cells).encode() + b"\n")
        hides = hide_empty and any(column.has_values for column in columns)
        is_shown = [column.has_values or not hides for column in columns]
        shown = list(compress(columns, is_shown))

        def body() -> Iterator[Sequence[str]]:
            waiting.seek(0)
            for line in waiting:
                by_column = zip(shown, compress(json.loads(line), is_shown), strict=True)
                yield from zip(*(column.padded(cells) for column, cells in by_column), strict=True)

        yield _Table(shown, [column.padded([column.heading])[0] for column in shown], body())


def _without_decimals(cell: str) -> str:
    return cell.removesuffix(".0000")


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return " ".join(f"{name}={as_typed(item)}" for name, item in value.items())
    if isinstance(value, list):
        return " ".join(map(_text, value))
    if isinstance(value, float | Decimal):
        return f"{value:.1e}" if 0 < abs(float(value)) < 1e-4 else f"{value:.4f}"
    return "" if value is None else str(value)

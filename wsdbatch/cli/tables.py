"""Rows as aligned text: for a terminal, Markdown or LaTeX. Users' text stays text in each."""

import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from wsdbatch.common.terminal import printable_line
from wsdbatch.methods.parameters import as_typed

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


class _Column(NamedTuple):
    cells: list[str]  # the heading first, all of one width
    numeric: bool


def terminal_lines(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[str]:
    columns = _columns(names, rows, str)
    heading, *body = (line.rstrip() for line in _joined(columns, "  "))
    return [heading, "  ".join("-" * len(column.cells[0]) for column in columns), *body]


def markdown_lines(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[str]:
    columns = _columns(names, rows, lambda text: _MARKDOWN.sub(r"\\\g<0>", text))
    heading, *body = _joined(columns, " | ")
    rule = " | ".join((":" * c.numeric).rjust(max(len(c.cells[0]), 3), "-") for c in columns)
    return [f"| {line} |" for line in (heading, rule, *body)]


def latex_lines(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[str]:
    """A `tabular` that needs no package."""
    columns = _columns(names, rows, lambda text: text.translate(str.maketrans(_LATEX)))
    heading, *body = (rf"{line} \\" for line in _joined(columns, " & "))
    alignment = "".join("r" if column.numeric else "l" for column in columns)
    rule = r"\hline"
    return [
        rf"\begin{{tabular}}{{{alignment}}}",
        rule,
        heading,
        rule,
        *body,
        rule,
        r"\end{tabular}",
    ]


def _columns(
    names: Sequence[str], rows: Sequence[Sequence[Any]], escape: Callable[[str], str]
) -> list[_Column]:
    columns = []
    for at, name in enumerate(names):
        values = [row[at] for row in rows]
        numbers = [value for value in values if isinstance(value, int | float | Decimal)]
        whole = all(math.isfinite(number) and number == int(number) for number in numbers)
        cells = [
            escape(printable_line(_text(value, 0 if whole else 4))) for value in [name, *values]
        ]
        width, pad = max(map(len, cells)), str.rjust if numbers else str.ljust
        columns.append(_Column([pad(cell, width) for cell in cells], bool(numbers)))
    return columns


def _joined(columns: Sequence[_Column], separator: str) -> list[str]:
    return [
        separator.join(cells) for cells in zip(*(column.cells for column in columns), strict=True)
    ]


def _text(value: Any, decimals: int = 4) -> str:
    if isinstance(value, dict):
        return " ".join(f"{name}={as_typed(item)}" for name, item in value.items())
    if isinstance(value, list):
        return " ".join(map(_text, value))
    if isinstance(value, float | Decimal):
        return f"{value:.1e}" if 0 < abs(float(value)) < 1e-4 else f"{value:.{decimals}f}"
    return "" if value is None else str(value)

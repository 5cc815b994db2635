"""Reads a column of weights, in which a comma or a dot may mark decimals or thousands."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

from wsdbatch.common.progress import notice
from wsdbatch.common.wording import counted
from wsdbatch.errors import FileFormatError

NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?(\d[\d.,]*(\s\d{3})*[.,]?\d*|[.,]\d+)(e[-+]?\d+)?%?", re.I)
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[,\s']\d{3})+(?:\.\d*)?"),  # 1,200.5
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[.\s']\d{3})+(?:,\d*)?"),  # 1.200,5
}
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def find_decimal_mark(cells: Iterable[tuple[int, str]], are_counts: bool, path: Path) -> str:
    """`1,200` is 1200 beside `0.5` or as a count, and 1.2 beside `0,5`."""
    unclear: dict[str, tuple[int, str]] = {}
    for line, text in cells:
        marks = re.findall("[.,]", text)
        if _EITHER_WAY.fullmatch(text):
            unclear.setdefault(marks[0], (line, text))
        elif marks:
            marks_thousands = marks.count(marks[-1]) > 1
            return _other(marks[-1]) if marks_thousands else marks[-1]
    if are_counts and len(unclear) == 1:
        return _other(*unclear)
    if "," in unclear:
        line, text = unclear[","]
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        problem = f"the weight {text!r} could be {whole} or {decimal}; write it as one of these"
        raise FileFormatError(path, line, problem)
    return "."


def parse_weight(text: str, decimal_mark: str = ".") -> float:
    """Raises ValueError for anything but a finite number."""
    text = text.replace("\N{MINUS SIGN}", "-")
    if _GROUPED[decimal_mark].fullmatch(text):
        text = re.sub(rf"[{_other(decimal_mark)}\s']", "", text)
    if not math.isfinite(weight := float(text.replace(",", ".") if text.count(",") == 1 else text)):
        raise ValueError(text)
    return weight


def report_negative(count: int, path: Path) -> None:
    """A negative cosine or PMI says that two words are not related."""
    if count:
        notice(f"{path}: passed over {counted(count, 'neighbour')} with a negative weight")


def _other(mark: str) -> str:
    return "," if mark == "." else "."

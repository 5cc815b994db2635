"""Files of a few fields a line, as typed by hand or saved by a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files import UTF8, numbered_lines

_DECIMAL_COMMA = re.compile(r"(?<=[ /]\d),(?=\d+( |$))")


class Row(NamedTuple):
    line: int
    fields: list[str]


def rows_of(
    path: Path, encoding: str = UTF8, comment: str | None = None, separators: str = "\t;, "
) -> Iterator[Row]:
    """Rows without their empty fields. Empty rows and lines that start with `#` are left out.

    Fields are parted by the first of `separators` that a line has.
    Everything from `comment` onward is dropped.
    """
    for number, line in numbered_lines(path, encoding):
        text = (line.partition(comment)[0] if comment else line).strip()
        if text.startswith("#"):
            continue
        marks = _DECIMAL_COMMA.sub("", text) if " " in text else text
        separator = next((mark for mark in separators if mark in marks), separators[0])
        try:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise FileFormatError(path, number, str(error)) from None
        if fields := [cell.strip() for cell in cells if cell.strip()]:
            yield Row(number, fields)


def word_rows_of(path: Path, encoding: str = UTF8, comment: str | None = None) -> Iterator[Row]:
    """The same for files whose fields hold no spaces, so that spaces part them too."""
    for line, fields in rows_of(path, encoding, comment):
        yield Row(line, " ".join(fields).split())

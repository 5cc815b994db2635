"""Files of a few fields a line, as typed by hand or saved by a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8, numbered_lines

_DECIMAL_COMMA = re.compile(r"(?<=[ /]\d),(?=\d+( |$))")
HEADING = 4  # rows of title and header, at most
_SAMPLE = 50  # lines that show the separator


class Row(NamedTuple):
    line: int
    fields: list[str]


def cells_of(
    path: Path, encoding: str = UTF8, comment: str | None = None, separators: str = "\t;, "
) -> Iterator[Row]:
    """Rows, less empty ones and lines that start with `#`. Everything from `comment` on is dropped.

    Cells are parted by the first of `separators` that at least half of the first lines have.
    """
    cut = (
        (n, line.partition(comment)[0] if comment else line)
        for n, line in numbered_lines(path, encoding)
    )
    lines = (
        (n, text.strip(" "))
        for n, text in cut
        if text.strip() and not text.lstrip().startswith("#")
    )
    opening = list(islice(lines, _SAMPLE))
    sample = [_DECIMAL_COMMA.sub("", text.strip()) for _, text in opening]
    common = (
        mark for mark in separators if 2 * sum(mark in text for text in sample) >= len(sample)
    )
    separator = next(common, separators[-1])
    for number, text in chain(opening, lines):
        try:
            (cells,) = csv.reader([text], delimiter=separator, skipinitialspace=True)
        except csv.Error as error:
            raise FileFormatError(path, number, str(error)) from None
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(number, cells)


def column_names(cells: Iterable[str], names: Mapping[str, str]) -> list[str | None]:
    """What each cell of a header stands for. `names` lists the usual spellings of each column."""
    column = {spelling: name for name, spellings in names.items() for spelling in spellings.split()}
    return [column.get(re.sub(r"[\W_]+", "", cell.lower())) for cell in cells]

"""Files of a few fields a line, as typed by hand or saved by a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import MAX_LINE, STREAMED, UTF8, numbered_lines

HEADING = 4  # rows of title and header, at most
SPACE = " "
_SAMPLE = 50  # lines that show the separator
csv.field_size_limit(MAX_LINE)  # a cell may hold a whole document
_LONGEST_HEADER = 10_000  # characters
_QUOTED = re.compile(r'(?<![^\s,;])"[^"]*(?:""[^"]*)*"')
_DECIMAL_COMMA = re.compile(r"(?<=[ /]\d),(?=\d+( |$))")
_COMMA_OR_SEMICOLON = re.compile("[,;]")


class Row(NamedTuple):
    line: int
    fields: list[str]


class Table(NamedTuple):
    separator: str
    rows: Iterator[Row]  # without empty ones and lines that start with `#`
    last_comment: list[str]  # the cells of a `#` line above the first row, which may be a header


def read_table(
    path: Path,
    encoding: str = UTF8,
    remark: str | None = None,
    fallback: str = SPACE,
    separator: str | None = None,
) -> Table:
    """Unless it is given, the separator is a tab, a semicolon or a comma, or else `fallback`.

    Where it is a space, `remark` starts a comment that runs to the end of the line.
    """
    lines = numbered_lines(path, encoding)
    comment = ""
    opening: list[tuple[int, str]] = []
    for number, text in lines:
        if _holds_data(text):
            opening = [(number, text), *islice(lines, _SAMPLE)]
            break
        comment = text.strip().lstrip("# ") or comment
    has_comments = not separator  # prose may well start with a `#`
    separator = separator or _find_separator([text for _, text in opening], remark) or fallback
    rows = _rows(chain(opening, lines), separator, remark, path, has_comments)
    return Table(separator, rows, comment.split(separator.strip(SPACE) or None))


def separator_of_header(
    path: Path, encoding: str, is_header: Callable[[list[str]], bool]
) -> str | None:
    """Where cells hold prose, only the header can tell. None if there is no such header."""
    lines = (text for _, text in numbered_lines(path, encoding, STREAMED) if text.strip(" \t,;"))
    for text in islice(filter(_holds_data, lines), HEADING):
        for separator in "\t;,|":
            cells = text[:_LONGEST_HEADER].split(separator)
            if not text.lstrip().startswith(("{", "[")) and is_header(cells):  # JSON is no table
                return separator
    return None


def column_names(cells: Iterable[str], names: Mapping[str, str]) -> list[str | None]:
    """What each cell of a header stands for. `names` lists the usual spellings of each column."""
    column = {spelling: name for name, spellings in names.items() for spelling in spellings.split()}
    return [column.get(re.sub(r"[\W_]+", "", cell.lower())) for cell in cells]


def cell_at(row: Row, column: int) -> str:
    """Spreadsheets and people leave out the empty cells at the end of a row."""
    return row.fields[column] if column < len(row.fields) else ""


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is not empty."""
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return width


def _holds_data(text: str) -> bool:
    """Not an empty line, a comment, or the fence around text copied from Markdown."""
    stripped = text.lstrip()
    return bool(stripped) and not stripped.startswith(("#", "```"))


def _find_separator(opening: Sequence[str], remark: str | None) -> str | None:
    """One that at least half of the lines have, outside quotes and numbers."""
    unquoted = _QUOTED.sub("cell", "\n".join(filter(_holds_data, opening))).split("\n")
    if remark:
        unquoted = [text.partition(remark)[0] for text in unquoted]
    sample = [_DECIMAL_COMMA.sub("", text.strip()) for text in unquoted if text.strip()]
    if 2 * sum("\t" in text for text in sample) >= len(sample):
        return "\t"
    # Where lines have both, the first parts the columns and the other is inside a cell.
    first_marks = Counter(mark[0] for text in sample if (mark := _COMMA_OR_SEMICOLON.search(text)))
    separator = max(";,", key=lambda mark: first_marks[mark])
    return separator if 2 * sum(separator in text for text in sample) >= len(sample) else None


def _rows(
    lines: Iterable[tuple[int, str]],
    separator: str,
    remark: str | None,
    path: Path,
    has_comments: bool,
) -> Iterator[Row]:
    row_lines: list[str] = []  # a quoted cell may span several
    first_line = 0

    def lines_to_parse() -> Iterator[str]:
        nonlocal first_line
        for number, text in lines:
            if not row_lines:
                if not _holds_data(text) and (has_comments or text.lstrip()[:1] != "#"):
                    continue
                first_line = number
                if separator == SPACE:
                    text = _with_plain_spaces(text, remark)
            row_lines.append(f"{text}\n")
            yield row_lines[-1]

    try:
        for cells in csv.reader(lines_to_parse(), delimiter=separator, skipinitialspace=True):
            if len(row_lines) > 1:  # a stray quote must not swallow the rows below it
                list(csv.reader(row_lines, delimiter=separator, skipinitialspace=True, strict=True))
            row_lines.clear()
            stripped = [cell.strip() for cell in cells]
            if any(stripped):
                yield Row(first_line, stripped)
    except csv.Error as error:
        problem = "a quote opens here and no cell closes it" if len(row_lines) > 1 else str(error)
        raise FileFormatError(path, first_line, problem) from None


def _with_plain_spaces(text: str, remark: str | None) -> str:
    """Also without its remark, which starts outside any quotes."""
    if remark and remark in text:
        masked = _QUOTED.sub(lambda quoted: "-" * len(quoted[0]), text)
        text = text[: len(masked.partition(remark)[0])]
    return text.replace("\t", SPACE).strip() if '"' in text else SPACE.join(text.split())

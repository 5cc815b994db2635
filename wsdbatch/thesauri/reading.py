"""Reads a thesaurus in Lin's format, in Moby's, or as word, neighbour, weight rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files import UTF8, files_in, numbered_lines
from wsdbatch.lexicon.words import UNKNOWN_POS, Word, as_lemma
from wsdbatch.tabular import Row, cells_of
from wsdbatch.thesauri.lin import HEAD, parse_weight, read_lin
from wsdbatch.thesauri.model import Entry, merged, ranked_entry

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_OPENING = 20  # lines that show the format
_HEADING = 4  # rows of title and header, at most
_COLUMNS = {
    "word": "word word1 head headword lemma target source term",
    "neighbour": "neighbour neighbor word2 related synonym",
    "weight": "weight score similarity sim",
}
_HEADERS = {name: column for column, names in _COLUMNS.items() for name in names.split()}


def read_thesaurus(paths: Sequence[Path], encoding: str = UTF8) -> list[Entry]:
    entries: list[Entry] = []
    for path in files_in(paths):
        if not (found := list(_read_file(path, encoding))):
            raise FileFormatError(path, None, "no line has a word and a neighbour")
        if entries and (entries[0].weights is None) != (found[0].weights is None):
            raise FileFormatError(
                path, None, "of this file and those before it, only some have weights"
            )
        entries += found
    return merged(entries)


def _read_file(path: Path, encoding: str) -> Iterable[Entry]:
    lines = [line.strip() for _, line in islice(numbered_lines(path, encoding), _OPENING)]
    if any(map(HEAD.fullmatch, lines)):
        return read_lin(path, encoding)
    if "".join(lines).startswith(("<", "{", "[")):
        raise FileFormatError(path, 1, "a thesaurus cannot be XML or JSON")
    rows = cells_of(path, encoding)
    opening = list(islice(rows, _OPENING))
    for at, (line, cells) in enumerate(opening[:_HEADING]):
        names = [_HEADERS.get(cell.lower()) for cell in cells]
        if "word" in names and "weight" in names and not any(map(_NUMBER.fullmatch, cells)):
            if "neighbour" not in names:
                raise FileFormatError(path, line, "the header names no neighbour column")
            return _weighted(chain(opening[at + 1 :], rows), path, list(map(names.index, _COLUMNS)))
    filled = [Row(line, list(filter(None, cells))) for line, cells in opening]
    if _has_weights(filled):
        body = (Row(line, list(filter(None, cells))) for line, cells in chain(opening, rows))
        return _weighted(dropwhile(lambda row: len(row.fields) == 1, body), path, None)
    return _listed(cells_of(path, encoding, separators="\t;,"))


def _has_weights(rows: Sequence[Row]) -> bool:
    """A list of words may have `12` in it, but no fraction, and seldom three words a line."""
    numbers = [field for _, fields in rows for field in fields if _NUMBER.fullmatch(field)]
    threes = all(len(fields) in (1, 3) for _, fields in rows)
    return bool(numbers) and (threes or not all(map(str.isdecimal, numbers)))


def _weighted(rows: Iterable[Row], path: Path, columns: Sequence[int] | None) -> Iterator[Entry]:
    neighbours = defaultdict(list)
    for line, cells in rows:
        try:
            word, neighbour, weight = filter(
                None, [cells[at] for at in columns] if columns else cells
            )
            pair = as_lemma(neighbour), parse_weight(weight.replace(",", "."))
        except (ValueError, IndexError):
            problem = "expected a word, a neighbour and a weight from 0, or a header of those names"
            raise FileFormatError(path, line, problem) from None
        neighbours[Word(as_lemma(word), UNKNOWN_POS)].append(pair)
    return (ranked_entry(word, pairs) for word, pairs in neighbours.items())


def _listed(rows: Iterable[Row]) -> Iterator[Entry]:
    """A line belongs to its first word. One with no other word, such as a title, says nothing."""
    for _, cells in rows:
        head, *related = dict.fromkeys(map(as_lemma, filter(None, cells)))
        if related:
            yield Entry(Word(head, UNKNOWN_POS), related, None)

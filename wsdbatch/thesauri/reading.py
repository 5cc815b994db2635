"""Reads a thesaurus in Lin's format, in Moby's, or as word, neighbour, weight rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import HEADING, Row, cells_of, column_names
from wsdbatch.files.reading import UTF8, files_in, numbered_lines
from wsdbatch.inventories.words import OTHER_POS, UNKNOWN_POS, Word, as_lemma, pos_of_tag
from wsdbatch.thesauri.lin import HEAD, parse_weight, read_lin
from wsdbatch.thesauri.thesaurus import Entry, merged, ranked_entry

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?%?", re.IGNORECASE)
_FULL_STOP = re.compile(r"(?<=[^\W\d]{3})\.$")  # but not the dot of Mr. or U.S.
_OPENING = 20  # lines that show the format
_WIDEST_TABLE = 6  # columns; a longer line is a list of words
_COLUMNS = {
    "word": "word word1 w1 head headword lemma target source term",
    "neighbour": "neighbour neighbor neighbours neighbors word2 w2 related synonym synonyms",
    "weight": "weight score similarity sim cos cosine",
    "pos": "pos",
}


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
    for at, (line, cells) in enumerate(opening[:HEADING]):
        names = column_names(cells, _COLUMNS)
        if "word" in names and "weight" in names and not any(map(_NUMBER.fullmatch, cells)):
            if "neighbour" not in names:
                raise FileFormatError(path, line, "the header names no neighbour column")
            columns = [names.index(name) for name in _COLUMNS if name in names]
            named = chain(opening[at + 1 :], rows)
            return _weighted(
                (Row(n, [c[i] for i in columns if i < len(c)]) for n, c in named), path
            )
    filled = (Row(line, list(filter(None, cells))) for line, cells in chain(opening, rows))
    opening = list(islice(filled, _OPENING))
    if _has_weights(opening):
        return _weighted(dropwhile(_is_title, chain(opening, filled)), path)
    return _listed(cells_of(path, encoding, separators="\t;,"))


def _is_title(row: Row) -> bool:
    return len(row.fields) < 3 and not any(map(_NUMBER.fullmatch, row.fields))


def _has_weights(rows: Sequence[Row]) -> bool:
    """A list of words may have `12` in it, but no fraction, and no number on most of its lines."""
    short = (fields for _, fields in rows if len(fields) <= _WIDEST_TABLE)
    numbers = [[field for field in fields if _NUMBER.fullmatch(field)] for fields in short]
    fractions = any(not number.isdecimal() for own in numbers for number in own)
    return fractions or 2 * sum(map(bool, numbers)) > len(rows)


def _weighted(rows: Iterable[Row], path: Path) -> Iterator[Entry]:
    """Rows of a word, a neighbour, a weight and perhaps a part of speech."""
    neighbours = defaultdict(list)
    for line, cells in rows:
        try:
            word, neighbour, weight, *tag = cells
            pair = as_lemma(neighbour), parse_weight(weight.replace(",", "."))
            if (pos := pos_of_tag(" ".join(tag))) == OTHER_POS or not (word and neighbour):
                raise ValueError
        except ValueError:
            problem = "expected a word, a neighbour and a weight from 0, or a header of those names"
            raise FileFormatError(path, line, problem) from None
        neighbours[Word(as_lemma(word), pos)].append(pair)
    return (ranked_entry(word, pairs) for word, pairs in neighbours.items())


def _listed(rows: Iterable[Row]) -> Iterator[Entry]:
    """A line belongs to its first word. One with no other word, such as a title, says nothing."""
    for at, (_, cells) in enumerate(rows):
        line = _FULL_STOP.sub("", ",".join(filter(None, cells)))
        terms = list(filter(None, map(as_lemma, re.split(r"[,;]|: ", line))))
        is_header = at < HEADING and column_names(terms, _COLUMNS) == ["word", "neighbour"]
        head, *related = dict.fromkeys(terms or [""])
        if related and not is_header:
            yield Entry(Word(head, UNKNOWN_POS), related, None)

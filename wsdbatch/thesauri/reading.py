"""Reads a thesaurus in Lin's format, in Moby's, or as word, neighbour, weight rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files import UTF8, files_in, numbered_lines
from wsdbatch.lexicon.words import UNKNOWN_POS, Word, as_lemma
from wsdbatch.tabular import Row, rows_of
from wsdbatch.thesauri.lin import HEAD, parse_weight, read_lin
from wsdbatch.thesauri.model import Entry, merged, ranked_entry

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_OPENING = 20  # lines that show the format
_HEADING = 3  # rows of title and header, at most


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
    rows = rows_of(path, encoding)
    opening = list(islice(rows, _HEADING + 1))
    for at, (_, fields) in enumerate(opening):
        if 3 <= len(fields) <= 4 and _NUMBER.fullmatch(fields[-1]):
            # A row that begins as the next one does is no header, but a row with a bad weight.
            skipped = at - (at > 0 and opening[at - 1].fields[0] == fields[0])
            return _weighted(chain(opening[skipped:], rows), path)
    return _listed(rows_of(path, encoding, separators="\t;,"))


def _weighted(rows: Iterable[Row], path: Path) -> Iterator[Entry]:
    neighbours = defaultdict(list)
    for line, fields in rows:
        try:
            word, neighbour, weight = fields
            pair = as_lemma(neighbour), parse_weight(weight.replace(",", "."))
        except ValueError:
            problem = "expected a word, a neighbour and a weight of 0 or more"
            raise FileFormatError(path, line, problem) from None
        neighbours[Word(as_lemma(word), UNKNOWN_POS)].append(pair)
    return (ranked_entry(word, pairs) for word, pairs in neighbours.items())


def _listed(rows: Iterable[Row]) -> Iterator[Entry]:
    """A line belongs to its first word. One with no other word, such as a title, says nothing."""
    for _, fields in rows:
        head, *related = dict.fromkeys(map(as_lemma, fields))
        if related:
            yield Entry(Word(head, UNKNOWN_POS), related, None)

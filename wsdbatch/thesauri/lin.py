"""Dekang Lin's thesaurus files: `(word (desc 1.2) (sims`, a line for each neighbour, then `))`."""

import math
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files import UTF8, numbered_lines
from wsdbatch.lexicon.words import Word, as_lemma
from wsdbatch.thesauri.model import Entry, ranked_entry

HEAD = re.compile(r'\(\s*"?(.+?)"?\s+\(desc\s[^)]*\)\s*\(sims', re.IGNORECASE)
# Lin's files keep adjectives and adverbs together.
_POS_OF_FILE = {"simn": ["n"], "simv": ["v"], "sima": ["a", "r"]}


def read_lin(path: Path, encoding: str = UTF8) -> Iterator[Entry]:
    """The part of speech comes from the names `simN`, `simV` and `simA`; other files have none."""
    parts_of_speech = _POS_OF_FILE.get(path.name.lower().partition(".")[0], [""])
    head = None
    neighbours: list[tuple[str, float]] = []
    for number, raw in numbered_lines(path, encoding):
        if not (line := raw.strip()):
            continue
        if head is None:
            if not (match := HEAD.fullmatch(line)):
                raise FileFormatError(path, number, "expected `(word (desc number) (sims`")
            head, neighbours = as_lemma(match[1]), []
        elif line == "))":
            yield from (ranked_entry(Word(head, pos), neighbours) for pos in parts_of_speech)
            head = None
        else:
            try:
                neighbour, weight = line.rsplit(None, 1)
                neighbours.append((_lemma(neighbour), parse_weight(weight)))
            except ValueError:
                raise FileFormatError(path, number, "expected a word and its weight") from None
    if head is not None:
        raise FileFormatError(path, number, f"the file ends inside the entry of {head!r}")


def parse_weight(text: str) -> float:
    if not 0 <= (weight := float(text)) < math.inf:
        raise ValueError(text)
    return weight


@lru_cache(maxsize=2**18)
def _lemma(quoted: str) -> str:
    return sys.intern(as_lemma(quoted.strip('"')))

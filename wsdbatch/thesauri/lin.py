"""Dekang Lin's thesaurus files: `(word (desc 1.2) (sims`, a line for each neighbour, then `))`."""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8, numbered_lines
from wsdbatch.inventories.words import Word, as_lemma
from wsdbatch.thesauri.thesaurus import Entry, merged, ranked_entry
from wsdbatch.thesauri.weights import report_negative

HEAD = re.compile(r'\(\s*"?(.+?)"?\s+\(desc\s[^)]*\)\s*\(sims', re.IGNORECASE)
# Lin's files keep adjectives and adverbs together.
_POS_OF_FILE = {"simn": ["n"], "simv": ["v"], "sima": ["a", "r"]}


def read_lin(path: Path, encoding: str = UTF8) -> Iterator[Entry]:
    return _entries(numbered_lines(path, encoding), path)


class LinFiles:
    """Lin's own files, parsed an entry at a time: all of them would take half a minute."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = {pos: path for path in paths for pos in _parts_of_speech(path)}
        self._index = cache(self._read_index)
        self._cached = lru_cache(maxsize=4096)(self._read)

    def entry(self, word: Word) -> Entry | None:
        return self._cached(word)

    def _read(self, word: Word) -> Entry | None:
        path = self._paths[word.pos]
        texts = self._index(path).get(word.lemma, [])
        lines = (line for text in texts for line in enumerate(f"({text}".splitlines()))
        entries = merged(_entries(lines, path))
        return next((entry for entry in entries if entry.word == word), None)

    def _read_index(self, path: Path) -> dict[str, list[str]]:
        texts = defaultdict(list)
        for text in f"\n{path.read_text(UTF8)}".split("\n("):
            if head := HEAD.match(f"({text[:1000]}"):
                texts[as_lemma(head[1])].append(text)
        return texts


def _parts_of_speech(path: Path) -> list[str]:
    """They come from the names `simN`, `simV` and `simA`; other files have none."""
    return _POS_OF_FILE.get(path.name.lower().partition(".")[0], [""])


def _entries(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[Entry]:
    parts_of_speech = _parts_of_speech(path)
    head = None
    negative = 0
    neighbours: list[tuple[str, float]] = []
    for number, raw in lines:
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
                neighbour, text = line.rsplit(None, 1)
                weight = _finite(text)
            except ValueError:
                raise FileFormatError(path, number, "expected a word and its weight") from None
            if weight < 0:
                negative += 1
            else:
                neighbours.append((_lemma(neighbour), weight))
    if head is not None:
        raise FileFormatError(path, number, f"the file ends inside the entry of {head!r}")
    report_negative(negative, path)


def _finite(text: str) -> float:
    if not math.isfinite(weight := float(text)):
        raise ValueError(text)
    return weight


@lru_cache(maxsize=2**18)
def _lemma(quoted: str) -> str:
    return sys.intern(as_lemma(quoted.strip('"')))

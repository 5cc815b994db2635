"""Dekang Lin's thesaurus files: `(word (desc 1.2) (sims`, a line for each neighbour, then `))`."""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8, read_text
from wsdbatch.inventories.words import Word, as_lemma
from wsdbatch.thesauri.thesaurus import Entry, merged, ranked
from wsdbatch.thesauri.weights import report_negative

HEAD = re.compile(r'\(\s*"?(.+?)"?\s+\(desc\s[^)]*\)\s*\(sims', re.IGNORECASE)
_FILLED_LINE = re.compile(r"\S.*")
_END = re.compile(r"\n[^\S\n]*\)\)[^\S\n]*(?=\n|$)")
# Lin's files keep adjectives and adverbs together.
_POS_OF_FILE = {"simn": ["n"], "simv": ["v"], "sima": ["a", "r"]}


def read_lin(path: Path, encoding: str = UTF8) -> Iterator[Entry]:
    return _entries(read_text(path, encoding), path)


class LinFiles:
    """Lin's own files, parsed an entry at a time: all of them would take seconds."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = {pos: path for path in paths for pos in _parts_of_speech(path)}
        self._index = cache(self._read_index)
        self._cached = lru_cache(maxsize=4096)(self._read)

    def entry(self, word: Word) -> Entry | None:
        return self._cached(word)

    def _read(self, word: Word) -> Entry | None:
        path = self._paths[word.pos]
        texts = self._index(path).get(word.lemma, [])
        entries = merged(_entries("".join(f"({text}\n" for text in texts), path))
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


def _entries(text: str, path: Path) -> Iterator[Entry]:
    parts_of_speech, negative = _parts_of_speech(path), 0

    def error(place: int, problem: str) -> FileFormatError:
        return FileFormatError(path, text.count("\n", 0, place) + 1, problem)

    done = 0
    while line := _FILLED_LINE.search(text, done):
        if not (head := HEAD.fullmatch(line[0].strip())):
            raise error(line.start(), "expected `(word (desc number) (sims`")
        lemma, start = as_lemma(head[1]), line.end() + 1
        if not (end := _END.search(text, line.end())):
            raise error(len(text.rstrip()), f"the file ends inside the entry of {lemma!r}")
        done, body = end.end(), text[start : end.start()]
        try:
            neighbours, weights = _columns(body.replace("\n", "\t").split("\t"))
        except ValueError:  # the fields are not just parted by tabs, as Lin's own are
            cells = []
            for row in _FILLED_LINE.finditer(text, start, end.start()):
                cells += (pair := row[0].strip().rsplit(None, 1))
                if not (pair[1:] and _is_finite(pair[1])):
                    raise error(row.start(), "expected a word and its weight") from None
            neighbours, weights = _columns(cells)
        if min(weights, default=0) < 0:
            negative += sum(weight < 0 for weight in weights)
            neighbours = [one for one, w in zip(neighbours, weights, strict=True) if w >= 0]
            weights = [weight for weight in weights if weight >= 0]
        entry = ranked(Word(lemma, ""), neighbours, weights)
        yield from (entry._replace(word=Word(lemma, pos)) for pos in parts_of_speech)
    report_negative(negative, path)


def _columns(cells: list[str]) -> tuple[list[str], list[float]]:
    weights = list(map(float, cells[1::2]))
    if len(cells) % 2 or not all(map(math.isfinite, weights)):
        raise ValueError
    return list(map(_lemma, cells[::2])), weights


def _is_finite(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


@lru_cache(maxsize=2**18)
def _lemma(quoted: str) -> str:
    return sys.intern(as_lemma(quoted.strip().strip('"')))

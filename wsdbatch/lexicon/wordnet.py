"""A reader of WordNet's database files.

The files are held in memory and parsed on demand, so it opens in milliseconds and, having no file
position, is safe in threads and forked workers.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from wsdbatch.lexicon.words import (
    PARTS_OF_SPEECH,
    POSITION_MARKER,
    Word,
    standard_key,
    word_of_key,
)

FILE_SUFFIXES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
HYPERNYMS = ("@", "@i")
HYPONYMS = ("~", "~i")
HOLONYMS = ("#m", "#s", "#p")
MERONYMS = ("%m", "%s", "%p")
OFFSETS = 10**8
_BREAK = re.compile("[_'-]")
_TYPES = {"n": "%1", "v": "%2", "a": "%3", "r": "%4"}


def synset_id(pos: str, offset: int) -> int:
    """A digit for the part of speech, then the eight of Princeton's offset."""
    return (PARTS_OF_SPEECH.index("a" if pos == "s" else pos) + 1) * OFFSETS + offset


def pos_of_synset(synset: int) -> str:
    return PARTS_OF_SPEECH[synset // OFFSETS - 1]


class Sense(NamedTuple):
    key: str
    synset: int
    number: int
    frequency: int


class Pointer(NamedTuple):
    symbol: str
    target: int
    # The lemmas that it joins, counted from 1; both 0 if it joins the synsets as wholes.
    source_lemma: int
    target_lemma: int


class Synset(NamedTuple):
    id: int
    lemmas: tuple[str, ...]
    pointers: tuple[Pointer, ...]
    gloss: str

    @property
    def definition(self) -> str:
        return self.gloss.partition('"')[0].rstrip("; ")

    @property
    def examples(self) -> list[str]:
        return self.gloss.split('"')[1:-1:2]

    def targets(self, *symbols: str) -> list[int]:
        """The distinct synsets that pointers of these kinds lead to."""
        return list(dict.fromkeys(p.target for p in self.pointers if p.symbol in symbols))


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._index = (folder / "index.sense").read_text("ascii").splitlines()
        self.senses = lru_cache(maxsize=2**18)(self._find_senses)
        self.synsets_of = lru_cache(maxsize=2**18)(self._find_synsets)
        self.synset = lru_cache(maxsize=2**17)(self._read_synset)

    def sense(self, key: str) -> Sense | None:
        """The sense with this key, if WordNet has it."""
        return next(self._starting_with(f"{standard_key(key)} "), None)

    def has_key(self, key: str) -> bool:
        """Whether the index has exactly this spelling."""
        return any(self._starting_with(f"{key} "))

    def polysemy(self, lemma: str, pos: str) -> int:
        """How many senses it has. For many words, this is far quicker than finding them."""
        return self._polysemy.get(lemma + _TYPES.get(pos, "%"), 0)

    def starts_phrase(self, *words: str) -> bool:
        """Whether a lemma of several parts begins as one of these does."""
        return any(_BREAK.split(word)[0] in self._first_words for word in words)

    def ancestors(self, synset: int) -> list[int]:
        """Every hypernym up to the top, nearest first, each once even in a loop."""
        found = [synset]
        for ancestor in found:
            found += [up for up in self.synset(ancestor).targets(*HYPERNYMS) if up not in found]
        return found[1:]

    def all_senses(self) -> Iterator[Sense]:
        return map(_parse_sense, self._index)

    def all_synsets(self) -> Iterator[Synset]:
        """In order of id."""
        for data in self._data.values():
            yield from (_parse_synset(line) for line in data.splitlines() if line[0] != " ")

    @cached_property
    def _polysemy(self) -> Counter[str]:
        """By the start of the sense key, such as `dog%1`."""
        return Counter(line[: line.index("%") + 2].replace("%5", "%3") for line in self._index)

    @cached_property
    def _first_words(self) -> frozenset[str]:
        return frozenset(parts[0] for parts in map(_BREAK.split, self._polysemy) if parts[1:])

    @cached_property
    def _data(self) -> dict[str, str]:
        return {
            pos: (self._folder / f"data.{suffix}").read_text("ascii")
            for pos, suffix in FILE_SUFFIXES.items()
        }

    def _find_senses(self, word: Word) -> tuple[Sense, ...]:
        """A word's senses by sense number; those of any part of speech if it has none."""
        senses = self._starting_with(f"{word.lemma}%")
        wanted = (s for s in senses if not word.pos or pos_of_synset(s.synset) == word.pos)
        return tuple(sorted(wanted, key=lambda sense: sense.number))

    def _find_synsets(self, word: Word) -> tuple[int, ...]:
        return tuple(sense.synset for sense in self.senses(word))

    def _starting_with(self, prefix: str) -> Iterator[Sense]:
        for position in range(bisect_left(self._index, prefix), len(self._index)):
            if not self._index[position].startswith(prefix):
                break
            yield _parse_sense(self._index[position])

    def _read_synset(self, synset: int) -> Synset:
        data, offset = self._data[pos_of_synset(synset)], synset % OFFSETS
        return _parse_synset(data[offset : data.index("\n", offset)])


def _parse_sense(line: str) -> Sense:
    key, offset, number, frequency = line.split()
    return Sense(key, synset_id(word_of_key(key).pos, int(offset)), int(number), int(frequency))


def _parse_pointer(symbol: str, offset: str, pos: str, lemmas: str) -> Pointer:
    return Pointer(symbol, synset_id(pos, int(offset)), *divmod(int(lemmas, 16), 256))


def _parse_synset(line: str) -> Synset:
    columns, _, gloss = line.partition("|")
    offset, _, pos, lemma_count, *fields = columns.split()
    end = 2 * int(lemma_count, 16)
    lemmas = tuple(POSITION_MARKER.sub("", lemma) for lemma in fields[:end:2])
    pointers = tuple(
        _parse_pointer(*fields[at : at + 4])
        for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    )
    return Synset(synset_id(pos, int(offset)), lemmas, pointers, gloss.strip())

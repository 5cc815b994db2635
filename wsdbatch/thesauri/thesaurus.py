"""What a thesaurus is."""

from array import array
from collections.abc import Hashable, Iterable, Sequence
from operator import itemgetter, neg
from typing import NamedTuple, Protocol

from wsdbatch.inventories.words import Word


class Entry(NamedTuple):
    """A word's related lemmas, strongest first. Its part of speech is empty if it holds for all."""

    word: Word
    neighbours: Sequence[str]
    weights: Sequence[float] | None  # None in a thesaurus that only lists words

    def weighted(self) -> Iterable[tuple[str, float]]:
        """Without weights, every neighbour counts alike."""
        return zip(self.neighbours, self.weights or [1.0] * len(self.neighbours), strict=True)


class Thesaurus(Hashable, Protocol):
    def entry(self, word: Word) -> Entry | None: ...


def ranked_entry(word: Word, weighted: Iterable[tuple[str, float]]) -> Entry:
    """Order neighbours by weight. One that is listed twice keeps its higher weight."""
    neighbours, weights = list(zip(*weighted, strict=True)) or ((), ())
    return ranked(word, neighbours, weights)


def ranked(word: Word, neighbours: Sequence[str], weights: Sequence[float]) -> Entry:
    """The same from two lists, with no loop in Python: Lin's thesaurus has 12 million pairs."""
    in_order = sorted(zip(map(neg, weights), neighbours, strict=True))
    names = list(map(itemgetter(1), in_order))
    strengths: Iterable[float] = sorted(weights, reverse=True)
    if len(set(names)) < len(names):
        best = dict(zip(names[::-1], sorted(weights), strict=True))
        names = list(dict.fromkeys(names))
        strengths = list(map(best.__getitem__, names))
    return Entry(word, names, array("f", strengths))


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each word. Heads such as `Bill` and `bill` are one lemma, and are joined."""
    by_word: dict[Word, Entry] = {}
    for entry in entries:
        if earlier := by_word.get(entry.word):
            neighbours = [*earlier.neighbours, *entry.neighbours]
            if earlier.weights is None or entry.weights is None:
                entry = Entry(entry.word, list(dict.fromkeys(neighbours)), None)
            else:
                weights = [*earlier.weights, *entry.weights]
                entry = ranked(entry.word, neighbours, weights)
        by_word[entry.word] = entry
    return list(by_word.values())

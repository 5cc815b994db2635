"""What a thesaurus is."""

from array import array
from collections.abc import Hashable, Iterable, Sequence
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
    best: dict[str, float] = {}
    for neighbour, weight in sorted(weighted, key=lambda pair: (-pair[1], pair[0])):
        best.setdefault(neighbour, weight)
    return Entry(word, list(best), array("f", best.values()))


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
                entry = ranked_entry(entry.word, zip(neighbours, weights, strict=True))
        by_word[entry.word] = entry
    return list(by_word.values())

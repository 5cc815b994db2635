"""Resnik, Lin and Jiang-Conrath: similarity from information content (IC).

They follow WordNet::Similarity: a count of zero gives an IC of zero, and each part of speech has a
virtual root. Adjectives, adverbs and pairs of different parts of speech score zero.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.lexicon.wordnet import HYPERNYMS, pos_of_synset, synset_id

Floats = NDArray[np.float64]


def resnik(ic1: Floats, ic2: Floats, shared: Floats, total: Floats) -> Floats:
    return shared


def lin(ic1: Floats, ic2: Floats, shared: Floats, total: Floats) -> Floats:
    return np.divide(2 * shared, ic1 + ic2, where=ic1 * ic2 > 0, out=np.zeros_like(shared))


def jiang_conrath(ic1: Floats, ic2: Floats, shared: Floats, total: Floats) -> Floats:
    # A distance of zero becomes the one that a hundredth of a count would make.
    distance = np.maximum(ic1 + ic2 - 2 * shared, -np.log1p(-0.01 / total))
    return np.where(ic1 * ic2 > 0, 1 / distance, 0.0)


FORMULAS: dict[str, Callable[[Floats, Floats, Floats, Floats], Floats]] = {
    "res": resnik,
    "lin": lin,
    "jcn": jiang_conrath,
}


class InformationContent:
    def __init__(self, lexicon: Lexicon, name: str) -> None:
        self._formula = FORMULAS[name]
        self._wordnet = lexicon.wordnet
        self._paths = cache(self._find_paths)
        self._totals: Counter[str] = Counter()
        counts = {}
        for line in (lexicon.folder / "ic-semcor.dat").read_text("ascii").splitlines()[1:]:
            synset, count, *root = line.split()
            counts[synset_id(synset[-1], int(synset[:-1]))] = int(count)
            self._totals[synset[-1]] += int(count) if root else 0
        self._ic = {s: math.log(self._totals[pos_of_synset(s)] / n) for s, n in counts.items() if n}

    def __call__(self, rows: Sequence[int], columns: Sequence[int]) -> Floats:
        shape = len(rows), len(columns)
        shared = np.reshape([[self._shared(a, b) for b in columns] for a in rows], shape)
        ic1, ic2 = ([self._ic.get(s, 0.0) for s in synsets] for synsets in (rows, columns))
        pos1, pos2 = ([pos_of_synset(s) for s in synsets] for synsets in (rows, columns))
        totals = np.array([self._totals[pos] or 1 for pos in pos2], float)
        scores = self._formula(np.c_[ic1], np.array(ic2), shared, totals)
        return np.where(np.c_[pos1] == np.array(pos2), scores, 0.0)

    def _shared(self, first: int, second: int) -> float:
        """The highest IC among the places where a path from each synset first meets the other."""
        best = 0.0
        for path in self._paths(first):
            for other in self._paths(second):
                meeting = next((synset for synset in other if synset in path), 0)
                best = max(best, self._ic.get(meeting, 0.0))
        return best

    def _find_paths(self, synset: int) -> list[tuple[int, ...]]:
        """Every path from a synset to the top. One that meets a loop ends there."""
        paths = []
        growing: list[tuple[int, ...]] = [(synset,)]
        while growing:
            path = growing.pop()
            parents = self._wordnet.synset(path[-1]).targets(*HYPERNYMS)
            longer = [(*path, parent) for parent in parents if parent not in path]
            growing += longer
            if not longer:
                paths.append(path)
        return paths

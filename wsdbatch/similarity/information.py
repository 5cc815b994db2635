"""Resnik, Lin and Jiang-Conrath: similarity from information content (IC).

They follow WordNet::Similarity: a count of zero gives an IC of zero, and each part of speech has a
virtual root. Adjectives, adverbs and pairs of different parts of speech score zero.
"""

import math
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.relations import HYPERNYMS
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.similarity.overlap import Integers
from wsdbatch.text.lexicon import Lexicon

Floats = NDArray[np.float64]
Indexes = NDArray[np.uint32]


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


class Taxonomy(NamedTuple):
    """Every synset's paths to the top of the hierarchy, as flat arrays for the kernel.

    Synset s has the paths numbered from `paths[s]` up to `paths[s + 1]`. Path p goes through the
    synsets `steps[starts[p] : starts[p + 1]]`.
    """

    synsets: Integers
    ic: Floats
    totals: Floats  # the count of each synset's part of speech
    parts_of_speech: Integers
    paths: Integers
    starts: Integers
    steps: Integers


def build_taxonomy(lexicon: Lexicon, add_one: bool) -> Taxonomy:
    """`add_one` counts every synset once more, which gives the counts of `ic-semcor-add1.dat`."""
    wordnet = lexicon.wordnet
    pos_of = {synset.id: synset.pos for synset in wordnet.all_synsets()}
    paths_of = [_paths_to_top(synset, wordnet) for synset in pos_of]
    tagged, roots = wordnet.taxonomy_counts()
    counts = Counter(tagged)
    if add_one:
        for paths in paths_of:  # an ancestor gets it once for each way up to it
            ways = {path[: length + 1] for path in paths for length in range(len(path))}
            counts.update(way[-1] for way in ways if way[-1] in counts)
    total_of_pos: Counter[str] = Counter()
    for root in roots:
        total_of_pos[pos_of[root]] += counts[root]
    totals = [total_of_pos[pos] or 1 for pos in pos_of.values()]
    ic = [
        math.log(total / counts[synset]) if counts[synset] else 0.0
        for synset, total in zip(pos_of, totals, strict=True)
    ]
    synsets = np.array(list(pos_of), np.int32)
    all_paths = list(chain.from_iterable(paths_of))
    return Taxonomy(
        synsets=synsets,
        ic=np.array(ic),
        totals=np.array(totals, float),
        parts_of_speech=np.array(list(map(PARTS_OF_SPEECH.index, pos_of.values())), np.int32),
        paths=np.cumsum([0, *map(len, paths_of)], dtype=np.int32),
        starts=np.cumsum([0, *map(len, all_paths)], dtype=np.int32),
        steps=synsets.searchsorted(list(chain.from_iterable(all_paths))).astype(np.int32),
    )


def _paths_to_top(synset: int, inventory: Inventory) -> list[tuple[int, ...]]:
    """One that meets a loop ends there."""
    paths = []
    growing: list[tuple[int, ...]] = [(synset,)]
    while growing:
        path = growing.pop()
        parents = inventory.synset(path[-1]).targets(*HYPERNYMS)
        longer = [(*path, parent) for parent in parents if parent not in path]
        growing += longer
        if not longer:
            paths.append(path)
    return paths


class InformationContent:
    def __init__(self, taxonomy: Taxonomy, name: str) -> None:
        self._taxonomy = taxonomy
        self._formula = FORMULAS[name]
        # A table finds a synset's row several times quicker than a search. It stays small because
        # ids are divided by the smallest gap between them, which still tells them apart.
        self._gap = int(np.diff(taxonomy.synsets).min(initial=2**30))
        slots = taxonomy.synsets // self._gap
        self._rows = np.zeros(slots.max() + 1, np.int32)
        self._rows[slots] = np.arange(len(slots))

    def __call__(self, rows: Sequence[int], columns: Sequence[int]) -> Floats:
        return self.pairs(np.reshape(rows, (-1, 1)), columns)

    def pairs(self, firsts: ArrayLike, seconds: ArrayLike) -> Floats:
        """The score of each first synset with its second, broadcast as in NumPy."""
        _, ic, totals, pos, *paths = self._taxonomy
        one, other = (self._rows.take(_as_array(ids) // self._gap) for ids in (firsts, seconds))
        flat = [places.flatten() for places in np.broadcast_arrays(one, other)]
        # Unsigned indexes spare the kernel a test for negative ones at every step.
        unsigned = (numbers.view(np.uint32) for numbers in [*flat, *paths])
        shared = _shared(ic, *unsigned).reshape(np.broadcast(one, other).shape)
        scores = self._formula(ic[one], ic[other], shared, totals[other])
        return np.where(pos[one] == pos[other], scores, 0.0)


def _as_array(ids: ArrayLike) -> Integers:
    """`array` reads a list several times quicker than NumPy does."""
    return np.asarray(array("i", ids) if isinstance(ids, list) else ids, np.int32)


@njit(cache=True, nogil=True)
def _shared(
    ic: Floats, firsts: Indexes, seconds: Indexes, paths: Indexes, starts: Indexes, steps: Indexes
) -> Floats:
    """The highest IC among the places where a path from each synset first meets the other."""
    shared = np.zeros(len(firsts))
    on_path = np.full(len(ic), -1, np.int32)  # the latest path that went through each synset
    marked = -1
    for pair in range(len(firsts)):
        first, second, best = firsts[pair], seconds[pair], 0.0
        for path in range(paths[first], paths[first + 1]):
            if path != marked:
                for at in range(starts[path], starts[path + 1]):
                    on_path[steps[at]] = marked = path
            for other in range(paths[second], paths[second + 1]):
                for at in range(starts[other], starts[other + 1]):
                    if on_path[steps[at]] == path:
                        best = max(best, ic[steps[at]])
                        break
        shared[pair] = best
    return shared

"""Resnik, Lin and Jiang-Conrath: similarity from information content (IC).

They follow WordNet::Similarity: a count of zero gives an IC of zero, and each part of speech has a
virtual root. Adjectives, adverbs and pairs of different parts of speech score zero.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.lexicon.wordnet import HYPERNYMS, OFFSETS, WordNet, pos_of_synset, synset_id
from wsdbatch.similarity.overlap import Integers

Floats = NDArray[np.float64]
Places = NDArray[np.uint32]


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
    """Synset s has paths `paths[s]` to `paths[s + 1]`, and `starts` likewise gives their steps."""

    synsets: Integers
    ic: Floats
    totals: Floats  # the count of each synset's part of speech
    paths: Integers
    starts: Integers
    steps: Integers


def build_taxonomy(lexicon: Lexicon, add_one: bool) -> Taxonomy:
    """`add_one` counts every synset once more, which gives the counts of `ic-semcor-add1.dat`."""
    synsets = np.array([synset.id for synset in lexicon.wordnet.all_synsets()], np.int32)
    own = [_paths_to_top(synset, lexicon.wordnet) for synset in synsets.tolist()]
    counts: Counter[int] = Counter()
    roots = []
    for line in (lexicon.folder / "ic-semcor.dat").read_text("ascii").splitlines()[1:]:
        name, count, *is_root = line.split()
        counts[synset := synset_id(name[-1], int(name[:-1]))] = int(count)
        roots += [synset] * len(is_root)
    for some in own if add_one else []:  # an ancestor gets it once for each way up to it
        ways = {path[: at + 1] for path in some for at in range(len(path))}
        counts.update(way[-1] for way in ways if way[-1] in counts)
    totals: Counter[str] = Counter()
    for root in roots:
        totals[pos_of_synset(root)] += counts[root]
    of_pos = [totals[pos_of_synset(synset)] or 1 for synset in synsets.tolist()]
    pairs = zip(map(counts.get, synsets.tolist()), of_pos, strict=True)
    ic = [math.log(total / count) if count else 0.0 for count, total in pairs]
    paths = [path for some in own for path in some]
    firsts, starts = (np.cumsum([0, *map(len, lists)], dtype=np.int32) for lists in (own, paths))
    steps = synsets.searchsorted([step for path in paths for step in path]).astype(np.int32)
    return Taxonomy(synsets, np.array(ic), np.array(of_pos, float), firsts, starts, steps)


def _paths_to_top(synset: int, wordnet: WordNet) -> list[tuple[int, ...]]:
    """One that meets a loop ends there."""
    paths = []
    growing: list[tuple[int, ...]] = [(synset,)]
    while growing:
        path = growing.pop()
        parents = wordnet.synset(path[-1]).targets(*HYPERNYMS)
        longer = [(*path, parent) for parent in parents if parent not in path]
        growing += longer
        if not longer:
            paths.append(path)
    return paths


class InformationContent:
    def __init__(self, taxonomy: Taxonomy, name: str) -> None:
        self._taxonomy = taxonomy
        self._formula = FORMULAS[name]
        slots = _slot(taxonomy.synsets)  # a table is several times quicker than a search
        self._places = np.zeros(slots.max() + 1, np.int32)
        self._places[slots] = np.arange(len(slots))

    def __call__(self, rows: Sequence[int], columns: Sequence[int]) -> Floats:
        return self.pairs(np.reshape(rows, (-1, 1)), columns)

    def pairs(self, firsts: ArrayLike, seconds: ArrayLike) -> Floats:
        """The score of each first synset with its second, broadcast as in NumPy."""
        _, ic, totals, *paths = self._taxonomy
        firsts, seconds = np.asarray(firsts, np.int32), np.asarray(seconds, np.int32)
        one, other = self._places[_slot(firsts)], self._places[_slot(seconds)]
        flat = [places.flatten() for places in np.broadcast_arrays(one, other)]
        # Unsigned indexes spare the kernel a test for negative ones at every step.
        unsigned = (array.view(np.uint32) for array in [*flat, *paths])
        shared = _shared(ic, *unsigned).reshape(np.broadcast(one, other).shape)
        scores = self._formula(ic[one], ic[other], shared, totals[other])
        return np.where(firsts // OFFSETS == seconds // OFFSETS, scores, 0.0)


def _slot(synsets: Integers) -> Integers:
    """Small numbers that still tell synsets apart: each has over 32 bytes of WordNet's files."""
    return synsets % OFFSETS // 32 * 4 + (synsets // OFFSETS - 1)


@njit(cache=True, nogil=True)
def _shared(
    ic: Floats, firsts: Places, seconds: Places, paths: Places, starts: Places, steps: Places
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

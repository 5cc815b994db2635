"""The edges of a graph, and those that an inventory's own relations give."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wsdbatch.inventories.base import Inventory

VERSION = 1  # raise it whenever the edges that an inventory gives change


@dataclass(frozen=True, eq=False)
class Edges:
    """Each joins two synsets, in both directions. The weights of repeated edges add up."""

    ends: NDArray[np.int32]  # a row for each edge, with the ids of its synsets
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, ends: ArrayLike, weights: ArrayLike = 1) -> Self:
        pairs = np.asarray(ends, np.int32).reshape(-1, 2)
        return cls(pairs, np.full(len(pairs), weights, np.float32))

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        ends, weights = zip(*((part.ends, part.weights) for part in parts), strict=True)
        return cls(np.concatenate(ends), np.concatenate(weights))

    @property
    def arrays(self) -> list[NDArray[Any]]:
        return [self.ends, self.weights]

    def carried_over(self, inventory: Inventory) -> Self:
        """From WordNet 3.0's synsets to those that a linked inventory has for them."""
        if inventory.borrows:
            return self
        linked = defaultdict(list)
        for synset in inventory.all_synsets():
            linked[inventory.link(synset.id)].append(synset.id)
        kept = [
            ((one, other), weight)
            for (first, second), weight in zip(self.ends.tolist(), self.weights, strict=True)
            for one in linked[first]
            for other in linked[second]
        ]
        return self.of([pair for pair, _ in kept], [weight for _, weight in kept])


def relation_pairs(inventory: Inventory) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The ids of all synsets; and each pair that has any relation, once."""
    ids, pairs = [], set[tuple[int, int]]()
    for synset in inventory.all_synsets():
        ids.append(synset.id)
        pairs.update((synset.id, pointer.target) for pointer in synset.pointers)
    distinct = {(one, other) if one < other else (other, one) for one, other in pairs}
    return np.array(sorted(ids), np.int32), np.array(sorted(distinct), np.int32).reshape(-1, 2)

"""Personalised PageRank on an undirected graph.

With adjacency A, degrees D, damping α and a restart vector r, the ranks are (1 − α) D y, where
(D − αA) y = r. That system is solved by successive over-relaxation, which gets as near in 5 sweeps
as the usual power method does in 35. It is also symmetric, so the rank that a context gives a sense
can be read from a walk that restarts on the sense: a common word then needs a walk for each of its
senses, rather than for each of its instances.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from wsdbatch.graphs.edges import Edges

Floats = NDArray[np.float32]
Indexes = NDArray[np.uint32]  # unsigned, which spares the kernel a test at every step

WALKS_AT_ONCE = 64  # they share each look at an edge, and fill the processor's vector registers
TOLERANCE = 0.003  # the share of the error that the sweeps may leave


class Graph:
    """Its nodes are numbered from the best linked down, in which order the sweeps gain most."""

    def __init__(self, synsets: NDArray[np.int32], edges: Edges) -> None:
        """`synsets` are the ids of all nodes, in order."""
        first, second = synsets.searchsorted(edges.ends).astype(np.int32).T
        weights, shape = edges.weights * (first != second), (len(synsets),) * 2
        order = np.argsort(-np.bincount(np.r_[first, second], minlength=shape[0]), kind="stable")
        self._synsets, self._nodes = synsets, order.argsort().astype(np.int32)
        half = sparse.csr_array((weights, (self._nodes[first], self._nodes[second])), shape)
        self.links = (half + half.T).tocsr()
        self.links.eliminate_zeros()
        # A synset with no edge is taken to have a loop, so a walk that restarts there stays.
        self._loops = (np.diff(self.links.indptr) == 0).astype(np.float32)
        self.degrees: Floats = self.links.sum(axis=1) + self._loops

    def nodes(self, synsets: ArrayLike) -> NDArray[np.int32]:
        return self._nodes[self._synsets.searchsorted(np.asarray(synsets, np.int32))]

    def lifts(
        self,
        restarts: sparse.csr_array,
        wanted: sparse.csr_array,
        damping: float,
        progress: Callable[[], None] = lambda: None,
    ) -> NDArray[np.float64]:
        """For each stored cell of `wanted`: that node's rank, in the walk of that row.

        Both matrices have a row for each walk and a column for each node. A rank is given as a
        lift: a multiple of the node's share of all degrees, which is its rank with no restarts.
        """
        sizes, nodes = np.diff(wanted.indptr), wanted.indices
        rows = np.arange(len(sizes)).repeat(sizes)
        from_node = np.bincount(nodes)[nodes] > sizes[rows]
        on_nodes = sparse.eye_array(len(self.degrees), dtype=np.float32, format="csr")
        found = np.empty(len(nodes))
        walk = partial(self._walk, damping=damping, progress=progress)
        found[~from_node] = walk(restarts, rows[~from_node], on_nodes, nodes[~from_node], step=1)
        found[from_node] = walk(on_nodes, nodes[from_node], restarts, rows[from_node], step=-1)
        return found.clip(0)

    def _walk(
        self,
        starts: sparse.csr_array,
        of_start: NDArray[np.int32],
        stops: sparse.csr_array,
        of_stop: NDArray[np.int32],
        damping: float,
        step: int,
        progress: Callable[[], None],
    ) -> NDArray[np.float64]:
        """Sweeping backwards is the transpose of sweeping forwards, so both ways round agree."""
        relaxation = 2 / (1 + math.sqrt(1 - damping**2))
        sweeps = max(math.ceil(math.log(TOLERANCE, relaxation - 1)), 3)
        graph = self.links.indptr.astype(np.uint32), self.links.indices.astype(np.uint32)
        weights, shares = self.links.data * np.float32(damping), self.degrees / self.degrees.sum()
        diagonal = self.degrees - np.float32(damping) * self._loops
        order = np.arange(len(shares), dtype=np.uint32)[::step].copy()
        distinct, walk_of = np.unique(of_start, return_inverse=True)
        found = np.empty(len(of_start))
        room = np.empty(len(shares) * min(len(distinct), WALKS_AT_ONCE), np.float32)
        for first in range(0, len(distinct), WALKS_AT_ONCE):
            restarts = starts[distinct[first : first + WALKS_AT_ONCE]]
            used, totals = np.unique(restarts.indices), restarts.sum(axis=1).astype(np.float32)
            # Few nodes are restarted on, so the others share a row of zeros.
            row_of = np.zeros(len(shares), np.uint32)
            row_of[used] = np.arange(len(used)) + 1
            added = np.zeros((len(used) + 1, len(totals)), np.float32)
            added[1:] = restarts[:, used].toarray().T * ((1 - damping) * self.degrees.sum())
            lifts = room[: len(shares) * len(totals)].reshape(len(shares), -1)
            lifts[:] = totals
            for _ in range(sweeps):
                _sweep(*graph, weights, diagonal, order, added, row_of, relaxation, lifts)
            lost = totals - shares @ lifts  # spread evenly, so that the ranks add up

            (these,) = np.nonzero((walk_of >= first) & (walk_of < first + WALKS_AT_ONCE))
            read = stops[of_stop[these]].tocoo()
            walks = walk_of[these][read.row] - first
            parts = read.data * (lifts[read.col, walks] + lost[walks])
            found[these] = np.bincount(read.row, parts, len(these))
            progress()
        return found


@njit(cache=True, nogil=True, fastmath={"contract"})
def _sweep(
    starts: Indexes,
    neighbours: Indexes,
    weights: Floats,
    diagonal: Floats,
    order: Indexes,
    added: Floats,
    row_of: Indexes,
    relaxation: float,
    lifts: Floats,
) -> None:
    walks = lifts.shape[1]
    total, kept = np.empty(walks, np.float32), np.float32(1 - relaxation)
    for node in order:
        row, at, stop = row_of[node], np.int64(starts[node]), np.int64(starts[node + 1])
        for walk in range(walks):
            total[walk] = added[row, walk]
        while at + 4 <= stop:  # four at a time, to go through the totals less often
            a, b, c, d = neighbours[at], neighbours[at + 1], neighbours[at + 2], neighbours[at + 3]
            wa, wb, wc, wd = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
            for walk in range(walks):
                first_two = wa * lifts[a, walk] + wb * lifts[b, walk]
                total[walk] += first_two + (wc * lifts[c, walk] + wd * lifts[d, walk])
            at += 4
        for rest in range(at, stop):
            a, wa = neighbours[rest], weights[rest]
            for walk in range(walks):
                total[walk] += wa * lifts[a, walk]
        factor = np.float32(relaxation / diagonal[node])
        for walk in range(walks):
            lifts[node, walk] = kept * lifts[node, walk] + factor * total[walk]

"""Scores averaged over classes, such as words or senses, and tests of many differences at once."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from wsdbatch.scoring.significance import Floats, Integers, p_value, paired_bootstrap

_BATCH_CELLS = 2**21  # numbers held at a time


class Averages(NamedTuple):
    classes: int
    precision: float | None
    recall: float
    f1: float


class Tallies(NamedTuple):
    """What some instances add to the counts of their classes. A micro average has one class."""

    places: Integers  # of the instances, from 0; one may count for several classes
    classes: Integers
    counts: Floats  # correct, attempted and total

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def mean(cls, runs: Sequence[Self]) -> Self:
        """Of runs on the same instances."""
        joined = cls.joined(runs)
        return joined._replace(counts=joined.counts / len(runs))

    def averages(self, unanswered_is_wrong: bool = False) -> Averages:
        """Over the classes that have instances. One with no answer has no precision, or else 0."""
        sums = _sums(self.counts, np.unique(self.classes, return_inverse=True)[1])
        correct, attempted, total = sums[sums[:, 2] > 0].T
        precisions = correct[attempted > 0] / attempted[attempted > 0]
        counted = len(total) if unanswered_is_wrong else len(precisions)
        return Averages(
            len(total),
            float(precisions.sum() / counted) if counted else None,
            float(np.mean(correct / total)),
            float(np.mean(2 * correct / (attempted + total))),
        )

    def outcomes(self) -> Floats:
        """A row (credit, attempted) for each instance, as the tests of micro averages take them."""
        return _sums(self.counts[:, :2], self.places)


def difference_p(
    first: Tallies, second: Tallies, groups: Integers, resamples: int, seed: int
) -> float:
    """The two-sided p of their difference in F1. `groups` numbers each instance's group."""
    if not (first.classes.any() or second.classes.any()):
        outcomes = first.outcomes(), second.outcomes()
        return paired_bootstrap(*outcomes, resamples, seed, groups=groups).bootstrap_p
    return _randomisation_p(first, second, groups, resamples, seed)


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that, at any level, that is the chance of even one false finding among them."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    scaled = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return list(corrected.tolist())


def _sums(counts: Floats, bins: Integers) -> Floats:
    return np.column_stack([np.bincount(bins, weights=column) for column in counts.T])


def _randomisation_p(
    first: Tallies, second: Tallies, groups: Integers, resamples: int, seed: int
) -> float:
    """Swaps the systems' answers group by group. A bootstrap would lose rare classes instead."""
    known = np.unique(first.classes[first.counts[:, 2] > 0])

    def by_group(tallies: Tallies) -> list[sparse.csr_array]:
        """The numerators and denominators of each class's F1."""
        kept = np.isin(tallies.classes, known)
        cells = groups[tallies.places[kept]], np.searchsorted(known, tallies.classes[kept])
        correct, attempted, total = tallies.counts[kept].T
        shape = groups.max() + 1, len(known)
        return [sparse.csr_array((one, cells), shape) for one in (2 * correct, attempted + total)]

    ours, theirs = by_group(first), by_group(second)
    differences = abs(ours[0] - theirs[0]) + abs(ours[1] - theirs[1])
    rows, columns = (np.flatnonzero(differences.sum(axis=axis) > 1e-9) for axis in (1, 0))
    gaps = [(a - b)[rows][:, columns] for a, b in zip(ours, theirs, strict=True)]
    (a, a_of), (b, b_of) = ([one.sum(axis=0)[columns] for one in side] for side in (ours, theirs))

    def difference(swaps: Floats) -> Floats:
        moved, moved_of = (swaps @ gap for gap in gaps)
        f1_gaps = (a - moved) / (a_of - moved_of) - (b + moved) / (b_of + moved_of)
        return np.asarray(f1_gaps.sum(axis=1) / len(known))

    generator, batch = np.random.default_rng(seed), _BATCH_CELLS // (len(rows) + len(columns) + 1)
    sizes = [min(batch + 1, resamples - start) for start in range(0, resamples, batch + 1)]
    swapped = [difference(generator.integers(2, size=(n, len(rows))).astype(float)) for n in sizes]
    observed = float(difference(np.zeros((1, len(rows))))[0])
    return max(p_value(np.concatenate(swapped), observed), min(2 * 0.5 ** len(rows), 1.0))

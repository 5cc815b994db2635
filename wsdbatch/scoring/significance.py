"""Whether two systems differ on the same instances by more than chance.

Systems tend to get the instances of one sentence right or wrong together. So the tests take
groups of instances to be independent: `groups` numbers each instance's group, counting from 0.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# The columns of a table of totals: (credit, attempted) for each system, and the instances.
_FIRST, _SECOND = slice(0, 2), slice(2, 4)
_ROUNDING_ERROR = 1e-12
_BATCH_CELLS = 2**19  # random numbers drawn at a time
_MIN_GROUPS_PER_KIND = 8  # from here, it is quicker to draw how many groups are of each kind


class Bootstrap(NamedTuple):
    difference: float
    ci_low: float
    ci_high: float
    bootstrap_p: float


class McNemar(NamedTuple):
    only_first_right: int
    only_second_right: int
    mcnemar_p: float


def paired_bootstrap(
    first: Floats,
    second: Floats,
    resamples: int = 10_000,
    seed: int = 0,
    confidence: float = 0.95,
    groups: Integers | None = None,
) -> Bootstrap:
    """The first system's F1 less the second's. Each has a row (credit, attempted) an instance.

    p is two-sided: how often a resample's difference is as far from the observed one as that is
    from zero. With few groups that is too seldom (never, with one), so p is at least that of the
    randomisation test, which holds for any number.
    """
    totals = _totals_by_group(np.column_stack([first, second, np.ones(len(first))]), groups)
    generator = np.random.default_rng(seed)
    observed = float(_f1_difference(totals.sum(axis=0)))
    resampled = _f1_difference(_resampled_totals(totals, resamples, generator))
    swapped = _f1_difference(_swapped_totals(totals, resamples, generator))

    # If n groups differ, 2 of the 2^n ways to swap them give the observed gap or its opposite.
    differing_groups = int((totals[:, _FIRST] != totals[:, _SECOND]).any(axis=1).sum())
    least_possible_p = min(2 * 0.5**differing_groups, 1.0)
    p = max(p_value(resampled - observed, observed), p_value(swapped, observed), least_possible_p)

    low, high = _interval(resampled, observed, len(totals), confidence)
    if p >= 1 - confidence:  # the interval must not claim what the test does not
        low, high = min(low, 0.0), max(high, 0.0)
    return Bootstrap(observed, low, high, p)


def mcnemar(first: Floats, second: Floats, groups: Integers | None = None) -> McNemar:
    """The exact two-sided sign-flip test on each group's wins less its losses.

    With one instance in each group, this is McNemar's exact test. The arguments are credits, and a
    weighted answer is right if it earns over a half.
    """
    first_is_right, second_is_right = first > 0.5, second > 0.5
    outcomes = np.column_stack([first_is_right > second_is_right, second_is_right > first_is_right])
    wins, losses = _totals_by_group(outcomes.astype(float), groups).astype(np.int64).T
    return McNemar(int(wins.sum()), int(losses.sum()), _sign_flip_p(wins - losses))


def _totals_by_group(rows: Floats, groups: Integers | None) -> Floats:
    if groups is None:
        return rows
    return np.column_stack([np.bincount(groups, weights=column) for column in rows.T])


def _f1_difference(totals: Floats) -> Floats:
    first_credit, first_attempted, second_credit, second_attempted, size = totals.T
    first_f1 = 2 * first_credit / (first_attempted + size)
    second_f1 = 2 * second_credit / (second_attempted + size)
    return np.asarray(first_f1 - second_f1)


def _resampled_totals(totals: Floats, resamples: int, generator: np.random.Generator) -> Floats:
    """Grand totals of as many groups as there are, drawn with replacement."""
    group_count = len(totals)
    kinds, counts = np.unique(totals, axis=0, return_counts=True)
    if group_count >= _MIN_GROUPS_PER_KIND * len(kinds):
        shares = counts / group_count
        return _weighted_sums(
            kinds, resamples, lambda n: generator.multinomial(group_count, shares, n)
        )

    def times_drawn(batch_size: int) -> Integers:
        draws = generator.integers(group_count, size=(batch_size, group_count))
        return np.array([np.bincount(draw, minlength=group_count) for draw in draws])

    return _weighted_sums(totals, resamples, times_drawn)


def _swapped_totals(totals: Floats, resamples: int, generator: np.random.Generator) -> Floats:
    """Grand totals after a coin is tossed for each group, to swap the two systems' answers."""
    gaps = totals[:, _FIRST] - totals[:, _SECOND]
    gaps = gaps[gaps.any(axis=1)]
    kinds, counts = np.unique(gaps, axis=0, return_counts=True)
    if len(gaps) >= _MIN_GROUPS_PER_KIND * len(kinds):
        moved = _weighted_sums(
            kinds, resamples, lambda n: generator.binomial(counts, 0.5, (n, len(kinds)))
        )
    else:
        moved = _weighted_sums(
            gaps, resamples, lambda n: generator.integers(2, size=(n, len(gaps)))
        )
    swapped = np.tile(totals.sum(axis=0), (resamples, 1))
    swapped[:, _FIRST] -= moved
    swapped[:, _SECOND] += moved
    return swapped


def _weighted_sums(rows: Floats, count: int, draw_weights: Callable[[int], Integers]) -> Floats:
    """`count` sums of the rows with random weights, drawn in batches to save memory."""
    batch_size = _BATCH_CELLS // (len(rows) + 1) + 1
    sizes = [min(batch_size, count - start) for start in range(0, count, batch_size)]
    return np.concatenate([draw_weights(size).astype(float) @ rows for size in sizes])


def p_value(chance_differences: Floats, observed: float) -> float:
    as_large = np.count_nonzero(abs(chance_differences) >= abs(observed) - _ROUNDING_ERROR)
    return (int(as_large) + 1) / (len(chance_differences) + 1)


def _interval(
    resampled: Floats, observed: float, group_count: int, confidence: float
) -> tuple[float, float]:
    """The percentile interval, widened for few groups as Student's t widens a normal interval."""
    tail = (1 - confidence) / 2
    if 0.5**group_count > tail:  # chance alone can put so few groups all on one side
        return -1.0, 1.0
    widening = stats.t.isf(tail, group_count - 1) / stats.norm.isf(tail)
    widening *= np.sqrt(group_count / (group_count - 1))
    percentiles = np.quantile(resampled, [tail, 1 - tail])
    low, high = np.clip(observed + widening * (percentiles - observed), -1, 1)
    return float(low), float(high)


def _sign_flip_p(margins: Integers) -> float:
    """The chance of a sum as far from zero as theirs, if each margin's sign is a coin toss."""
    # That is twice the chance that the negative ones add up to no more than the lesser side does.
    lesser_side = int(min(margins[margins > 0].sum(), -margins[margins < 0].sum()))
    chance_of_sum = np.zeros(lesser_side + 1)
    chance_of_sum[0] = 1
    for size, count in Counter(abs(margins[margins != 0]).tolist()).items():
        chance_of_negatives = stats.binom.pmf(np.arange(count + 1), count, 0.5)
        # Margins of this size move the sum only in steps of that size.
        for remainder in range(min(size, len(chance_of_sum))):
            steps = chance_of_sum[remainder::size]
            steps[:] = np.convolve(steps, chance_of_negatives)[: len(steps)]
    return min(2 * float(chance_of_sum.sum()), 1.0)

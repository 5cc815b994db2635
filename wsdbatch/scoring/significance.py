"""Whether two systems differ on the same instances by more than chance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]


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
    first: Floats, second: Floats, resamples: int = 10_000, seed: int = 0, confidence: float = 0.95
) -> Bootstrap:
    """The first system's F1 less the second's. Each has a row (credit, attempted) an instance.

    The interval is the percentile one. p is two-sided: how often a resample's difference is as far
    from the observed one as that is from zero.
    """
    # Instances fall into few kinds, so drawing counts of kinds is resampling, at a fixed cost.
    kinds, counts = np.unique(np.hstack([first, second]), axis=0, return_counts=True)
    total = len(first)

    def difference(weights: NDArray[np.int64]) -> Floats:
        sums = weights @ kinds
        f1: Floats = 2 * sums[..., 0::2] / (sums[..., 1::2] + total)
        return f1[..., 0] - f1[..., 1]

    generator, observed = np.random.default_rng(seed), float(difference(counts))
    batches = np.array_split(np.arange(resamples), resamples // 1000 + 1)
    drawn = np.concatenate(
        [difference(generator.multinomial(total, counts / total, len(b))) for b in batches]
    )
    low, high = np.quantile(drawn, [(1 - confidence) / 2, (1 + confidence) / 2])
    as_far = np.count_nonzero(abs(drawn - observed) >= abs(observed) - 1e-12)
    return Bootstrap(observed, float(low), float(high), (as_far + 1) / (resamples + 1))


def mcnemar(first: Floats, second: Floats) -> McNemar:
    """The exact two-sided test on credits. A weighted answer is right if it earns over a half."""
    wins, losses = (
        int(np.sum((a > 0.5) & (b <= 0.5))) for a, b in ((first, second), (second, first))
    )
    p = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
    return McNemar(wins, losses, float(p))

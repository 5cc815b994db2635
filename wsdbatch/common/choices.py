"""The likelihood of choices among candidates, each scored by a weighted sum of its terms."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]
Loss = Callable[[Weights], tuple[float, Weights]]


def softmax_loss(terms: Any, is_right: Sequence[Sequence[bool] | NDArray[np.bool_]]) -> Loss:
    """Gives minus the log of the chance that each choice is right, and the gradient of that.

    `is_right` marks the right candidates of each choice. `terms` is a dense or sparse matrix, with
    a row for each of all their candidates in turn.
    """
    sizes = np.array(list(map(len, is_right)))
    starts, all_right = sizes.cumsum() - sizes, np.concatenate(is_right)

    def log_sum_and_mean_terms(sums: Weights) -> tuple[float, Weights]:
        log_sums = np.logaddexp.reduceat(sums, starts)
        return log_sums.sum(), np.exp(sums - log_sums.repeat(sizes)) @ terms

    def loss(weights: Weights) -> tuple[float, Weights]:
        sums = terms @ weights
        of_all, expected = log_sum_and_mean_terms(sums)
        of_right, wanted = log_sum_and_mean_terms(np.where(all_right, sums, -np.inf))
        return of_all - of_right, expected - wanted

    return loss


def with_ridge(loss: Loss, ridge: float) -> Loss:
    """Also pulls each weight toward zero."""

    def pulled(weights: Weights) -> tuple[float, Weights]:
        value, gradient = loss(weights)
        return value + ridge * float(weights @ weights) / 2, gradient + ridge * weights

    return pulled

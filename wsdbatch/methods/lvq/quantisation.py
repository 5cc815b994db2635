"""Learning vector quantisation (Kohonen): one prototype for each label, moved by each input."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]


def train(
    inputs: sparse.csr_array,
    is_right: NDArray[np.bool_],
    start: Floats,
    *,
    rate: float,
    passes: int,
    margin: float | None,
    seed: int,
) -> Floats:
    """Present the inputs in a seeded random order, at a rate α that falls linearly to zero.

    With no margin this is LVQ1: the nearest prototype moves by α(x − w) if it is right, and by
    −α(x − w) if not. With one it is LVQ2.1 on the unit sphere: the nearest right prototype moves
    toward the input and the nearest wrong one away, unless the right one leads by the margin.
    """
    generator = np.random.default_rng(seed)
    orders = np.array([generator.permutation(inputs.shape[0]) for _ in range(passes)], np.int64)
    rates = rate * (1 - np.arange(passes) / passes)
    arrays = inputs.indptr.astype(np.int64), inputs.indices.astype(np.int64), inputs.data
    return _train(
        *arrays, is_right, start.T.copy(), orders, rates, -1.0 if margin is None else margin
    ).T


@njit(cache=True, nogil=True)
def _train(
    starts: NDArray[np.int64],
    features: NDArray[np.int64],
    values: Floats,
    is_right: NDArray[np.bool_],
    directions: Floats,
    orders: NDArray[np.int64],
    rates: Floats,
    margin: float,
) -> Floats:
    # Prototype k is scales[k] × directions[:, k], so a step touches only the input's own features.
    scales = np.ones(directions.shape[1])
    squares = (directions**2).sum(axis=0)
    for epoch, order in enumerate(orders):
        for row in order:
            used, x = features[starts[row] : starts[row + 1]], values[starts[row] : starts[row + 1]]
            products = np.zeros(len(scales))
            for at, feature in enumerate(used):
                for label in range(len(scales)):
                    products[label] += x[at] * directions[feature, label]
            products *= scales
            if margin < 0:
                nearest = np.argmin(squares - 2 * products)
                moves = [(nearest, rates[epoch] if is_right[row, nearest] else -rates[epoch])]
            else:
                right = np.argmax(np.where(is_right[row], products, -np.inf))
                wrong = np.argmax(np.where(is_right[row], -np.inf, products))
                if is_right[row, wrong] or products[right] - products[wrong] >= margin:
                    continue
                moves = [(right, rates[epoch]), (wrong, -rates[epoch])]
            for k, step in moves:
                kept = 1 - step
                squares[k] = (
                    kept**2 * squares[k] + 2 * kept * step * products[k] + step**2 * (x * x).sum()
                )
                scales[k] *= kept
                directions[used, k] += step / scales[k] * x
                if margin >= 0 and squares[k] > 0:
                    scales[k] /= np.sqrt(squares[k])
                    squares[k] = 1
                if not 1e-9 < scales[k] < 1e9:
                    directions[:, k] *= scales[k]
                    scales[k] = 1
    return directions * scales

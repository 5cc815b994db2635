"""Fuzzy ARTMAP (Carpenter, Grossberg, Markuzon, Reynolds and Rosen) on sparse inputs from 0 to 1.

With complement coding, a category's weights are a box: its lowest and its highest corner. For M
features, |w| is M less the box's size, which is the sum of its sides. |I ∧ w| is M less the size
that it would have with the input inside it. So only the input's own features need be looked at.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]


class Boxes(NamedTuple):
    """The corners are features by categories."""

    lows: Floats
    highs: Floats
    labels: Integers


def train(
    inputs: sparse.csr_array,
    labels: Integers,
    order: Integers,
    *,
    largest: float,
    choice: float,
    rate: float,
) -> Boxes:
    """Present the inputs once. Vigilance is given as the `largest` size of a box, M (1 − ρ)."""
    room = inputs.shape[1], len(order)
    boxes = Boxes(np.zeros(room, np.float32), np.zeros(room, np.float32), np.zeros(room[1], int))
    count = _train(*_arrays(inputs), labels, order, *boxes, largest, choice, rate)
    return Boxes(boxes.lows[:, :count], boxes.highs[:, :count], boxes.labels[:count])


def choices(boxes: Boxes, inputs: sparse.csr_array, choice: float) -> NDArray[np.float64]:
    """The choice function |I ∧ w| / (α + |w|), as inputs by categories."""
    starts, features, values = _arrays(inputs)
    width, sizes = len(boxes.lows), (boxes.highs - boxes.lows).sum(axis=0, dtype=float)
    tops = boxes.highs.sum(axis=0, dtype=float)
    rows = map(slice, starts, starts[1:])
    grown = np.array([_grown(features[at], values[at], *boxes[:2], tops) for at in rows])
    return np.asarray((width - grown) / (choice + width - sizes))


def _arrays(inputs: sparse.csr_array) -> tuple[Integers, Integers, Floats]:
    return inputs.indptr.astype(int), inputs.indices.astype(int), inputs.data.astype(np.float32)


@njit(cache=True, nogil=True)
def _grown(
    features: Integers, values: Floats, lows: Floats, highs: Floats, tops: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Each box's size with the input inside it. `tops` are the sums of their highest corners."""
    sizes = tops.copy()
    for at, feature in enumerate(features):
        for box in range(len(sizes)):
            sizes[box] += max(values[at] - highs[feature, box], 0)
            sizes[box] -= min(values[at], lows[feature, box])
    return sizes


@njit(cache=True, nogil=True)
def _train(
    starts: Integers,
    features: Integers,
    values: Floats,
    labels: Integers,
    order: Integers,
    lows: Floats,
    highs: Floats,
    box_labels: Integers,
    largest: float,
    choice: float,
    rate: float,
) -> int:
    width, room = lows.shape
    tops, bottoms, count = np.zeros(room), np.zeros(room), 0
    first_rows = np.zeros(room, np.int64)  # a lowest corner has no features but this input's
    for row in order:
        used, x = features[starts[row] : starts[row + 1]], values[starts[row] : starts[row + 1]]
        grown = _grown(used, x, lows, highs, tops[:count])
        limit, winner = largest, count
        for box in np.argsort((grown - width) / (choice + width - (tops - bottoms)[:count])):
            if grown[box] <= limit:
                if box_labels[box] == labels[row]:
                    winner = box
                    break
                limit = grown[box] - 1e-6  # match tracking: the next must fit better than this
        if winner < count:
            lows_before = lows[:, winner][used]
            first = first_rows[winner]
            for feature in features[starts[first] : starts[first + 1]]:
                lows[feature, winner] *= 1 - rate
            bottoms[winner] *= 1 - rate
            for at, feature in enumerate(used):
                raised = rate * max(x[at] - highs[feature, winner], 0)
                kept = rate * min(x[at], lows_before[at])
                highs[feature, winner] += raised
                lows[feature, winner] += kept
                tops[winner] += raised
                bottoms[winner] += kept
        else:  # a new category is the input itself, whatever the rate
            for at, feature in enumerate(used):
                lows[feature, count] = highs[feature, count] = x[at]
            tops[count] = bottoms[count] = x.sum()
            box_labels[count], first_rows[count] = labels[row], row
            count += 1
    return count

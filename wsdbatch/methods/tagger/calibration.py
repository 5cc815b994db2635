"""Makes probabilities honest: of the answers given 0.9, about nine in ten should be right."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

TEMPERATURES = np.geomspace(0.25, 4, 161)  # those that are tried


def probabilities(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def fit_temperature(scores: Sequence[Floats], is_right: Sequence[NDArray[np.bool_]]) -> float:
    """The divisor of the scores by which the top probability best foretells a right answer."""
    padded = np.full((len(scores), max(map(len, scores))), -np.inf)
    for row, own_scores in zip(padded, scores, strict=True):
        row[: len(own_scores)] = own_scores
    answers = padded.argmax(axis=1)
    hits = np.array([right[answer] for right, answer in zip(is_right, answers, strict=True)])

    def squared_error(temperature: float) -> float:
        return float(np.square(probabilities(padded / temperature).max(axis=1) - hits).mean())

    return float(min(TEMPERATURES, key=squared_error))

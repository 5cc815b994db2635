"""Weights of terms as users write them: `gloss:12.3+context_words:0.45`."""

import math
from collections.abc import Mapping

from wsdbatch.errors import UsageError

BUILT_IN = "built-in"


def as_text(weights: Mapping[str, float]) -> str:
    return "+".join(f"{term.replace(' ', '_')}:{weight:.3f}" for term, weight in weights.items())


def changed(weights: Mapping[str, float], text: str) -> Mapping[str, float]:
    """The terms that the text does not name keep their weights."""
    if text == BUILT_IN:
        return weights
    new_weights = dict(weights)
    for part in text.lower().split("+"):
        name, _, number = part.partition(":")
        term = name.replace("_", " ")
        try:
            new_weights[term] = float(number)
        except ValueError:
            new_weights[term] = math.nan
        if term not in weights or not math.isfinite(new_weights[term]):
            raise UsageError(f"weights must be like {as_text(weights)}, and cannot have {part!r}")
    return new_weights

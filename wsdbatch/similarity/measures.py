"""The measures by name, and their use between words."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsdbatch.errors import UnknownNameError
from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.similarity.information import FORMULAS, InformationContent

Matrix = NDArray[np.floating[Any]]
Measure = Callable[[Sequence[int], Sequence[int]], Matrix]
"""Scores each synset of one list (the rows) against each of another (the columns)."""

GLOSS_MEASURES = ("gloss-vector", "lesk-lemma", "lesk", "lesk-raw")
MEASURES = (*GLOSS_MEASURES, *FORMULAS)
DEFAULT_MEASURE = MEASURES[0]
VERSION = 1  # raise it whenever a score changes: signatures, tables and cached scores carry it


@cache
def load_measure(lexicon: Lexicon, name: str) -> Measure:
    if name not in MEASURES:
        raise UnknownNameError("measure", name, MEASURES)
    if name in FORMULAS:
        return InformationContent(lexicon, name)
    from wsdbatch.similarity import glosses, lesk, vectors  # numba is slow to import

    kept_as = f"{name}.{VERSION}"
    if name == "gloss-vector":
        bags = lexicon.derived(kept_as, lambda: vectors.build_bags(lexicon))
        return vectors.GlossVector(vectors.Bags(*bags))
    table = lexicon.derived(kept_as, lambda: glosses.build_table(lexicon, name))
    return lesk.GlossOverlap(glosses.GlossTable(*table))


def shared_words(measure: Measure, first: int, second: int) -> list[str]:
    """What two synsets' glosses have in common, if the measure is one of glosses."""
    find = getattr(measure, "shared_words", None)
    return list(find(first, second)) if find else []


def best_of_words(
    measure: Measure, synsets: Sequence[int], words: Sequence[Sequence[int]]
) -> NDArray[np.float64]:
    """sim(s, t) = max over the senses x of t of measure(s, x), for words given as their synsets."""
    if not words:
        return np.zeros((len(synsets), 0))
    distinct, places = np.unique(np.concatenate(words), return_inverse=True)
    scores = measure(synsets, distinct.tolist())[:, places]
    starts = np.cumsum([0, *map(len, words[:-1])])
    return np.maximum.reduceat(scores, starts, axis=1).astype(np.float64)

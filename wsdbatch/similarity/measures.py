"""The measures by name, and their use between words."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsdbatch.errors import UnknownNameError
from wsdbatch.files.derived import derived
from wsdbatch.inventories.base import Feature, require_needs
from wsdbatch.inventories.words import Word
from wsdbatch.text.lexicon import Lexicon

Matrix = NDArray[np.floating[Any]]
Synsets = Sequence[int] | NDArray[np.integer[Any]]
Measure = Callable[[Sequence[int], Sequence[int]], Matrix]
"""Scores each synset of one list (the rows) against each of another (the columns)."""
WordMeasure = Callable[[Sequence[Word], Sequence[Word]], Matrix]
"""The same for words."""

GLOSS_MEASURES = ("gloss-vector", "lesk-lemma", "lesk", "lesk-raw")
MEASURES = (*GLOSS_MEASURES, "res", "lin", "jcn", "res-add1", "lin-add1", "jcn-add1")
DEFAULT_MEASURE = MEASURES[0]
VERSION = 2  # raise it whenever a score changes: signatures, tables and cached scores carry it


def measure_needs(name: str) -> set[Feature]:
    """What an inventory must have for it."""
    return {Feature.GLOSSES} if name in GLOSS_MEASURES else {Feature.GRAPH, Feature.SYNSET_COUNTS}


@cache
def load_measure(lexicon: Lexicon, name: str) -> Measure:
    if name not in MEASURES:
        raise UnknownNameError("measure", name, MEASURES)
    require_needs(measure_needs(name), name, lexicon.inventory)
    if lexicon.of_glosses is not lexicon:
        return load_measure(lexicon.of_glosses, name)
    from wsdbatch.similarity import glosses, information, lesk, vectors  # numba is slow to import

    if name not in GLOSS_MEASURES:
        formula, _, smoothing = name.partition("-")
        build = partial(information.build_taxonomy, lexicon, add_one=bool(smoothing))
        taxonomy = information.Taxonomy(
            *derived(lexicon.folder, f"taxonomy{smoothing}.{VERSION}", build)
        )
        return information.InformationContent(taxonomy, formula)
    kept_as = f"{name}.{VERSION}"
    if name == "gloss-vector":
        bags = derived(lexicon.folder, kept_as, lambda: vectors.build_bags(lexicon))
        return vectors.GlossVector(vectors.Bags(*bags))
    table = derived(lexicon.folder, kept_as, lambda: glosses.build_table(lexicon, name))
    return lesk.GlossOverlap(glosses.GlossTable(*table))


def score_pairs(measure: Measure, firsts: Synsets, seconds: Synsets) -> Matrix:
    """The score of each first synset with its second."""
    if at_once := getattr(measure, "pairs", None):
        return np.asarray(at_once(firsts, seconds))
    return np.array(
        [measure([int(a)], [int(b)])[0, 0] for a, b in zip(firsts, seconds, strict=True)]
    )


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
    senses = np.fromiter(chain.from_iterable(words), np.int32)
    distinct, places = np.unique(senses, return_inverse=True)
    scores = measure(synsets, distinct.tolist())[:, places]
    return np.maximum.reduceat(scores, _starts(words), axis=1).astype(np.float64)


def between_words(
    lexicon: Lexicon, name: str, rows: Sequence[Word], columns: Sequence[Word]
) -> NDArray[np.float32]:
    """The best score over the senses of both words, by a measure of glosses."""
    row_senses = list(map(lexicon.inventory.synsets_of, rows))
    column_senses = list(map(lexicon.inventory.synsets_of, columns))
    distinct, places = np.unique(np.concatenate(row_senses), return_inverse=True)
    by_sense = best_of_words(load_measure(lexicon, name), distinct.tolist(), column_senses)[places]
    return np.maximum.reduceat(by_sense, _starts(row_senses)).astype(np.float32)


def _starts(lists: Sequence[Sequence[int]]) -> NDArray[np.intp]:
    """Where each list begins when they are put end to end."""
    return np.cumsum([0, *map(len, lists[:-1])])

"""How well a word fits a definition, for a dictionary that has few words and no relations.

A word gets 1 if the definition or its examples have it. In English it also gets the cosine of
WordNet's glosses for it with those for the definition's words.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wsdbatch.common.arrays import unit
from wsdbatch.inventories.base import Sense
from wsdbatch.inventories.language_codes import ENGLISH
from wsdbatch.inventories.words import UNKNOWN_POS, Word
from wsdbatch.similarity.measures import load_measure
from wsdbatch.similarity.vectors import GlossVector
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.targets import written_words


def fits(senses: Sequence[Sense], lemmas: Sequence[str], lexicon: Lexicon) -> NDArray[np.float64]:
    """A row for each sense, and a column for each lemma."""
    glosses = [_lemmas_in_gloss(sense, lexicon) for sense in senses]
    scores = np.array([[lemma in gloss for lemma in lemmas] for gloss in glosses], float)
    if lexicon.inventory.language == ENGLISH and lemmas:
        vectors = sparse.vstack(
            [_as_row(_vectors(gloss, lexicon.base).sum(axis=0)) for gloss in glosses]
        )
        scores += (vectors @ _vectors(lemmas, lexicon.base).T).toarray()
    return scores


@lru_cache(maxsize=2**14)
def _lemmas_in_gloss(sense: Sense, lexicon: Lexicon) -> list[str]:
    language, gloss = lexicon.language, lexicon.inventory.synset(sense.synset).gloss
    forms = (form.lower() for _, _, form in written_words(gloss, lexicon))
    return sorted(set(filter(None, map(language.content_lemma, forms))) - {sense.word.lemma})


def _vectors(lemmas: Sequence[str], wordnet: Lexicon) -> sparse.csr_array:
    """Each is the sum of its senses' bags, and is zero for a word that WordNet lacks."""
    return sparse.vstack([_vector(lemma, wordnet) for lemma in lemmas or [""]], format="csr")


@lru_cache(maxsize=2**14)
def _vector(lemma: str, wordnet: Lexicon) -> sparse.csr_array:
    bags = _measure(wordnet).bags(wordnet.inventory.synsets_of(Word(lemma, UNKNOWN_POS)))
    return _as_row(bags.sum(axis=0))


def _as_row(vector: NDArray[np.float32]) -> sparse.csr_array:
    return sparse.csr_array(unit(vector[None]))


@cache
def _measure(wordnet: Lexicon) -> GlossVector:
    measure = load_measure(wordnet, "gloss-vector")
    assert isinstance(measure, GlossVector)
    return measure

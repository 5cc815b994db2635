"""The words that a source relates to a target, by itself or in a context."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsdbatch.inventories.words import Word
from wsdbatch.similarity.measures import WordMeasure
from wsdbatch.spaces.space import WordSpace
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.thesaurus import Thesaurus

Weights = NDArray[np.float64]


class Related(NamedTuple):
    """Lemmas with their weights P(w, t), strongest first."""

    lemmas: list[str]
    weights: Weights


class Candidates(ABC):
    """A source's words that could vote on a target: those with a sense in its part of speech."""

    lemmas: Sequence[str]
    source_weights: Weights  # the source's own weight for each; zero for the target itself

    @abstractmethod
    def in_contexts(self, contexts: Sequence[Sequence[Word]]) -> Iterable[Weights | None]:
        """Each one's cosine with the target in each context, as the paper has it.

        None where the context gives the target an empty vector.
        """

    def strongest(self, weights: Weights, most: int) -> Related:
        """Equal weights keep the source's order."""
        floor = np.partition(weights, -most)[-most] if most < len(weights) else 0
        contenders = np.flatnonzero((weights >= floor) & (weights > 0))
        best = contenders[np.argsort(-weights[contenders], kind="stable")[:most]]
        return Related([self.lemmas[at] for at in best.tolist()], weights[best])


class SpaceCandidates(Candidates):
    def __init__(self, space: WordSpace, word: Word, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._space = space
        self._part = _rows_with_senses(space, word.pos, lexicon)
        self.lemmas = self._part.words
        self._target = self._part.row_of.get(word.lemma)
        cosines = self._cosines(space.mean([self._row_name(word)]))
        self.source_weights = np.zeros(len(self.lemmas)) if cosines is None else cosines

    def in_contexts(self, contexts: Sequence[Sequence[Word]]) -> Iterable[Weights | None]:
        vectors = (self._space.context_vector(map(self._row_name, context)) for context in contexts)
        return map(self._cosines, vectors)

    def _row_name(self, word: Word) -> str:
        """A space built from untagged text may file `cells` and `better` under another lemma."""
        known = word.lemma in self._space.row_of
        return word.lemma if known else self._lexicon.language.lemma(word.lemma)

    def _cosines(self, vector: NDArray[np.float32]) -> Weights | None:
        if not vector.any():
            return None
        cosines = self._part.cosines(vector).astype(np.float64).clip(0)
        if self._target is not None:
            cosines[self._target] = 0
        return cosines if cosines.any() else None


@lru_cache(maxsize=4)
def _rows_with_senses(space: WordSpace, pos: str, lexicon: Lexicon) -> WordSpace:
    return space.only([lemma for lemma in space.words if lexicon.inventory.polysemy(lemma, pos)])


class ThesaurusCandidates(Candidates):
    """In context, each word is a row of a matrix that has a column for each context word.

    A cell is the thesaurus's weight or, if it has none, the best gloss overlap of the two words.
    `own_row="overlap"` makes the target's own row of overlaps in either case.
    """

    def __init__(
        self,
        thesaurus: Thesaurus,
        word: Word,
        lexicon: Lexicon,
        overlaps: WordMeasure,
        own_row: str,
    ) -> None:
        self._thesaurus, self._word = thesaurus, word
        self._overlaps, self._own_row = overlaps, own_row
        entry = thesaurus.entry(word)
        self._weighted = entry is not None and entry.weights is not None
        listed = {
            lemma: weight
            for lemma, weight in (entry.weighted() if entry else [])
            if weight and lemma != word.lemma and lexicon.inventory.polysemy(lemma, word.pos)
        }
        self.lemmas, self.source_weights = list(listed), np.array(list(listed.values()), float)
        self._rows = [word.lemma, *self.lemmas]

    def in_contexts(self, contexts: Sequence[Sequence[Word]]) -> Iterable[Weights | None]:
        words = list(dict.fromkeys(chain.from_iterable(contexts)))
        if not (words and self.lemmas):
            return [None] * len(contexts)
        columns, place = self._columns(words), {word: at for at, word in enumerate(words)}
        return (_cosines_with_first(columns[[place[w] for w in context]].T) for context in contexts)

    def _columns(self, words: Sequence[Word]) -> Weights:
        if not self._weighted:
            rows = [Word(lemma, self._word.pos) for lemma in self._rows]
            return self._overlaps(words, rows).astype(np.float64)
        columns = np.array([self._weights(other) for other in words])
        if self._own_row == "overlap":
            columns[:, :1] = self._overlaps(words, [self._word])
        return columns

    def _weights(self, other: Word) -> list[float]:
        """Read from the context word's entry, which serves every target of the same text."""
        weights = _weights_in_entry(self._thesaurus, Word(other.lemma, self._word.pos))
        return list(map(weights.get, self._rows, repeat(0.0)))


@lru_cache(maxsize=2048)
def _weights_in_entry(thesaurus: Thesaurus, word: Word) -> dict[str, float]:
    entry = thesaurus.entry(word)
    weights = dict(entry.weighted()) if entry else {}
    return weights | {word.lemma: max([1.0, *weights.values()])}  # a word is most like itself


def _cosines_with_first(rows: Weights) -> Weights | None:
    matrix = np.ascontiguousarray(rows)
    lengths = np.linalg.norm(matrix, axis=1)
    cosines: Weights = (matrix[1:] * matrix[0]).sum(axis=1)
    if not cosines.any():
        return None
    cosines /= np.maximum(lengths[1:] * lengths[0], np.finfo(float).tiny)
    return cosines

"""A word space, and cosines in it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


class WordSpace:
    """A row for each word, sparse or dense. Where dimensions are words, they are the same words."""

    def __init__(
        self, words: Sequence[str], matrix: Any, dimensions_are_words: bool = False
    ) -> None:
        self.words = words
        self.matrix = matrix
        self.is_sparse = not isinstance(matrix, np.ndarray)
        self.dimensions_are_words = dimensions_are_words
        self.row_of = {word: row for row, word in enumerate(words)}

    def only(self, words: Sequence[str]) -> "WordSpace":
        """The rows of some of the words, in the same dimensions."""
        return WordSpace(words, self.matrix[[self.row_of[word] for word in words]])

    def mean(self, lemmas: Iterable[str]) -> Vector:
        """The direction of the mean of these words' rows, each scaled to unit length."""
        rows = self._rows(lemmas)
        total: Vector = self._inverse_lengths[rows] @ self.matrix[rows]
        return total

    def context_vector(self, lemmas: Iterable[str]) -> Vector:
        """Binary where dimensions are words, and otherwise the mean of the words' rows."""
        if not self.dimensions_are_words:
            return self.mean(lemmas)
        present = np.zeros(len(self.words), np.float32)
        present[self._rows(lemmas)] = 1
        return np.resize(present, self.matrix.shape[1])  # HAL has each word twice

    def cosines(self, vector: Vector) -> Vector:
        """Each row's cosine with a vector that is not empty."""
        if self.is_sparse:
            used = np.flatnonzero(vector)
            products = self._columns[:, used] @ vector[used]
        else:
            products = self.matrix @ vector
        cosines: Vector = products * self._inverse_lengths / np.linalg.norm(vector)
        return cosines

    def _rows(self, lemmas: Iterable[str]) -> list[int]:
        return sorted({self.row_of[lemma] for lemma in lemmas if lemma in self.row_of})

    @cached_property
    def _columns(self) -> Any:
        return self.matrix.tocsc()

    @cached_property
    def _inverse_lengths(self) -> Vector:
        lengths: Vector = np.sqrt((self.matrix**2).sum(axis=1))
        return np.divide(1, lengths, where=lengths > 0, out=np.zeros_like(lengths))

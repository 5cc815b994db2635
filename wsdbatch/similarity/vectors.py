"""`gloss-vector`: the dot product of two synsets' bags of gloss words.

A bag has the words of the synset's definition, lemmas and examples, and the definitions and lemmas
of every synset that it links to and of three levels of hypernyms. A word weighs log(1 + count) ×
IDF. Bags are not scaled to unit length: richly linked senses are the commoner ones.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from wsdbatch.common.arrays import pack_words, unpack_words
from wsdbatch.inventories.base import Synset
from wsdbatch.inventories.relations import HYPERNYMS
from wsdbatch.similarity.glosses import lemmatised, tokenise
from wsdbatch.similarity.overlap import Integers
from wsdbatch.text.lexicon import Lexicon

Floats = NDArray[np.float32]


class Bags(NamedTuple):
    synsets: Integers
    starts: Integers
    words: Integers
    weights: Floats
    vocabulary: NDArray[np.uint8]


def build_bags(lexicon: Lexicon) -> Bags:
    synsets = list(lexicon.inventory.all_synsets())
    row_of = {synset.id: row for row, synset in enumerate(synsets)}
    vocabulary: dict[str, int] = {}

    @cache
    def column(token: str) -> int | None:
        lemma = lemmatised(lexicon, token)
        return vocabulary.setdefault(lemma, len(vocabulary)) if lemma else None

    def counts(columns_of: Callable[[Synset], Iterable[int | None]]) -> sparse.csr_array:
        cells = [(r, c) for r, s in enumerate(synsets) for c in columns_of(s) if c is not None]
        places = np.array(cells, np.int32).reshape(-1, 2).T
        shape = len(synsets), places[1].max(initial=0) + 1
        return sparse.csr_array((np.ones(len(cells), np.float32), places), shape)

    definitions = counts(
        lambda s: map(column, [*tokenise(s.definition), *map(str.lower, s.lemmas)])
    )
    examples = counts(lambda s: map(column, tokenise(" ".join(s.examples))))
    links = counts(lambda s: {row_of[pointer.target] for pointer in s.pointers})
    parents = counts(lambda s: map(row_of.get, s.targets(*HYPERNYMS)))
    for matrix in definitions, examples:
        matrix.resize(len(synsets), len(vocabulary))
    for matrix in links, parents:
        matrix.resize(len(synsets), len(synsets))

    grandparents = parents @ parents
    related = links + grandparents + grandparents @ parents
    bags = definitions + examples + related @ definitions
    bags.sort_indices()
    idf = np.log(len(synsets) / np.bincount(bags.indices))
    weights = (np.log1p(bags.data) * idf[bags.indices]).astype(np.float32)
    ids, starts, words = (np.array(v, np.int32) for v in (list(row_of), bags.indptr, bags.indices))
    return Bags(ids, starts, words, weights, pack_words(vocabulary))


class GlossVector:
    def __init__(self, bags: Bags) -> None:
        self._bags = bags
        self._vocabulary_size = int(bags.words.max(initial=0)) + 1

    def __call__(self, rows: Sequence[int], columns: Sequence[int]) -> Floats:
        at_rows, at_columns = self._places(rows), self._places(columns)
        pairs = at_rows.repeat(len(at_columns)), np.tile(at_columns, len(at_rows))
        return self._scores(*pairs).reshape(len(at_rows), len(at_columns))

    def pairs(self, firsts: ArrayLike, seconds: ArrayLike) -> Floats:
        """The score of each first synset with its second."""
        return self._scores(self._places(firsts), self._places(seconds))

    def bags(self, synsets: Sequence[int]) -> sparse.csr_array:
        """A row for each."""
        return self._matrix[self._places(synsets)]

    def shared_words(self, first: int, second: int) -> list[str]:
        """The words of both bags, those that add most to the score first."""
        synsets, starts, words, weights, _ = self._bags
        pair = synsets.searchsorted(np.array([first, second], np.int32))
        first_bag, second_bag = (slice(*starts[at : at + 2]) for at in pair)
        shared, here, there = np.intersect1d(
            words[first_bag], words[second_bag], return_indices=True
        )
        order = np.argsort(-weights[first_bag][here] * weights[second_bag][there])
        return [self._words[word] for word in shared[order]]

    def _places(self, synsets: ArrayLike) -> NDArray[np.intp]:
        return self._bags.synsets.searchsorted(np.asarray(synsets, np.int32))

    def _scores(self, firsts: NDArray[np.intp], seconds: NDArray[np.intp]) -> Floats:
        _, starts, words, weights, _ = self._bags
        unsigned = starts.view(np.uint32), words.view(np.uint32)
        return _dot_products(firsts, seconds, *unsigned, weights, self._vocabulary_size)

    @cached_property
    def _matrix(self) -> sparse.csr_array:
        return sparse.csr_array((self._bags.weights, self._bags.words, self._bags.starts))

    @cached_property
    def _words(self) -> list[str]:
        return unpack_words(self._bags.vocabulary)


@njit(cache=True, nogil=True)
def _dot_products(
    firsts: NDArray[np.intp],
    seconds: NDArray[np.intp],
    starts: NDArray[np.uint32],
    words: NDArray[np.uint32],
    weights: Floats,
    vocabulary_size: int,
) -> Floats:
    scores = np.empty(len(firsts), np.float32)
    spread = np.zeros(vocabulary_size, np.float32)  # the first bag, which is seldom a new one
    for pair, (first, second) in enumerate(zip(firsts, seconds)):  # noqa: B905 (numba has no strict)
        if not pair or first != firsts[pair - 1]:
            for at in range(starts[firsts[pair - 1]], starts[firsts[pair - 1] + 1]):
                spread[words[at]] = 0
            for at in range(starts[first], starts[first + 1]):
                spread[words[at]] = weights[at]
        total = np.float32(0)
        for at in range(starts[second], starts[second + 1]):
            total += spread[words[at]] * weights[at]
        scores[pair] = total
    return scores

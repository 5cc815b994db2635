"""From text to counts, a shard at a time."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from itertools import count as counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wsdbatch.errors import WsdError
from wsdbatch.spaces.recipe import Recipe
from wsdbatch.text.language import Language

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Puts ASCII letters in lower case, and a space for any ASCII character that cannot be in a word.
_SPACING = bytes(
    code if code > 127 or chr(code).isalpha() or chr(code) in "-\n" else 32 for code in range(256)
).lower()
# Pieces that mark the end of a line and of a document. `_SPACING` has removed all other digits.
_LINE, _DOCUMENT = b"1", b"2"
LINE_END, DOCUMENT_END, DROPPED = -1, -2, -3


class Shard(NamedTuple):
    """Content words as indexes into the shard's own lemmas, with the ends of lines between them."""

    lemmas: Sequence[str]
    tokens: NDArray[np.int32]

    def frequencies(self) -> NDArray[np.int64]:
        return np.bincount(self.tokens[self.tokens >= 0], minlength=len(self.lemmas))


def lemmatise(text: str, language: Language) -> Shard:
    """The text is cut as bytes, which is quick, and each distinct piece is then looked at once."""
    from wsdbatch.spaces.pieces import numbered_pieces  # numba is slow to import

    spaced = text.encode().translate(_SPACING).replace(b"\n\n", b" %b " % _DOCUMENT)
    marked = b"%b %b %b" % (_LINE, _DOCUMENT, spaced.replace(b"\n", b" %b " % _LINE))
    pieces, in_text = numbered_pieces(marked)
    lemmas: dict[str, int] = defaultdict(counter().__next__)
    found = list(map(_lemma_finder(language), pieces[2:]))
    numbers = [LINE_END, DOCUMENT_END, *map(lemmas.__getitem__, chain.from_iterable(found))]
    sizes = [1, 1, *map(len, found)]  # a piece may hold no content word, or several
    return Shard(
        list(lemmas), _concatenate_lists(np.array(numbers, np.int32), np.array(sizes), in_text[2:])
    )


def _concatenate_lists(
    items: NDArray[np.int32], sizes: NDArray[np.int64], chosen: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Join the lists with the `chosen` numbers, without a loop in Python.

    `items` has all the lists end to end, and `sizes` their lengths.
    """
    ends, lengths = np.cumsum(sizes)[chosen], sizes[chosen]
    return items[np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())]


@lru_cache(maxsize=2)
def _lemma_finder(language: Language) -> Callable[[bytes], tuple[str, ...]]:
    @lru_cache(maxsize=2**19)
    def lemmas_in(piece: bytes) -> tuple[str, ...]:
        if piece.isalpha():  # as most are
            lemma = language.content_lemma(piece.decode())
            return (lemma,) if lemma else ()
        forms = _WORD.findall(unicodedata.normalize("NFKC", piece.decode()).lower())
        return tuple(filter(None, map(language.content_lemma, forms)))

    return lemmas_in


def choose_vocabulary(frequencies: Counter[str], recipe: Recipe) -> list[str]:
    """The commonest lemmas. By default the least count rises from 1 to 10 with the corpus."""
    least = recipe.min_count or min(10, 1 + frequencies.total() // 100_000)
    common = sorted((-count, lemma) for lemma, count in frequencies.items() if count >= least)
    if not common:
        raise WsdError(f"no content word of the corpus has a count of {least} or more")
    return [lemma for _, lemma in common[: recipe.max_words]]


def count(shard: Shard, vocabulary: Mapping[str, int], recipe: Recipe) -> sparse.csr_array:
    """Words by regions if the recipe has regions, or else words by the words that follow them."""
    # A lookup table from the shard's numbers to the vocabulary's. The markers -2 and -1 index its
    # last two places, which hold those same markers.
    numbers = [*(vocabulary.get(lemma, DROPPED) for lemma in shard.lemmas), DOCUMENT_END, LINE_END]
    tokens = np.array(numbers, np.int32)[shard.tokens]
    is_word = tokens >= 0
    if recipe.region:
        documents = np.cumsum(tokens == DOCUMENT_END)[is_word]
        return _by_region(tokens[is_word], documents, len(vocabulary), recipe.region)
    lines = np.cumsum((tokens == LINE_END) | (tokens == DOCUMENT_END))[is_word]
    return _by_window(tokens[is_word], lines, len(vocabulary), recipe)


def _by_window(
    words: NDArray[np.int32], lines: NDArray[np.int64], size: int, recipe: Recipe
) -> sparse.csr_array:
    """Weights are whole numbers, so the sum over shards is exact in any order."""
    counts = sparse.csr_array((size, size), dtype=np.uint32)
    for distance in range(1, recipe.window + 1):
        same_line = lines[:-distance] == lines[distance:]
        pairs = words[:-distance][same_line], words[distance:][same_line]
        weight = recipe.window - distance + 1 if recipe.weighting == "distance" else 1
        counts += sparse.csr_array((np.full(len(pairs[0]), weight, np.uint32), pairs), (size, size))
    return counts


def _by_region(
    words: NDArray[np.int32], documents: NDArray[np.int64], size: int, length: int
) -> sparse.csr_array:
    place_in_document = np.arange(len(words)) - np.searchsorted(documents, documents)
    starts = place_in_document % length == 0
    cells = words, np.cumsum(starts, dtype=np.int32) - 1
    return sparse.csr_array((np.ones(len(words), np.int32), cells), shape=(size, starts.sum()))

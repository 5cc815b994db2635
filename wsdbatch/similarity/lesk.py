"""Extended gloss overlap as a measure."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wsdbatch.common.arrays import unpack_words
from wsdbatch.similarity.glosses import COMPARED, GlossTable
from wsdbatch.similarity.overlap import BREAK, overlap_matrix


class GlossOverlap:
    def __init__(self, table: GlossTable) -> None:
        self.table = table
        self._vocabulary_size = int(table.tokens.max()) + 1

    def __call__(self, rows: Sequence[int], columns: Sequence[int]) -> NDArray[np.float32]:
        synsets, starts, tokens, kinds, _ = self.table
        at_rows, at_columns = (
            synsets.searchsorted(np.asarray(s, np.int32)) for s in (rows, columns)
        )
        return overlap_matrix(
            at_rows, at_columns, starts, tokens, kinds, COMPARED, self._vocabulary_size
        )

    def shared_words(self, first: int, second: int) -> list[str]:
        """The words that texts which are compared have in common, the most often shared first."""
        synsets, starts, tokens, kinds, _ = self.table
        pair = synsets.searchsorted(np.array([first, second], np.int32))
        spans = (slice(*starts[at : at + 2]) for at in pair)
        one, other = (set(zip(tokens[s].tolist(), kinds[s].tolist(), strict=True)) for s in spans)
        shared = Counter(
            token
            for token, kind in sorted(one)
            for partner in range(len(COMPARED))
            if token != BREAK and COMPARED[kind] >> partner & 1 and (token, partner) in other
        )
        return [self._words[token] for token, _ in shared.most_common()]

    @cached_property
    def _words(self) -> list[str]:
        return unpack_words(self.table.vocabulary)

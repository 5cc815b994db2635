"""Extended gloss overlap as a measure."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wsdbatch.similarity.glosses import COMPARED, GlossTable
from wsdbatch.similarity.overlap import overlap_matrix


class GlossOverlap:
    def __init__(self, table: GlossTable) -> None:
        self.table = table
        self._vocabulary_size = int(table.tokens.max()) + 1

    def __call__(self, rows: Sequence[int], columns: Sequence[int]) -> NDArray[np.float32]:
        synsets, starts, tokens, kinds = self.table
        at_rows, at_columns = (
            synsets.searchsorted(np.asarray(s, np.int32)) for s in (rows, columns)
        )
        return overlap_matrix(
            at_rows, at_columns, starts, tokens, kinds, COMPARED, self._vocabulary_size
        )

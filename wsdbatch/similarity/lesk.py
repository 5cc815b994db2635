"""Extended gloss overlap as a measure, in three treatments of the glosses' words."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsdbatch.files import written_whole
from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.similarity.glosses import COMPARED, GlossTable, build_table, is_stopped
from wsdbatch.similarity.overlap import Integers, overlap_matrix


def _raw(_lexicon: Lexicon, token: str) -> str:
    return token


def _stopped(lexicon: Lexicon, token: str) -> str | None:
    return None if is_stopped(token, lexicon.similarity_stop_words) else token


def _lemmatised(lexicon: Lexicon, token: str) -> str | None:
    return None if is_stopped(token, lexicon.stop_words) else lexicon.morphology.lemma(token)


TREATMENTS: dict[str, Callable[[Lexicon, str], str | None]] = {
    "lesk": _stopped,
    "lesk-raw": _raw,
    "lesk-lemma": _lemmatised,
}


class GlossOverlap:
    def __init__(self, lexicon: Lexicon, name: str, path: Path) -> None:
        """The table of glosses takes seconds to build, so it is kept at `path`."""
        if not path.exists():
            normalise = partial(TREATMENTS[name], lexicon)
            table = build_table(lexicon.wordnet, normalise, by_first_lemma=name != "lesk-lemma")
            with written_whole(path) as scratch:
                np.savez(scratch, *table)
        with np.load(path) as arrays:
            self.table = GlossTable(*arrays.values())
        self._vocabulary_size = int(self.table.tokens.max()) + 1

    def __call__(self, rows: Sequence[int], columns: Sequence[int]) -> NDArray[np.float32]:
        _, starts, tokens, kinds = self.table
        return overlap_matrix(
            self._positions(rows),
            self._positions(columns),
            starts,
            tokens,
            kinds,
            COMPARED,
            self._vocabulary_size,
        )

    def _positions(self, synsets: Sequence[int]) -> Integers:
        return np.searchsorted(self.table.synsets, np.asarray(synsets, np.int32)).astype(np.int32)

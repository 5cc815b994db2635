"""NLTK's averaged perceptron, with the same weights and the same tags, but many times as fast.

A word's tag depends on the two before it, so all sentences take their first step together, then
their second, and so on.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsdbatch.common.arrays import pack_words, unpack_words
from wsdbatch.inventories.words import PARTS_OF_SPEECH, pos_of_tag
from wsdbatch.text.language import Tagging

_STARTS, _ENDS = ("-START-", "-START2-"), ("-END-", "-END2-")
# What a word brings to the word so many places after it, as columns of its record.
_BEFORE_TAGS, _ITSELF = slice(0, 2), 2
_AS_NEIGHBOUR = ((1, 3), (1, 4), (2, 5), (-1, 6), (-1, 7), (-2, 8))
_KNOWN_TAG, _AFTER_TAG = 9, 10  # the last is the first of a column for each tag


def weight_arrays(path: Path) -> list[NDArray[Any]]:
    """NLTK's JSON as a matrix. Its row 0 is zeros, for any feature that has no weights."""
    weights, known_words, classes = json.loads(path.read_bytes())
    tags = sorted(classes, reverse=True)  # of equal scores, NLTK takes the last tag
    column = {tag: at for at, tag in enumerate(tags)}
    matrix = np.zeros((len(weights) + 1, len(tags)))
    for row, of_feature in enumerate(weights.values(), 1):
        matrix[row, [column[tag] for tag in of_feature]] = list(of_feature.values())
    known_tags = np.array([column[tag] for tag in known_words.values()])
    return [matrix, known_tags, *map(pack_words, [tags, weights, known_words])]


class Perceptron:
    def __init__(self, arrays: Sequence[NDArray[Any]]) -> None:
        self._weights, known_tags, *packed = arrays
        self._tags, features, known_words = map(unpack_words, packed)
        self._row_of = {feature: row for row, feature in enumerate(features, 1)}
        self._known = dict(zip(known_words, known_tags.tolist(), strict=True))
        self._history = history = [*self._tags, *_STARTS]
        self._after_two = np.array(
            [
                [
                    self._rows(f"i-1 tag {a}", f"i-2 tag {b}", f"i tag+i-2 tag {a} {b}")
                    for b in history
                ]
                for a in history
            ]
        )
        self._of_pos = [[pos_of_tag(tag) == pos for tag in self._tags] for pos in PARTS_OF_SPEECH]
        self._record = lru_cache(maxsize=2**16)(self._make_record)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Tagging:
        padded = chain.from_iterable((*_STARTS, *forms, *_ENDS) for forms in sentences)
        records = np.frombuffer(b"".join(map(self._record, padded)), np.int32)
        records = records.reshape(-1, _AFTER_TAG + len(self._history))
        lengths = np.array(list(map(len, sentences)), int)
        firsts = np.cumsum(lengths + 4) - lengths - 2

        tags = np.empty(len(records), int)
        tags[firsts - 1], tags[firsts - 2] = len(self._tags), len(self._tags) + 1
        scores = np.zeros((len(records), len(self._tags)))
        for step in range(lengths.max(initial=0)):
            at = firsts[lengths > step] + step
            scores[at] = found = self._weights[self._features(records, tags, at)].sum(axis=0)
            known = records[at, _KNOWN_TAG]
            tags[at] = np.where(known < 0, found.argmax(axis=1), known)

        words = np.repeat(firsts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        scores = scores[words]
        best = np.column_stack([scores[:, tags].max(axis=1) for tags in self._of_pos])
        margins = best - scores.max(axis=1, keepdims=True)
        return Tagging([self._tags[tag] for tag in tags[words].tolist()], margins.tolist())

    def _features(
        self, records: NDArray[np.int32], tags: NDArray[np.int_], at: NDArray[np.int_]
    ) -> NDArray[np.int32]:
        """In NLTK's order, so that every sum is rounded as it is there."""
        return np.vstack(
            [
                np.full(len(at), self._row_of["bias"]),
                records[at, _BEFORE_TAGS].T,
                self._after_two[tags[at - 1], tags[at - 2]].T,
                records[at, _ITSELF],
                records[at, _AFTER_TAG + tags[at - 1]],
                *(records[at - distance, column] for distance, column in _AS_NEIGHBOUR),
            ]
        )

    def _make_record(self, form: str) -> bytes:
        word = form if form in (*_STARTS, *_ENDS) else _normalised(form)
        rows = self._rows(
            *(f"i suffix {form[-3:]}", f"i pref1 {form[:1]}", f"i word {word}"),
            *(f"i-1 word {word}", f"i-1 suffix {word[-3:]}", f"i-2 word {word}"),
            *(f"i+1 word {word}", f"i+1 suffix {word[-3:]}", f"i+2 word {word}"),
        )
        after_tags = [0] * len(self._history)
        if rows[_ITSELF]:
            after_tags = self._rows(*(f"i-1 tag+i word {tag} {word}" for tag in self._history))
        return np.array([*rows, self._known.get(form, -1), *after_tags], np.int32).tobytes()

    def _rows(self, *features: str) -> list[int]:
        return [self._row_of.get(feature, 0) for feature in features]


def _normalised(form: str) -> str:
    if "-" in form[1:] and form[0] != "-":
        return "!HYPHEN"
    if form.isdigit() and len(form) == 4:
        return "!YEAR"
    return "!DIGITS" if form[:1].isdigit() else form.lower()

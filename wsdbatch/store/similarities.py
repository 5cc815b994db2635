"""The similarity cache: of pairs of senses, and of the best such pair for two words.

Only measures of glosses are cached. They are float32 on both paths, so the cache flips no tie.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, Table, text

from wsdbatch.inventories.words import Word
from wsdbatch.similarity.measures import VERSION, Matrix, Measure, WordMeasure
from wsdbatch.store.bulk import binary_rows, copy_rows, unpack_numbers
from wsdbatch.store.tables import similarity_rows, word_similarities

MAX_BYTES = 2**30  # past this size the cache is still read, but no longer grows
_SIZE = """
    select pg_total_relation_size('similarity_rows') + pg_total_relation_size('word_similarities')
"""
_OF_SENSES = """
    select synset, array_send(others), array_send(scores) from similarity_rows
    where synset = any(%b::int[]) and inventory = %s and measure = %s and version = %s
"""
_OF_WORDS = "select words, scores from word_similarities where key = %s and inventory = %s"
_CONTENTS = """
    select measure, coalesce(synsets, 0) as synsets, coalesce(pairs, 0) as pairs,
        coalesce(word_pairs, 0) as word_pairs
    from (
        select measure, count(distinct synset) as synsets, sum(cardinality(others)) as pairs
        from similarity_rows group by measure
    ) as senses full join (
        select measure, sum(length(scores) / 4) as word_pairs
        from word_similarities group by measure
    ) as words using (measure)
    order by measure
"""


class SimilarityCache:
    """Reads what any worker has computed, and keeps the rest until `save` appends it."""

    def __init__(self, connection: Connection, inventory: str) -> None:
        """The connection commits each statement, so a slow worker cannot hold up `clear_cache`."""
        self._inventory = inventory
        self._connection = connection
        self._fresh: dict[Table, list[tuple[Any, ...]]] = defaultdict(list)

    def of_senses(
        self, name: str, measure: Measure, rows: Sequence[int], columns: Sequence[int]
    ) -> Matrix:
        synsets, row_places = np.unique(np.asarray(rows, np.int32), return_inverse=True)
        others, column_places = np.unique(np.asarray(columns, np.int32), return_inverse=True)
        scores = np.full((len(synsets), len(others)), np.nan, np.float32)
        of_synset = dict(zip(synsets.tolist(), scores, strict=True))
        for synset, packed, packed_scores in self._read(
            _OF_SENSES, list(of_synset), self._inventory, name, VERSION
        ):
            known = unpack_numbers(packed, np.int32)  # in order
            there = known.searchsorted(others).clip(max=len(known) - 1)
            found = unpack_numbers(packed_scores, np.float32)[there]
            np.copyto(of_synset[synset], found, where=known[there] == others)
        if (wanted := np.isnan(scores).any(axis=0)).any():
            computed = measure(list(of_synset), others[wanted].tolist())
            for (synset, row), computed_row in zip(of_synset.items(), computed, strict=True):
                missing = np.isnan(row)
                row[wanted] = computed_row
                if missing.any():
                    fresh = name, VERSION, synset, others[missing], row[missing]
                    self._fresh[similarity_rows].append(fresh)
        return scores[np.ix_(row_places, column_places)]

    def of_words(
        self, name: str, measure: WordMeasure, rows: Sequence[Word], columns: Sequence[Word]
    ) -> Matrix:
        """A row is found again only with the same columns, such as the words of one entry."""
        key = hashlib.blake2b(
            f"{name} {VERSION} {_names(columns)}".encode(), digest_size=16
        ).digest()
        known: dict[str, Matrix] = {}
        for words, packed in self._read(_OF_WORDS, key, self._inventory):
            scores = np.frombuffer(packed, "<f4").reshape(-1, len(columns))
            known.update(zip(words.split(" "), scores, strict=True))
        names = _names(rows).split(" ")
        if missing := [row for row, label in zip(rows, names, strict=True) if label not in known]:
            scores, words = measure(missing, columns).astype("<f4"), _names(missing)
            known.update(zip(words.split(" "), scores, strict=True))
            self._fresh[word_similarities].append((name, key, words, scores.tobytes()))
        return np.array([known[label] for label in names])

    def save(self) -> None:
        if self._fresh and self._connection.scalar(text(_SIZE)) < MAX_BYTES:
            for table, rows in self._fresh.items():
                copy_rows(self._connection, table, ((self._inventory, *row) for row in rows))
        self._fresh.clear()

    def _read(self, query: str, *parameters: Any) -> list[Any]:
        return binary_rows(self._connection, query, *parameters)


def _names(words: Sequence[Word]) -> str:
    return " ".join(map("%".join, words))


def cache_contents(connection: Connection) -> list[dict[str, Any]]:
    return [dict(row) for row in connection.execute(text(_CONTENTS)).mappings()]


def clear_cache(connection: Connection) -> None:
    """Gives up rather than wait behind a backup, since every worker would queue up behind it."""
    connection.execute(text("set local lock_timeout = '5s'"))
    connection.execute(text("truncate similarity_rows, word_similarities"))

"""The cache of sense-pair similarities."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, Engine, func, select, text

from wsdbatch.similarity.measures import VERSION, Matrix, Measure
from wsdbatch.store.bulk import copy_rows, unpack_numbers
from wsdbatch.store.tables import similarity_rows

MAX_BYTES = 2**30  # past this size the cache is still read, but no longer grows
_columns = similarity_rows.c


class CachedMeasure:
    """A measure that reads what any worker has computed, and appends the rest.

    Only gloss overlaps are cached. They are float32 on both paths, so the cache flips no tie.
    """

    def __init__(self, engine: Engine, name: str, measure: Measure) -> None:
        self._engine = engine
        self._name = name
        self._measure = measure

    def __call__(self, rows: Sequence[int], columns: Sequence[int]) -> Matrix:
        synsets, row_places = np.unique(np.asarray(rows, np.int32), return_inverse=True)
        others, column_places = np.unique(np.asarray(columns, np.int32), return_inverse=True)
        scores = np.full((len(synsets), len(others)), np.nan, np.float32)
        of_synset = dict(zip(synsets.tolist(), scores, strict=True))
        query = select(
            _columns.synset, func.array_send(_columns.others), func.array_send(_columns.scores)
        ).where(
            _columns.synset.in_(of_synset),
            _columns.measure == self._name,
            _columns.version == VERSION,
        )
        # No lock is held while computing, where a slow worker would hold up `clear_cache`.
        with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            for synset, packed_others, packed_scores in connection.execute(query):
                known = unpack_numbers(packed_others, np.int32)
                _, here, there = np.intersect1d(others, known, True, return_indices=True)
                of_synset[synset][here] = unpack_numbers(packed_scores, np.float32)[there]
            fresh = []
            for synset, row in of_synset.items():
                if (missing := np.isnan(row)).any():
                    row[missing] = self._measure([synset], others[missing].tolist())[0]
                    fresh.append((self._name, VERSION, synset, others[missing], row[missing]))
            if fresh and _size(connection) < MAX_BYTES:
                copy_rows(connection, similarity_rows, fresh)
        return scores[np.ix_(row_places, column_places)]


def cache_contents(connection: Connection) -> list[dict[str, Any]]:
    query = select(
        _columns.measure,
        func.count(_columns.synset.distinct()).label("synsets"),
        func.sum(func.cardinality(_columns.others)).label("pairs"),
    ).group_by(_columns.measure)
    return [dict(row) for row in connection.execute(query.order_by(_columns.measure)).mappings()]


def clear_cache(connection: Connection) -> None:
    """Gives up rather than wait behind a backup, since every worker would queue up behind it."""
    connection.execute(text("set local lock_timeout = '5s'"))
    connection.execute(text("truncate similarity_rows"))


def _size(connection: Connection) -> int:
    return int(connection.scalar(text("select pg_total_relation_size('similarity_rows')")))

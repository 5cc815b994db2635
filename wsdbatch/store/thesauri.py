"""Thesauri in the database."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from sqlalchemy import Connection, Engine, func, select

from wsdbatch.common.checksums import sign
from wsdbatch.inventories.words import UNKNOWN_POS, Word
from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows, unpack_numbers
from wsdbatch.store.tables import thesaurus_rows
from wsdbatch.thesauri.thesaurus import Entry


def save_thesaurus(connection: Connection, thesaurus_id: int, entries: Iterable[Entry]) -> None:
    """`entries` has each word once."""
    checksums, sizes = [], []

    def rows() -> Iterator[tuple[Any, ...]]:
        for word, neighbours, weights in entries:
            narrow = None if weights is None else np.asarray(weights, "<f4")
            checksum = hashlib.sha256(" ".join([*word, *neighbours]).encode())
            checksum.update(b"" if narrow is None else narrow.tobytes())
            checksums.append(checksum.hexdigest())
            sizes.append(len(neighbours))
            yield thesaurus_id, *word, neighbours, narrow

    copy_rows(connection, thesaurus_rows, rows())
    details = {"words": len(sizes), "pairs": sum(sizes)}
    resources.complete(connection, thesaurus_id, sign(sorted(checksums)), details)


class StoredThesaurus:
    """Reads entries as they are asked for, and remembers the latest."""

    def __init__(self, engine: Engine, thesaurus_id: int) -> None:
        self._engine = engine
        self._id = thesaurus_id
        self._cached = lru_cache(maxsize=4096)(self._read)

    def entry(self, word: Word) -> Entry | None:
        return self._cached(word)

    def _read(self, word: Word) -> Entry | None:
        columns = thesaurus_rows.c
        query = (
            select(columns.neighbours, func.array_send(columns.weights))
            .where(columns.thesaurus_id == self._id, columns.lemma == word.lemma)
            .where(columns.pos.in_([word.pos, UNKNOWN_POS]))
            .order_by(columns.pos.desc())
        )
        with self._engine.connect() as connection:
            if (row := connection.execute(query).first()) is None:
                return None
        neighbours, weights = row
        return Entry(word, neighbours, weights and unpack_numbers(weights, np.float32).tolist())

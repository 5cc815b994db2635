"""Every vector that an encoder has given, shared by all workers and runs."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import Engine

from wsdbatch.encoders.spans import VERSION, Span, Vectors
from wsdbatch.store.bulk import binary_rows
from wsdbatch.store.encoders import encoder_folder

SPANS_AT_ONCE = 4000  # so that a slow model loses little to an interruption

_WANTED = "from encodings where encoder_id = %s and key = any(%b)"
# Sorted, so that two workers cannot deadlock.
_ADD = """
    insert into encodings select %s, * from unnest(%b::bytea[], %b::bytea[]) order by 2
    on conflict do nothing
"""


class StoredEncoder:
    """Encodes only what no worker has yet.

    A vector's last digits depend on its batch, so the first one stored is the one that all use.
    """

    def __init__(self, engine: Engine, encoder_id: int, checksum: str, dtype: str) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._id, self._checksum, self._dtype = encoder_id, checksum, dtype

    def __call__(self, spans: Sequence[Span]) -> Vectors:
        keys = list(map(self._key, spans))
        found = dict(self._select("key, vector", keys))
        missing = {key: span for key, span in zip(keys, spans, strict=True) if key not in found}
        if missing:
            self._add(missing)
            found.update(self._select("key, vector", list(missing)))
        packed = np.frombuffer(b"".join(found[key] for key in keys), "<f2")
        return packed.reshape(len(keys), -1).astype(np.float32)

    def prepare(self, spans: Sequence[Span]) -> None:
        """Store the vectors without fetching any."""
        missing = {self._key(span): span for span in spans}
        for (key,) in self._select("key", list(missing)):
            del missing[key]
        self._add(missing)

    def _key(self, span: Span) -> bytes:
        named = f"{VERSION} {self._dtype} {span.start} {span.stop} {span.text}"
        return hashlib.blake2b(named.encode(), digest_size=16).digest()

    def _select(self, columns: str, keys: list[bytes]) -> list[Any]:
        with self._engine.connect() as connection:
            return binary_rows(connection, f"select {columns} {_WANTED}", self._id, keys)

    def _add(self, missing: dict[bytes, Span]) -> None:
        keys = sorted(missing, key=lambda key: (len(missing[key].text), missing[key]))
        for at in range(0, len(keys), SPANS_AT_ONCE):
            from wsdbatch.encoders.network import load_network  # takes seconds to import

            own = keys[at : at + SPANS_AT_ONCE]
            folder = encoder_folder(self._engine, self._id, self._checksum)
            vectors = load_network(folder, self._dtype)([missing[key] for key in own])
            packed = [vector.tobytes() for vector in vectors.astype("<f2")]
            with self._engine.connect() as connection:
                connection.exec_driver_sql(_ADD, (self._id, own, packed))

"""Encoders in the database, with every vector that they have given, for all workers and runs."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from sqlalchemy import Connection

from wsdbatch.common import settings
from wsdbatch.encoders.spans import VERSION, Span, Vectors
from wsdbatch.store import resources
from wsdbatch.store.bulk import binary_rows
from wsdbatch.store.files import fetch_files, save_files

SPANS_AT_ONCE = 1000  # so that a slow model loses little to an interruption

_WANTED = "from encodings where encoder_id = %s and key = any(%b)"
# Sorted, so that two workers cannot deadlock.
_ADD = """
    insert into encodings (encoder_id, artifact_id, key, vector)
    select %s, %s, * from unnest(%b::bytea[], %b::bytea[]) order by 3
    on conflict do nothing
"""


def save_encoder(connection: Connection, name: str, files: Sequence[Path], checksum: str) -> int:
    encoder_id = resources.create(connection, "model", name)
    save_files(connection, encoder_id, files)
    megabytes = round(sum(file.stat().st_size for file in files) / 1e6)
    resources.complete(connection, encoder_id, checksum, {"megabytes": megabytes})
    return encoder_id


def encoder_folder(connection: Connection, encoder_id: int, checksum: str) -> Path:
    return fetch_files(connection, encoder_id, settings.cache() / "encoders" / checksum)


class VectorOwner(Protocol):
    """Keeps account of the artifacts that vectors belong to, so that they can be removed."""

    def artifact_for_new_vectors(self) -> int: ...

    def note_use(self, artifact_ids: Iterable[int]) -> None: ...


@dataclass(frozen=True)
class StoredEncoder:
    """Encodes only what no worker has yet. Two that give the same vectors are equal.

    A vector's last digits depend on its batch, so the first one stored is the one that all use.
    """

    encoder_id: int
    checksum: str
    dtype: str
    connection: Connection = field(compare=False)  # which commits each statement
    owner: VectorOwner = field(compare=False)
    progress: Callable[[], None] = field(compare=False)

    def __call__(self, spans: Sequence[Span]) -> Vectors:
        keys = list(map(self._key, spans))
        vectors = self._stored("vector", keys)
        missing = {key: span for key, span in zip(keys, spans, strict=True) if key not in vectors}
        if missing:
            self._encode(missing)
            vectors |= self._stored("vector", list(missing))
        packed = np.frombuffer(b"".join(vectors[key] for key in keys), "<f2")
        return packed.reshape(len(keys), -1).astype(np.float32)

    def prepare(self, spans: Sequence[Span]) -> None:
        wanted = {self._key(span): span for span in spans}
        stored = self._stored("true", list(wanted))
        self._encode({key: span for key, span in wanted.items() if key not in stored})

    def kept(self, names: Sequence[str], compute: Callable[[list[int]], Sequence[Any]]) -> Vectors:
        keys = [self._key(Span(name, -1, -1)) for name in names]
        vectors = self._stored("vector", keys)
        if missing := [at for at, key in enumerate(keys) if key not in vectors]:
            new_keys = [keys[at] for at in missing]
            self._add(new_keys, np.array(compute(missing), "<f4"))
            vectors |= self._stored("vector", new_keys)
        return np.array([np.frombuffer(vectors[key], "<f4") for key in keys])

    def _key(self, span: Span) -> bytes:
        named = f"{VERSION} {self.dtype} {span.start} {span.stop} {span.text}"
        return hashlib.blake2b(named.encode(), digest_size=16).digest()

    def _stored(self, column: str, keys: list[bytes]) -> dict[bytes, Any]:
        query = f"select key, {column}, artifact_id {_WANTED}"
        rows = binary_rows(self.connection, query, self.encoder_id, keys)
        self.owner.note_use({artifact_id for _, _, artifact_id in rows})
        return {key: value for key, value, _ in rows}

    def _encode(self, spans: dict[bytes, Span]) -> None:
        # Texts of one length share a batch, and the spans of one text share a pass.
        keys = sorted(spans, key=lambda key: (len(spans[key].text), spans[key]))
        for start in range(0, len(keys), SPANS_AT_ONCE):
            from wsdbatch.encoders.network import load_network  # takes seconds to import

            batch = keys[start : start + SPANS_AT_ONCE]
            folder = encoder_folder(self.connection, self.encoder_id, self.checksum)
            vectors = load_network(folder, self.dtype)([spans[key] for key in batch])
            self._add(batch, vectors.astype("<f2"))

    def _add(self, keys: list[bytes], vectors: Iterable[Any]) -> None:
        owners = self.encoder_id, self.owner.artifact_for_new_vectors()
        self.connection.exec_driver_sql(_ADD, (*owners, keys, [one.tobytes() for one in vectors]))
        self.progress()

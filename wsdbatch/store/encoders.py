"""Encoders in the database: their files, for workers, and every vector that they have given."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import Connection, Engine, select

from wsdbatch import settings
from wsdbatch.encoders.spans import VERSION, Span, Vectors
from wsdbatch.files import folder_written_whole
from wsdbatch.signatures import files_checksum
from wsdbatch.store import resources
from wsdbatch.store.bulk import binary_rows, copy_rows
from wsdbatch.store.tables import encoder_files

PART = 2**24  # bytes
SPANS_AT_ONCE = 4000  # so that a slow model loses little to an interruption

_WANTED = "from encodings where encoder_id = %s and key = any(%b)"
# Sorted, so that two workers cannot deadlock.
_ADD = """
    insert into encodings select %s, * from unnest(%b::bytea[], %b::bytea[]) order by 2
    on conflict do nothing
"""


def save_encoder(connection: Connection, name: str, files: Sequence[Path]) -> int:
    encoder_id = resources.create(connection, "model", name)

    def rows() -> Iterator[tuple[Any, ...]]:
        for file in files:
            with file.open("rb") as stream:
                parts = iter(lambda: stream.read(PART), b"")
                yield from ((encoder_id, file.name, *part) for part in enumerate(parts))

    copy_rows(connection, encoder_files, rows())
    megabytes = round(sum(file.stat().st_size for file in files) / 1e6)
    resources.complete(connection, encoder_id, files_checksum(files), {"megabytes": megabytes})
    return encoder_id


class StoredEncoder:
    """Encodes only what no worker has yet.

    A vector's last digits depend on its batch, so the first one stored is the one that all use.
    """

    def __init__(self, engine: Engine, encoder_id: int, checksum: str, numbers: str) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._id, self._checksum, self._numbers = encoder_id, checksum, numbers

    def __call__(self, spans: Sequence[Span]) -> Vectors:
        keys = list(map(self._key, spans))
        found = dict(self._select("key, vector", keys))
        if missing := {
            key: span for key, span in zip(keys, spans, strict=True) if key not in found
        }:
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
        named = f"{VERSION} {self._numbers} {span.start} {span.stop} {span.text}"
        return hashlib.blake2b(named.encode(), digest_size=16).digest()

    def _select(self, columns: str, keys: list[bytes]) -> list[Any]:
        with self._engine.connect() as connection:
            return binary_rows(connection, f"select {columns} {_WANTED}", self._id, keys)

    def _add(self, missing: dict[bytes, Span]) -> None:
        keys = sorted(missing, key=lambda key: (len(missing[key].text), missing[key]))
        for at in range(0, len(keys), SPANS_AT_ONCE):
            from wsdbatch.encoders.network import load_network  # takes seconds to import

            own = keys[at : at + SPANS_AT_ONCE]
            vectors = load_network(self._folder(), self._numbers)([missing[key] for key in own])
            packed = [vector.tobytes() for vector in vectors.astype("<f2")]
            with self._engine.connect() as connection:
                connection.exec_driver_sql(_ADD, (self._id, own, packed))

    def _folder(self) -> Path:
        """The encoder's files, which are fetched only if this machine's cache lacks them."""
        folder = settings.cache() / "encoders" / self._checksum
        if not folder.exists():
            columns = encoder_files.c
            parts = select(columns.name, columns.part).where(columns.encoder_id == self._id)
            query = (
                "select content from encoder_files where (encoder_id, name, part) = (%s, %s, %s)"
            )
            with folder_written_whole(folder) as scratch, self._engine.connect() as connection:
                for name, part in sorted(connection.execute(parts)):
                    with (scratch / Path(name).name).open("ab") as stream:
                        stream.write(binary_rows(connection, query, self._id, name, part)[0][0])
        return folder

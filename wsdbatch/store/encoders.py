"""Encoders' files in the database, by which they reach the workers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, select

from wsdbatch.common import settings
from wsdbatch.common.checksums import files_checksum
from wsdbatch.files.writing import folder_written_whole
from wsdbatch.store import resources
from wsdbatch.store.bulk import binary_rows, copy_rows
from wsdbatch.store.tables import encoder_files

PART = 2**24  # bytes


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


def encoder_folder(engine: Engine, encoder_id: int, checksum: str) -> Path:
    """The files are fetched only if this machine's cache lacks them."""
    folder = settings.cache() / "encoders" / checksum
    if not folder.exists():
        parts = select(encoder_files.c.name, encoder_files.c.part).filter_by(encoder_id=encoder_id)
        query = "select content from encoder_files where (encoder_id, name, part) = (%s, %s, %s)"
        with folder_written_whole(folder) as scratch, engine.connect() as connection:
            for name, part in sorted(connection.execute(parts)):
                ((content,),) = binary_rows(connection, query, encoder_id, name, part)
                with (scratch / Path(name).name).open("ab") as stream:
                    stream.write(content)
    return folder

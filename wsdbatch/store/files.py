"""The files of inventories and encoders in the database, by which they reach the workers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from wsdbatch.files.writing import folder_written_whole
from wsdbatch.store.bulk import binary_rows, copy_rows
from wsdbatch.store.tables import resource_files

PART_SIZE = 2**24  # bytes


def save_files(connection: Connection, resource_id: int, files: Sequence[Path]) -> None:
    def rows() -> Iterator[tuple[Any, ...]]:
        for file in files:
            with file.open("rb") as stream:
                parts = iter(lambda: stream.read(PART_SIZE), b"")
                yield from ((resource_id, file.name, *part) for part in enumerate(parts))

    copy_rows(connection, resource_files, rows())


def fetch_files(connection: Connection, resource_id: int, folder: Path) -> Path:
    """Fill a folder of this machine's cache, unless it is there already."""
    if not folder.exists():
        parts = select(*resource_files.c["name", "part"]).filter_by(resource_id=resource_id)
        query = "select content from resource_files where (resource_id, name, part) = (%s, %s, %s)"
        with folder_written_whole(folder) as scratch:
            for name, part in sorted(connection.execute(parts)):
                ((content,),) = binary_rows(connection, query, resource_id, name, part)
                with (scratch / Path(name).name).open("ab") as stream:
                    stream.write(content)
    return folder

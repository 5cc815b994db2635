"""What the stages of a build hand on to each other. Each part is deleted once it is used."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, Engine, delete, insert

from wsdbatch.store.bulk import binary_rows
from wsdbatch.store.tables import build_parts


class Parts(NamedTuple):
    """The numbered parts of one name in one job."""

    job_id: int
    name: str

    def put(self, connection: Connection, number: int, content: bytes) -> None:
        connection.execute(
            insert(build_parts).values(**self._asdict(), number=number, content=content)
        )

    def get(self, engine: Engine, number: int) -> bytes:
        with engine.connect() as connection:
            query = "select content from build_parts where (job_id, name, number) = (%s, %s, %s)"
            ((content,),) = binary_rows(connection, query, *self, number)
        return bytes(content)

    def each(self, engine: Engine, count: int) -> Iterator[bytes]:
        """One at a time, so that memory does not follow the size of the corpus."""
        return (self.get(engine, number) for number in range(count))

    def drop(self, connection: Connection, number: int | None = None) -> None:
        wanted = self._asdict() | ({} if number is None else {"number": number})
        connection.execute(delete(build_parts).filter_by(**wanted))

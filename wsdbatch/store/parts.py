"""What the stages of a build hand on to each other. Each part is deleted once it is used."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Engine, delete, insert, select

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
            query = select(build_parts.c.content).where(*self._these(number))
            content: bytes = connection.execute(query).scalar_one()
        return content

    def each(self, engine: Engine, count: int) -> Iterator[bytes]:
        """One at a time, so that memory does not follow the size of the corpus."""
        return (self.get(engine, number) for number in range(count))

    def drop(self, connection: Connection, number: int | None = None) -> None:
        connection.execute(delete(build_parts).where(*self._these(number)))

    def _these(self, number: int | None) -> list[ColumnElement[bool]]:
        wanted = self._asdict() | ({} if number is None else {"number": number})
        return [build_parts.c[column] == value for column, value in wanted.items()]

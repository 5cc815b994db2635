"""Running a query, with its rows held in a list or streamed in flat memory."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

import psycopg
from sqlalchemy import Connection, Engine, text

from wsdbatch.errors import UsageError, WsdError

ROWS_AT_ONCE = 2000
# A cursor is otherwise planned for its first rows to come soon, and the rest may take far longer.
_PLAN_FOR_ALL_ROWS = "set local cursor_tuple_fraction = 1"
_NOT_A_QUERY = (
    psycopg.ProgrammingError,
    psycopg.NotSupportedError,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.ActiveSqlTransaction,
)


class Rows(NamedTuple):
    columns: Sequence[str]
    values: Sequence[Any]  # each a sequence, in the order of the columns

    def dicts(self) -> list[dict[str, Any]]:
        return RowStream(*self).dicts()


class RowStream(NamedTuple):
    """Rows that can be read once, and only while their connection is open."""

    columns: Sequence[str]
    values: Iterable[Any]

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]


def query(connection: Connection, sql: str, **parameters: Any) -> Rows:
    result = connection.execute(text(sql), parameters)
    return Rows(list(result.keys()), result.all())


def stream(connection: Connection, sql: str, **parameters: Any) -> RowStream:
    connection.execute(text(_PLAN_FOR_ALL_ROWS))
    result = connection.execute(text(sql).execution_options(yield_per=ROWS_AT_ONCE), parameters)
    return RowStream(list(result.keys()), result)


@contextmanager
def read_only_query(engine: Engine, sql: str) -> Iterator[RowStream]:
    """Run a user's query as a cursor, which admits one query and no other statement."""
    with engine.connect() as connection:
        connection.execute(text("set transaction read only"))
        connection.execute(text(_PLAN_FOR_ALL_ROWS))
        driver: Any = connection.connection.driver_connection
        try:
            with driver.cursor("user_query") as cursor:
                cursor.itersize = ROWS_AT_ONCE
                cursor.execute(sql)
                first_rows = cursor.fetchmany(ROWS_AT_ONCE)  # most errors come before any is shown
                columns = [column.name for column in cursor.description or []]
                yield RowStream(columns, chain(first_rows, cursor))
        except _NOT_A_QUERY as error:
            problem = error.diag.message_primary
            raise UsageError(f"{problem} (`sql` runs one query, and only reads)") from None
        except psycopg.DatabaseError as error:
            raise WsdError(error.diag.message_primary or str(error)) from None

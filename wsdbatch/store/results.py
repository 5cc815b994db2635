"""Reading results, through the same views that users query."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import psycopg
from sqlalchemy import Connection, Engine, select, text

from wsdbatch.errors import UsageError, WsdError
from wsdbatch.store.tables import runs


class Rows(NamedTuple):
    columns: Sequence[str]
    values: Sequence[Sequence[Any]]

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]


# Each breakdown's view, and the order of its rows.
BREAKDOWNS = {
    "run": ("run_scores", "run_id"),
    "pos": ("pos_scores", "run_id, strpos('nvar', pos)"),
    "word": ("word_scores", "run_id, lemma, pos"),
    "instance": ("instance_results", "run_id, instance"),
    "grain": ("grain_scores", "run_id, strpos('fine coarse mixed', grain)"),
}
_NOT_A_QUERY = (
    psycopg.ProgrammingError,
    psycopg.NotSupportedError,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.ActiveSqlTransaction,
)


def query(connection: Connection, sql: str, **parameters: Any) -> Rows:
    result = connection.execute(text(sql), parameters)
    return Rows(list(result.keys()), result.all())


def job_results(connection: Connection, job_ids: Sequence[int], by: str = "run") -> Rows:
    view, order = BREAKDOWNS[by]
    run_ids = connection.scalars(select(runs.c.id).where(runs.c.job_id.in_(job_ids)))
    sql = f"select * from {view} where run_id = any(:runs) order by {order}"
    return query(connection, sql, runs=list(run_ids))


def read_only_query(engine: Engine, sql: str) -> Rows:
    """Run a user's query as a cursor, which admits one query and no other statement."""
    with engine.connect() as connection:
        connection.execute(text("set transaction read only"))
        driver: Any = connection.connection.driver_connection
        try:
            with driver.cursor("user_query") as cursor:
                cursor.execute(sql)
                return Rows([column.name for column in cursor.description or []], cursor.fetchall())
        except _NOT_A_QUERY as error:
            problem = error.diag.message_primary
            raise UsageError(f"{problem} (`sql` runs one query, and only reads)") from None
        except psycopg.DatabaseError as error:
            raise WsdError(error.diag.message_primary or str(error)) from None

"""Reading results, through the same views that users query."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import psycopg
from sqlalchemy import Connection, Engine, select, text

from wsdbatch.errors import UnknownNameError, UsageError, WsdError
from wsdbatch.store.tables import jobs, runs


class Rows(NamedTuple):
    columns: Sequence[str]
    values: Sequence[Any]  # each a sequence, in the order of the columns

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]


class Breakdown(NamedTuple):
    view: str
    order: str
    column: str | None = None  # of `instance_results`, where a macro average makes sense


BREAKDOWNS = {
    "run": Breakdown("run_scores", "run_id", "run_id"),
    "pos": Breakdown("pos_scores", "strpos('nvar', pos)", "pos"),
    "word": Breakdown("word_scores", "lemma, pos"),
    "instance": Breakdown("instance_results", "document, char_start, instance"),
    "grain": Breakdown("grain_scores", "strpos('fine coarse mixed', grain)"),
    "polysemy": Breakdown("polysemy_scores", "polysemy", "polysemy"),
    "source": Breakdown("source_scores", "source", "source"),
    "first": Breakdown("first_sense_scores", "gold_is_first", "gold_is_first"),
    "seen": Breakdown("seen_scores", "gold_was_seen", "gold_was_seen"),
}
_MACRO = """
    select {groups}, (select method from runs where id = run_id), count(*) as words,
        avg(precision) as precision, avg(recall) as recall, avg(f1) as f1
    from (
        select {groups}, sum(correct) / nullif(count(answer), 0) as precision,
            avg(correct) as recall, 2 * sum(correct) / (count(answer) + count(*)) as f1
        from instance_results where run_id = any(:runs) group by {groups}, lemma, pos
    ) as by_word
    group by {groups} order by run_id, {order}
"""
_NOT_A_QUERY = (
    psycopg.ProgrammingError,
    psycopg.NotSupportedError,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.ActiveSqlTransaction,
)


def query(connection: Connection, sql: str, **parameters: Any) -> Rows:
    result = connection.execute(text(sql), parameters)
    return Rows(list(result.keys()), result.all())


def job_results(
    connection: Connection, job_ids: Sequence[int], by: str = "run", average: str = "micro"
) -> Rows:
    """A micro average counts every instance alike, and a macro average every word."""
    if by not in BREAKDOWNS:
        raise UnknownNameError("breakdown", by, BREAKDOWNS)
    if average not in ("micro", "macro"):
        raise UnknownNameError("average", average, ["micro", "macro"])
    view, order, column = BREAKDOWNS[by]
    states = select(runs.c.id, jobs.c.state).join(jobs).where(jobs.c.id.in_(job_ids))
    found = connection.execute(states).all()
    sql = f"select * from {view} where run_id = any(:runs) order by run_id, {order}"
    if average == "macro":
        if column is None:
            raise UsageError(f"results by {by} have no macro average")
        if any(state != "done" for _, state in found):
            raise WsdError("only a job that is done has macro averages")
        sql = _MACRO.format(groups=", ".join(dict.fromkeys(["run_id", column])), order=order)
    return query(connection, sql, runs=[run_id for run_id, _ in found])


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

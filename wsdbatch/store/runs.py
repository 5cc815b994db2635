"""Runs in the database: finding them, their state, and reusing their answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Table,
    func,
    literal,
    literal_column,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from wsdbatch.errors import UnknownNameError, WsdError
from wsdbatch.store.tables import answers, candidate_lists, jobs, passage_answers, runs

NO_CODE = ""  # what a job needs whose answers came from a file
# SQL over `runs` and `jobs`. A run is done when all of its own chunks are, whatever the others do.
RUN_STATE = """(
    select case
        when count(*) = 0 then 'done'
        when jobs.state <> 'cancelled' and bool_and(chunks.state = 'failed') then 'failed'
        else jobs.state
    end
    from chunks
    where chunks.job_id = jobs.id and chunks.state <> 'done' and runs.id = any(chunks.run_ids)
)"""


def _with_states() -> Select[*tuple[Any, ...]]:
    state: Any = literal_column(RUN_STATE)
    return select(runs, state.label("state")).select_from(runs.join(jobs)).order_by(runs.c.id)


def runs_where(connection: Connection, condition: ColumnElement[bool]) -> Sequence[Any]:
    """Rows of `runs`, each with its `state`."""
    return connection.execute(_with_states().where(condition)).all()


def runs_of_jobs(connection: Connection, job_ids: Sequence[int]) -> Sequence[Any]:
    return runs_where(connection, runs.c.job_id.in_(job_ids))


def find_run(connection: Connection, run_id: int) -> Any:
    """A row of `runs`, with its `state`."""
    known = connection.scalars(select(runs.c.id).order_by(runs.c.id)).all()
    if run_id not in known:
        raise UnknownNameError("run", run_id, known[-20:])
    return connection.execute(_with_states().where(runs.c.id == run_id)).one()


def not_done(run: Any) -> str:
    return f"run {run.id} is {run.state}, not done; see `wsdbatch status {run.job_id}`"


def finished_run(connection: Connection, run_id: int) -> Any:
    """Part of a run's answers must not pass for all of them."""
    run = find_run(connection, run_id)
    if run.state != "done":
        raise WsdError(not_done(run))
    return run


def reuse_answers(connection: Connection, job_id: int) -> list[int]:
    """Give each run of a job the answers of a finished run of the same signature, if there is one.

    Gives the ids of the runs that now need no work.
    """
    from wsdbatch.store import artifacts  # slow to import, and `results` needs none

    signatures = select(runs.c.signature).filter_by(job_id=job_id).correlate(None)
    earlier = _with_states().where(runs.c.signature.in_(signatures), runs.c.job_id != job_id)
    # Running a colleague's experiment again must be a test of it, and no copy.
    earlier = earlier.where(jobs.c.needs != NO_CODE)
    # Locked, so that none is removed while it is copied.
    earlier = earlier.with_for_update(key_share=True, read=True, of=jobs)
    twins = {run.signature: run for run in connection.execute(earlier) if run.state == "done"}
    reusing = [run for run in runs_of_jobs(connection, [job_id]) if run.signature in twins]
    for run in reusing:
        twin = twins[run.signature]
        for table in answers, passage_answers:
            _copy_rows(connection, table, twin.id, run.id)
        if twin.dataset_id != run.dataset_id:  # the same data under two names
            _copy_rows(connection, candidate_lists, twin.dataset_id, run.dataset_id)
        artifacts.link(connection, artifacts.used_by(connection, twin.id), [run.id])
        # The twin's parameters have the values that its workers settled, but its own runs' ids.
        params = twin.params | {name: run.params[name] for name in signatures_read(run.signed)}
        this_run = update(runs).filter_by(id=run.id)
        connection.execute(this_run.values(reused=True, params=params))
    return [run.id for run in reusing]


def signatures_read(signed: Mapping[str, Any]) -> dict[str, list[str]]:
    """Those of the runs whose answers a run reads, by parameter."""
    return {k: value for k, value in signed.get("params", {}).items() if isinstance(value, list)}


def job_with_only(
    connection: Connection, dataset_id: int, signature: str, states: Sequence[str]
) -> int | None:
    """The last job in one of these states that has such a run and no other."""
    is_alike = (runs.c.signature == signature) & (runs.c.dataset_id == dataset_id)
    alike = select(runs.c.job_id).join(jobs).where(jobs.c.state.in_(states)).group_by(runs.c.job_id)
    job_ids = connection.scalars(alike.having(func.count() == 1, func.bool_and(is_alike)))
    return max(job_ids, default=None)


def settle(connection: Connection, run_id: int, parameter: str, value: str) -> None:
    """Change a parameter that still has the value which it was submitted with."""
    is_open = runs.c.params[parameter] == runs.c.signed["params"][parameter]
    this_run = update(runs).where(runs.c.id == run_id, is_open)
    connection.execute(this_run.values(params=runs.c.params.concat({parameter: value})))


def _copy_rows(connection: Connection, table: Table, old_owner: int, new_owner: int) -> None:
    """The table's first column names the owner of each row."""
    owner, *other_columns = table.c
    copies = select(literal(new_owner), *other_columns).where(owner == old_owner)
    in_order = copies.order_by(other_columns[0])  # so that no deadlock with a worker is possible
    connection.execute(insert(table).from_select(list(table.c), in_order).on_conflict_do_nothing())

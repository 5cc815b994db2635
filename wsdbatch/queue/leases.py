"""Leasing chunks, on the database's clock.

A lease comes with a token, and results commit only while the token is current. A worker that was
thought dead and wakes up can therefore neither double nor overwrite anything.

Locks are always taken on the job before its chunks. Workers take a shared one; whatever steers a
job takes an exclusive one.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection, Engine, insert, text

from wsdbatch.common import settings
from wsdbatch.store.tables import chunks

MAX_ATTEMPTS = 4
MAX_ISOLATED = 500  # failures in a job; past this the fault is general, and chunks fail whole

Commit = Callable[[Connection], None]
"""Writes a chunk's results, in the transaction that marks it done."""


class Lease(NamedTuple):
    job_id: int
    stage: int
    start: int
    stop: int
    token: UUID
    attempts: int
    error: str | None  # of the attempt before
    abandoned: bool  # whether that attempt's worker was lost
    task: str
    spec: dict[str, Any]
    needs: str

    @property
    def span(self) -> range:
        return range(self.start, self.stop)


class LeaseLostError(Exception):
    """The chunk has been cancelled, or given to another worker."""


_FREE = "(chunks.state = 'queued' or chunks.state = 'running' and lease_until < now())"
_JOBS_WITH_WORK = f"""
    select id, needs from jobs
    where state in ('queued', 'running') and needs = any(:offers)
        and exists (select from chunks where job_id = jobs.id and stage = jobs.stage and {_FREE})
    order by served_at nulls first, id
"""
_CLAIM = f"""
    with free as (
        select job_id, chunks.stage, start, chunks.state = 'running' as abandoned
        from chunks join jobs on jobs.id = job_id and jobs.stage = chunks.stage
        where job_id = :job_id and jobs.state in ('queued', 'running') and {_FREE}
        order by start limit 1
        for update of chunks skip locked
    )
    update chunks
    set state = 'running', attempts = attempts + 1, token = gen_random_uuid(), holder = :holder,
        lease_until = now() + make_interval(secs => :seconds)
    from free join stages on stages.job_id = free.job_id and stages.number = free.stage
    where (chunks.job_id, chunks.stage, chunks.start) = (free.job_id, free.stage, free.start)
    returning chunks.job_id, chunks.stage, chunks.start, stop, token, attempts, error, abandoned,
        task, spec
"""
_HELD = "job_id = :job_id and stage = :stage and start = :start and token = :token"
_STAGE_GOES_ON = """
    select true from chunks
    where job_id = :job_id and stage = :stage and state <> 'done' and state <> 'failed'
    order by start desc limit 1
"""
# The first stage that has chunks still to do, or whose failures keep the later ones from starting.
_NEXT_STAGE = """
    select stage, count(*) filter (where state <> 'failed')
    from chunks join stages using (job_id)
    where job_id = :job_id and number = stage
        and state <> 'done' and (state <> 'failed' or essential)
    group by stage order by stage limit 1
"""
_FAILURES = "select count(*) from chunks where job_id = :job_id and state = 'failed'"
_WRITER = "wsdbatch lease "  # and the token: the name of a session that is writing results


def waiting_for(connection: Connection, offers: Sequence[str]) -> dict[int, str]:
    """The jobs that have a free chunk, the longest unserved first, with the code that they need."""
    return dict(connection.execute(text(_JOBS_WITH_WORK), {"offers": list(offers)}).all())


def claim(engine: Engine, offers: Sequence[str], holder: str = "") -> Lease | None:
    """Lease a free chunk. Jobs take turns, so a small one never waits for a large one to end."""
    with engine.connect() as connection:
        waiting = waiting_for(connection, offers)
    for job_id, needs in waiting.items():
        with _entered(engine, job_id) as connection:
            values = {"job_id": job_id, "holder": holder, "seconds": settings.lease_seconds()}
            if row := connection.execute(text(_CLAIM), values).first():
                serve = "update jobs set state = 'running', served_at = now() where id = :job_id"
                connection.execute(text(serve), values)
                return Lease._make([*row, needs])
    return None


def renew(engine: Engine, lease: Lease) -> bool:
    """False if the lease is no longer held."""
    sql = f"update chunks set lease_until = now() + make_interval(secs => :seconds) where {_HELD}"
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        values = lease._asdict() | {"seconds": settings.lease_seconds()}
        return bool(connection.execute(text(sql), values).rowcount)


def complete(engine: Engine, lease: Lease, commit: Commit) -> int:
    """Store the results if the lease is still held. Gives the number of chunks that this frees."""
    with suppress(LeaseLostError), _entered(engine, lease.job_id) as connection:
        sql = f"select set_config('application_name', :name, true) from chunks where {_HELD}"
        if connection.scalar(text(sql), lease._asdict() | {"name": f"{_WRITER}{lease.token}"}):
            # The chunk's row is locked only afterwards, so that the lease can be renewed meanwhile.
            commit(connection)
            _release(connection, lease, "state = 'done'")
            return _advance(connection, lease)
    return 0


def fail(engine: Engine, lease: Lease, error: str, pieces: Sequence[range] = ()) -> int:
    """Queue the chunk again: in pieces if it has failed before, which isolates what is to blame.

    What cannot be divided is given up after its last attempt.
    """
    with suppress(LeaseLostError), _entered(engine, lease.job_id) as connection:
        general = connection.scalar(text(_FAILURES), lease._asdict()) >= MAX_ISOLATED
        if lease.attempts > 1 and len(pieces) > 1 and not general:
            first, *others = pieces
            _release(
                connection, lease, f"state = 'queued', attempts = 1, stop = {first.stop}", error
            )
            same = {"job_id": lease.job_id, "stage": lease.stage, "attempts": 1}
            connection.execute(
                insert(chunks), [same | {"start": p.start, "stop": p.stop} for p in others]
            )
            return len(pieces)
        state = "failed" if lease.attempts >= (2 if general else MAX_ATTEMPTS) else "queued"
        _release(connection, lease, f"state = '{state}'", error)
        return _advance(connection, lease)
    return 0


def put_back(engine: Engine, lease: Lease, error: str) -> None:
    """Queue the chunk again after a fault that was not its own, and so costs it no attempt."""
    with suppress(LeaseLostError), _entered(engine, lease.job_id) as connection:
        _release(connection, lease, "state = 'queued', attempts = attempts - 1", error)


def expire(connection: Connection, holder: str, error: str) -> None:
    """End at once the lease of a process that is known to have died."""
    sql = """
        update chunks set lease_until = now(), error = :error
        where holder = :holder and state = 'running'
    """
    connection.execute(text(sql), {"holder": holder, "error": error})


def end_stale_writers(connection: Connection) -> None:
    """Cut off workers that froze or vanished while writing, whose locks would stop the others."""
    sql = """
        select pg_terminate_backend(pid) from pg_stat_activity
        where datname = current_database() and usename = current_user
            and starts_with(application_name, :writer) and not exists (
                select from chunks
                where state = 'running' and lease_until > now()
                    and application_name = :writer || token
            ) and xact_start < now() - make_interval(secs => :seconds)
    """
    connection.execute(text(sql), {"writer": _WRITER, "seconds": settings.lease_seconds()})


@contextmanager
def _entered(engine: Engine, job_id: int) -> Iterator[Connection]:
    """A transaction with the job's shared lock. The time limit frees it if this worker freezes."""
    sql = """
        select set_config('idle_in_transaction_session_timeout', :limit, true)
        from jobs where id = :job_id for key share
    """
    with engine.begin() as connection:
        connection.execute(text(sql), {"job_id": job_id, "limit": f"{settings.lease_seconds()}s"})
        yield connection


def _release(connection: Connection, lease: Lease, changes: str, error: str | None = None) -> None:
    sql = f"update chunks set token = null, error = :error, {changes} where {_HELD}"
    values = lease._asdict() | {"error": error and error.replace("\0", "")[:2000]}
    if not connection.execute(text(sql), values).rowcount:
        raise LeaseLostError


def _advance(connection: Connection, lease: Lease) -> int:
    """Move the job on if its stage has ended."""
    job = {"job_id": lease.job_id}
    # One worker at a time, so that the last to finish sees what the others have committed.
    connection.execute(text("select from jobs where id = :job_id for no key update"), job)
    if connection.scalar(text(_STAGE_GOES_ON), lease._asdict()):
        return 0
    stage, left = connection.execute(text(_NEXT_STAGE), job).first() or (None, 0)
    if not left:
        failures = connection.scalar(text(_FAILURES), job)
        sql = "update jobs set state = :state, finished_at = now() where id = :job_id"
        connection.execute(text(sql), job | {"state": "failed" if failures else "done"})
    elif stage != lease.stage:
        sql = "update jobs set stage = :stage where id = :job_id"
        connection.execute(text(sql), job | {"stage": stage})
        return int(left)
    return 0

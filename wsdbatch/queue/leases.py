"""Taking, keeping and losing the lease on a chunk, by the database's clock.

A lease comes with a token, and results commit only while the token is current. A worker that was
thought dead and wakes up can therefore neither double nor overwrite anything.

Locks are always taken on the job before its chunks. Workers take a shared one; whatever steers a
job takes an exclusive one.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from sqlalchemy import REAL, Connection, Engine, case, cast, func, literal, or_, text, update

from wsdbatch.common import settings
from wsdbatch.queue.chunks import Lease, LeaseLost
from wsdbatch.store.tables import chunks

MAX_ATTEMPTS = 4

_JOB_IS_ACTIVE = "jobs.state in ('queued', 'running') and coalesce(paused_until <= now(), true)"
_CHUNK_IS_FREE = "(chunks.state = 'queued' or chunks.state = 'running' and lease_until < now())"
_JOBS_WITH_WORK = f"""
    select id, needs from jobs
    where {_JOB_IS_ACTIVE} and needs = any(:offers) and exists (
        select from chunks where job_id = jobs.id and stage = jobs.stage and {_CHUNK_IS_FREE}
    )
    order by served_at nulls first, id
"""
_CLAIM = f"""
    with free as (
        select chunks.id, job_id, chunks.stage, chunks.state = 'running' as abandoned
        from chunks join jobs on jobs.id = job_id and jobs.stage = chunks.stage
        where job_id = :job_id and {_JOB_IS_ACTIVE} and {_CHUNK_IS_FREE}
        order by start limit 1
        for update of chunks skip locked
    )
    update chunks
    set state = 'running', attempts = attempts + 1, token = gen_random_uuid(), holder = :holder,
        lease_until = now() + make_interval(secs => :seconds)
    from free join stages on stages.job_id = free.job_id and stages.number = free.stage
    where chunks.id = free.id
    returning chunks.id, chunks.job_id, chunks.stage, start, stop, run_ids, token, attempts, error,
        abandoned, task, spec, on_failure
"""
_MARK_SERVED = "update jobs set state = 'running', served_at = now() where id = :job_id"
_WRITER = "wsdbatch lease "  # and the token: the name of a connection that is writing results


def waiting_jobs(connection: Connection, offers: Sequence[str]) -> dict[int, str]:
    """The jobs that have a free chunk, the longest unserved first, with the code that they need."""
    return dict(connection.execute(text(_JOBS_WITH_WORK), {"offers": list(offers)}).all())


def claim(engine: Engine, offers: Sequence[str], holder: str = "") -> Lease | None:
    """Lease a free chunk. Jobs take turns, so a small one never waits for a large one to end."""
    with engine.connect() as connection:
        waiting = waiting_jobs(connection, offers)
    for job_id, code_needed in waiting.items():
        with job_transaction(engine, job_id) as connection:
            values = {"job_id": job_id, "holder": holder, "seconds": settings.lease_seconds()}
            if row := connection.execute(text(_CLAIM), values).first():
                connection.execute(text(_MARK_SERVED), values)
                return Lease._make([*row, code_needed])
    return None


def renew(engine: Engine, lease: Lease, progress: float = 0) -> None:
    """Raises `LeaseLost` if it is too late."""
    until = func.now() + timedelta(seconds=settings.lease_seconds())
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        update_chunk(connection, lease, lease_until=until, progress=progress)


def update_chunk(connection: Connection, lease: Lease, **values: Any) -> None:
    """Raises `LeaseLost` unless the lease is still held."""
    held = update(chunks).where(chunks.c.id == lease.chunk_id, chunks.c.token == lease.token)
    if not connection.execute(held.values(values)).rowcount:
        raise LeaseLost


@contextmanager
def job_transaction(engine: Engine, job_id: int) -> Iterator[Connection]:
    """A transaction with the job's shared lock. The time limit frees it if this worker freezes."""
    sql = """
        select set_config('idle_in_transaction_session_timeout', :limit, true)
        from jobs where id = :job_id for key share
    """
    with engine.begin() as connection:
        connection.execute(text(sql), {"job_id": job_id, "limit": f"{settings.lease_seconds()}s"})
        yield connection


@contextmanager
def writing(engine: Engine, lease: Lease) -> Iterator[Connection]:
    """A transaction for a lease's results, which must end with `update_chunk`.

    The chunk's row is locked only by that last step, so the lease can be renewed meanwhile.
    """
    sql = """
        select set_config('application_name', :name, true)
        from chunks where id = :chunk_id and token = :token
    """
    values = {"name": f"{_WRITER}{lease.token}", "chunk_id": lease.chunk_id, "token": lease.token}
    with job_transaction(engine, lease.job_id) as connection:
        if not connection.scalar(text(sql), values):
            raise LeaseLost
        yield connection


def note_checkpoint(
    connection: Connection, lease: Lease, share_done: float, *, has_new_work: bool
) -> None:
    """Ends a transaction of `writing` that has saved part of a chunk's results.

    A chunk that gets further has its attempts back. One that saves the same again, and then
    crashes as before, must still run out of them.
    """
    share = cast(share_done, REAL)
    got_further = or_(literal(has_new_work), chunks.c.saved_progress < share)
    attempts = case((got_further, 1), else_=chunks.c.attempts)
    saved_progress = func.greatest(chunks.c.saved_progress, share)
    update_chunk(connection, lease, attempts=attempts, saved_progress=saved_progress)


def expire(connection: Connection, holder: str, error: str, *, for_good: bool) -> None:
    """End at once the lease of a process that is known to have died.

    `for_good` says that the chunk, as it is, is not worth another attempt.
    """
    held = update(chunks).where(chunks.c.holder == holder, chunks.c.state == "running")
    attempts = MAX_ATTEMPTS if for_good else chunks.c.attempts
    connection.execute(held.values(lease_until=func.now(), error=error, attempts=attempts))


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

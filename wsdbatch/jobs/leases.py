"""Leasing chunks, on the database's clock.

A lease comes with a token, and results commit only while the token is current. A worker that was
thought dead and wakes up can therefore neither double nor overwrite anything.

Locks are always taken on the job before its chunks. Workers take a shared one; whatever steers a
job takes an exclusive one.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection, Engine, text

from wsdbatch import settings

MAX_ATTEMPTS = 5

Commit = Callable[[Connection], None]
"""Writes a chunk's results, in the transaction that marks it done."""


class Lease(NamedTuple):
    job_id: int
    stage: int
    start: int
    stop: int
    token: UUID
    attempts: int
    task: str
    spec: dict[str, Any]

    @property
    def span(self) -> range:
        return range(self.start, self.stop)


_FREE = "(chunks.state = 'queued' or chunks.state = 'running' and lease_until < now())"
_JOBS_WITH_WORK = f"""
    select id from jobs
    where state in ('queued', 'running') and needs = any(:offers)
        and exists (select from chunks where job_id = jobs.id and stage = jobs.stage and {_FREE})
    order by served_at nulls first, id
"""
_CLAIM = f"""
    with free as (
        select job_id, chunks.stage, start
        from chunks join jobs on jobs.id = job_id and jobs.stage = chunks.stage
        where job_id = :job_id and jobs.state in ('queued', 'running') and {_FREE}
        order by start limit 1
        for update of chunks skip locked
    )
    update chunks
    set state = 'running', attempts = attempts + 1, token = gen_random_uuid(),
        lease_until = now() + make_interval(secs => :seconds)
    from free join stages on stages.job_id = free.job_id and stages.number = free.stage
    where (chunks.job_id, chunks.stage, chunks.start) = (free.job_id, free.stage, free.start)
    returning chunks.job_id, chunks.stage, chunks.start, stop, token, attempts, task, spec
"""
_HELD = "job_id = :job_id and stage = :stage and start = :start and token = :token"
_NEXT_STAGE = """
    select stage, count(*) filter (where state <> 'failed') from chunks
    where job_id = :job_id and state <> 'done'
    group by stage order by stage limit 1
"""


def has_work(connection: Connection, offers: Sequence[str]) -> bool:
    return connection.scalar(text(_JOBS_WITH_WORK), {"offers": list(offers)}) is not None


def claim(engine: Engine, offers: Sequence[str]) -> Lease | None:
    """Lease a free chunk. Jobs take turns, so a small one never waits for a large one to end."""
    with engine.connect() as connection:
        job_ids = connection.scalars(text(_JOBS_WITH_WORK), {"offers": list(offers)}).all()
    for job_id in job_ids:
        with engine.begin() as connection:
            _enter(connection, job_id)
            values = {"job_id": job_id, "seconds": settings.lease_seconds()}
            if row := connection.execute(text(_CLAIM), values).first():
                serve = "update jobs set state = 'running', served_at = now() where id = :job_id"
                connection.execute(text(serve), values)
                return Lease(*row)
    return None


def renew(engine: Engine, lease: Lease) -> None:
    sql = f"update chunks set lease_until = now() + make_interval(secs => :seconds) where {_HELD}"
    with engine.begin() as connection:
        connection.execute(text(sql), lease._asdict() | {"seconds": settings.lease_seconds()})


def complete(engine: Engine, lease: Lease, commit: Commit) -> int:
    """Store the results if the lease is still held. Gives the number of chunks that this frees."""
    return _end(engine, lease, "done", None, commit)


def fail(engine: Engine, lease: Lease, error: str) -> int:
    """Queue the chunk again, or give it up after its last attempt."""
    state = "failed" if lease.attempts >= MAX_ATTEMPTS else "queued"
    return _end(engine, lease, state, error.replace("\0", ""), lambda _: None)


def _end(engine: Engine, lease: Lease, state: str, error: str | None, commit: Commit) -> int:
    sql = f"update chunks set state = :state, error = :error, token = null where {_HELD}"
    with engine.begin() as connection:
        _enter(connection, lease.job_id)
        values = lease._asdict() | {"state": state, "error": error}
        if not connection.execute(text(sql), values).rowcount:
            return 0
        commit(connection)
        return _advance(connection, lease)


def _enter(connection: Connection, job_id: int) -> None:
    """Take the shared lock. The time limit frees it if this worker freezes while holding it."""
    sql = """
        select set_config('idle_in_transaction_session_timeout', :limit, true)
        from jobs where id = :job_id for key share
    """
    connection.execute(text(sql), {"job_id": job_id, "limit": f"{settings.lease_seconds()}s"})


def _advance(connection: Connection, lease: Lease) -> int:
    """Move the job on if its stage has ended."""
    job = {"job_id": lease.job_id}
    # One worker at a time, so that the last to finish sees what the others have committed.
    connection.execute(text("select from jobs where id = :job_id for no key update"), job)
    stage, left = connection.execute(text(_NEXT_STAGE), job).first() or (None, 0)
    if not left:
        sql = "update jobs set state = :state, finished_at = now() where id = :job_id"
        connection.execute(text(sql), job | {"state": "done" if stage is None else "failed"})
    elif stage != lease.stage:
        sql = "update jobs set stage = :stage where id = :job_id"
        connection.execute(text(sql), job | {"stage": stage})
        return int(left)
    return 0

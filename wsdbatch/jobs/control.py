"""Finding and steering jobs."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, select, update

from wsdbatch.errors import OtherCodeError, UnknownNameError, UsageError
from wsdbatch.services.connection import Service
from wsdbatch.store.tables import build_parts, chunks, job_resources, jobs, resources, runs

ACTIVE = ("queued", "running")
RESUMABLE = (*ACTIVE, "failed")


def job_ids(connection: Connection, states: Sequence[str] | None = None) -> list[int]:
    wanted = select(jobs.c.id).order_by(jobs.c.id)
    return list(connection.scalars(wanted.where(jobs.c.state.in_(states)) if states else wanted))


def checked_job(connection: Connection, job_id: int) -> int:
    if job_id not in (known := job_ids(connection)):
        raise UnknownNameError("job", job_id, known[-20:])
    return job_id


def latest_evaluation(connection: Connection) -> int:
    job_id: int | None = connection.scalar(select(func.max(runs.c.job_id)))
    if job_id is None:
        raise UsageError("there are no results yet; start with `wsdbatch submit`")
    return job_id


def resume(service: Service, job_id: int) -> bool:
    """Queue again all that is not done, without waiting for leases to run out."""
    from wsdbatch.tasks.working import installed_code  # slow to import, and `status` needs none

    unfinished = chunks.c.job_id == job_id, chunks.c.state != "done"
    first_open = select(func.min(chunks.c.stage)).where(*unfinished).scalar_subquery()
    with service.engine.begin() as connection:
        if not _steer(connection, job_id, state="queued", finished_at=None, stage=first_open):
            return False
        needs = connection.scalars(select(jobs.c.needs).where(jobs.c.id == job_id)).one()
        if needs not in installed_code():
            advice = f"submit it again, and run `wsdbatch cancel {job_id}`"
            raise OtherCodeError(f"the code of job {job_id} has changed or is missing; {advice}")
    service.wake(needs)
    return True


def cancel(connection: Connection, job_id: int) -> bool:
    """End a job for good. Chunks under way are not stored."""
    if cancelled := _steer(connection, job_id, state="cancelled", finished_at=func.now()):
        _discard_build(connection, job_id)
    return cancelled


def remove(connection: Connection, job_id: int) -> None:
    cancel(connection, job_id)
    connection.execute(delete(jobs).where(jobs.c.id == job_id))


def _discard_build(connection: Connection, job_id: int) -> None:
    """Free the name and the corpus text of a build that will never finish."""
    used = select(job_resources.c.resource_id).where(job_resources.c.job_id == job_id)
    connection.execute(
        delete(resources).where(resources.c.id.in_(used), resources.c.checksum.is_(None))
    )
    connection.execute(delete(build_parts).where(build_parts.c.job_id == job_id))


def _steer(connection: Connection, job_id: int, **values: Any) -> bool:
    """Change an unfinished job, and take back its leases."""
    this = jobs.c.id == checked_job(connection, job_id)
    if connection.scalar(select(jobs.c.state).where(this).with_for_update()) not in RESUMABLE:
        return False
    connection.execute(update(jobs).where(this).values(values))
    unfinished = update(chunks).where(chunks.c.job_id == job_id, chunks.c.state != "done")
    connection.execute(unfinished.values(state="queued", attempts=0, token=None, error=None))
    return True

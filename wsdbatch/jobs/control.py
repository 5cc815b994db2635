"""Following and steering jobs."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, select, update

from wsdbatch.errors import UnknownNameError, UsageError, WsdError
from wsdbatch.jobs.service import MAX_WAKES, Service
from wsdbatch.progress import bar, notice
from wsdbatch.store.results import Rows, query
from wsdbatch.store.tables import build_parts, chunks, job_resources, jobs, resources, runs

ACTIVE = ("queued", "running")
RESUMABLE = (*ACTIVE, "failed")
_PATIENCE = 15  # seconds that workers get to start, before their absence is mentioned

_STATUS = """
    select jobs.id as job_id, title as job, jobs.state, stages.task as stage, done, total,
        round(extract(epoch from coalesce(finished_at, now()) - created_at), 1)::float as seconds,
        (select coalesce(sum(slots), 0) from workers
         where alive_until > now() and needs = any(offers))::int as workers,
        error
    from jobs
    join stages on (stages.job_id, stages.number) = (jobs.id, jobs.stage),
    lateral (
        select coalesce(sum(stop - start) filter (where state = 'done'), 0) as done,
            sum(stop - start) as total, min(error) as error
        from chunks where (job_id, stage) = (jobs.id, jobs.stage)
    ) as progress
    where jobs.id = any(:job_ids) order by jobs.id
"""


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


def status(connection: Connection, wanted: Sequence[int]) -> Rows:
    return query(connection, _STATUS, job_ids=list(wanted))


def wait(service: Service, job_id: int) -> dict[str, Any]:
    """Show each stage's progress until the job ends, and give its last status."""
    job = _poll(service, job_id)
    attended: float | None = time.monotonic()
    while job["state"] in ACTIVE:
        stage = job["stage"]
        with bar(f"Job {job_id}, {stage}", total=job["total"], initial=job["done"]) as progress:
            while job["state"] in ACTIVE and job["stage"] == stage:
                progress.update(job["done"] - progress.n)
                if job["workers"]:
                    attended = time.monotonic()
                elif attended and time.monotonic() - attended > _PATIENCE:
                    notice("No live worker can do this job; start one with `wsdbatch worker`")
                    attended = None
                time.sleep(0.2)
                job = _poll(service, job_id)
            if job["state"] not in ("failed", "cancelled"):
                progress.update(progress.total - progress.n)
    return job


def require_success(job: dict[str, Any]) -> None:
    if job["state"] == "failed":
        advice = f"`wsdbatch resume {job['job_id']}` tries the failed part again"
        raise WsdError(f"job {job['job_id']} failed: {job['error']}\n{advice}")
    if job["state"] == "cancelled":
        raise WsdError(f"job {job['job_id']} was cancelled")


def resume(service: Service, job_id: int) -> bool:
    """Queue again all that is not done, without waiting for leases to run out."""
    with service.engine.begin() as connection:
        if not _steer(connection, job_id, state="queued", finished_at=None):
            return False
    service.wake(MAX_WAKES)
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


def _poll(service: Service, job_id: int) -> dict[str, Any]:
    with service.engine.connect() as connection:
        found = status(connection, [job_id]).dicts()
    if not found:
        raise WsdError(f"job {job_id} was removed")
    return found[0]

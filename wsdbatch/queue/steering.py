"""Queueing a job's unfinished work again, or ending it."""

from typing import Any

from sqlalchemy import Connection, func, select, update

from wsdbatch.store.tables import chunks, jobs

ACTIVE = ("queued", "running")
RESUMABLE = (*ACTIVE, "failed")


def requeue(connection: Connection, job_id: int) -> bool:
    """Without waiting for leases to run out. False if the job is done or cancelled."""
    unfinished = chunks.c.job_id == job_id, chunks.c.state != "done"
    first_open_stage = select(func.min(chunks.c.stage)).where(*unfinished).scalar_subquery()
    return _steer(connection, job_id, state="queued", finished_at=None, stage=first_open_stage)


def cancel(connection: Connection, job_id: int) -> bool:
    """Chunks under way are not stored. False if the job is already done or cancelled."""
    return _steer(connection, job_id, state="cancelled", finished_at=func.now())


def _steer(connection: Connection, job_id: int, **values: Any) -> bool:
    """Change an unfinished job, and take back its leases."""
    this_job = jobs.c.id == job_id
    if connection.scalar(select(jobs.c.state).where(this_job).with_for_update()) not in RESUMABLE:
        return False
    connection.execute(update(jobs).where(this_job).values(paused_until=None, **values))
    unfinished = update(chunks).where(chunks.c.job_id == job_id, chunks.c.state != "done")
    no_fault = {"error": None, "traceback": None, "hung_or_crashed": False}
    connection.execute(unfinished.values(state="queued", attempts=0, token=None, **no_fault))
    return True

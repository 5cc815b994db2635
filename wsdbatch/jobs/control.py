"""Finding and steering jobs."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, delete, func, select

from wsdbatch.errors import OtherCodeError, UnknownNameError, UsageError
from wsdbatch.queue import steering
from wsdbatch.services.connection import Service
from wsdbatch.store.tables import build_parts, job_resources, jobs, resources, runs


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
    """Queue again all that is not done. False if the job has ended for good."""
    from wsdbatch.queue.worker import live_offers  # slow to import, and `status` needs neither
    from wsdbatch.tasks.registry import installed_code

    with service.engine.begin() as connection:
        if not steering.requeue(connection, checked_job(connection, job_id)):
            return False
        code_needed = connection.scalars(select(jobs.c.needs).where(jobs.c.id == job_id)).one()
        if code_needed not in {*installed_code(), *live_offers(connection)}:
            problem = f"the code of job {job_id} has changed or is missing (it was {code_needed})"
            raise OtherCodeError(f"{problem}; submit it again, and run `wsdbatch cancel {job_id}`")
    service.broker.wake(code_needed)
    return True


def cancel(connection: Connection, job_id: int) -> bool:
    """End a job for good. False if it had already ended."""
    if cancelled := steering.cancel(connection, checked_job(connection, job_id)):
        _discard_build(connection, job_id)
    return cancelled


def remove(connection: Connection, removed_ids: Iterable[int]) -> None:
    """Delete jobs with their runs and answers, and the artifacts that only they used."""
    from wsdbatch.store.artifacts import collect_unused  # slow to import

    for job_id in sorted(set(removed_ids)):
        cancel(connection, job_id)
        connection.execute(delete(jobs).where(jobs.c.id == job_id))
    collect_unused(connection)


def _discard_build(connection: Connection, job_id: int) -> None:
    """Free the name and the corpus text of a build that will never finish."""
    used = select(job_resources.c.resource_id).where(job_resources.c.job_id == job_id)
    connection.execute(
        delete(resources).where(resources.c.id.in_(used), resources.c.checksum.is_(None))
    )
    connection.execute(delete(build_parts).where(build_parts.c.job_id == job_id))

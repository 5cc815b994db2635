"""How far jobs have come, and waiting for them."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from wsdbatch.common.progress import bar, notice
from wsdbatch.errors import WsdError
from wsdbatch.jobs.control import ACTIVE
from wsdbatch.services.connection import Service
from wsdbatch.store.results import Rows, query

Status = dict[str, Any]
WORKER_PATIENCE = 10  # seconds that workers get to start, before their absence is mentioned
DATABASE_PATIENCE = 300  # seconds that the database gets to come back

_STATUS = """
    select jobs.id as job_id, title as job, jobs.state, stages.task as stage, done, total,
        extract(epoch from coalesce(finished_at, now()) - created_at)::int as seconds,
        (select coalesce(sum(slots), 0) from workers
         where alive_until > now() and needs = any(offers))::int as workers,
        (select error from chunks where job_id = jobs.id and state <> 'done' and error is not null
         order by state = 'failed' desc, stage, start limit 1) as error
    from jobs
    left join stages on (stages.job_id, stages.number) = (jobs.id, jobs.stage),
    lateral (
        select coalesce(sum(stop - start) filter (where state = 'done'), 0) as done,
            coalesce(sum(stop - start), 0) as total
        from chunks where (job_id, stage) = (jobs.id, jobs.stage)
    ) as progress
    where jobs.id = any(:job_ids) order by jobs.id
"""


def status(connection: Connection, wanted: Sequence[int]) -> Rows:
    return query(connection, _STATUS, job_ids=list(wanted))


def wait(service: Service, job_id: int) -> Status:
    """Show each stage's progress until the job ends, and give its last status."""
    job = _poll(service, job_id)
    attended, said = time.monotonic(), set[str]()
    while job["state"] in ACTIVE:
        stage = job["stage"], job["total"]  # two stages may have one task
        with bar(f"Job {job_id}, {stage[0]}", total=job["total"], initial=job["done"]) as progress:
            while job["state"] in ACTIVE and (job["stage"], job["total"]) == stage:
                progress.set_postfix(workers=job["workers"], refresh=False)
                progress.update(job["done"] - progress.n)
                attended = time.monotonic() if job["workers"] else attended
                news = job["error"] and f"Job {job_id} met an error: {job['error']}"
                if time.monotonic() - attended > WORKER_PATIENCE:
                    news = "No live worker can do this job; start one with `wsdbatch worker`"
                if news and news not in said and len(said) < 10:
                    notice(news)
                    said.add(news)
                time.sleep(min(0.05 + job["seconds"] / 50, 0.5))  # a long job is asked less often
                job = _poll(service, job_id)
            if job["state"] not in ("failed", "cancelled"):
                progress.update(progress.total - progress.n)
    return job


def require_success(job: Status) -> None:
    job_id = job["job_id"]
    if job["state"] == "failed":
        raise WsdError(
            f"job {job_id} failed: {job['error']}\n"
            f"The view `failures` lists what failed, and `wsdbatch resume {job_id}` tries it again."
        )
    if job["state"] == "cancelled":
        raise WsdError(f"job {job_id} was cancelled")


def finish(service: Service, job_id: int) -> None:
    """Wait for a job that has to succeed."""
    require_success(wait(service, job_id))


def _poll(service: Service, job_id: int) -> Status:
    deadline = None
    while True:
        try:
            with service.engine.connect() as connection:
                found = status(connection, [job_id]).dicts()
            break
        except OperationalError:
            if deadline is None:
                notice("The database does not answer; waiting for it")
                deadline = time.monotonic() + DATABASE_PATIENCE
            if time.monotonic() > deadline:
                raise
            time.sleep(1)
    if not found:
        raise WsdError(f"job {job_id} was removed")
    return found[0]

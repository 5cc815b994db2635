"""How far jobs have come, and waiting for them."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from wsdbatch.common.progress import bar, notice
from wsdbatch.errors import WsdError
from wsdbatch.queue.steering import ACTIVE
from wsdbatch.services.connection import Service
from wsdbatch.store.queries import Rows, query

Status = dict[str, Any]
WORKER_PATIENCE = 10  # seconds that workers get to start, before their absence is mentioned
DATABASE_PATIENCE = 300  # seconds that the database gets to come back
REVIVAL_GAP = 2  # seconds between looks at the private services
MOST_RESTARTS = 3  # of private workers that die before they report for work
MOST_NOTICES = 10

SHOWN = (
    "job_id",
    "job",
    "state",
    "stage",
    "done",
    "total",
    "seconds",
    "workers",
    "error",
    "waiting_for",
)
# Chunks overlap where they are for different runs, so the size of their union is what counts.
_SIZE_OF_UNION = "(select coalesce(sum(upper(r) - lower(r)), 0) from unnest({}) as r)"
_STATUS = f"""
    select jobs.id as job_id, title as job, jobs.state, stages.name as stage,
        total - unfinished + under_way as done, total,
        extract(epoch from coalesce(finished_at, now()) - created_at)::int as seconds,
        (select coalesce(sum(slots), 0) from workers
         where alive_until > now() and needs = any(offers))::int as workers,
        error,
        case when jobs.state = 'running' and paused_until > now() - interval '3 seconds'
            then waiting_for end as waiting_for,
        traceback, needs, jobs.stage as stage_number
    from jobs
    left join stages on (stages.job_id, stages.number) = (jobs.id, jobs.stage)
    left join lateral (
        select error, traceback from chunks
        where job_id = jobs.id and state <> 'done' and error is not null
        order by state = 'failed' desc, stage, traceback is null, start limit 1
    ) as first_fault on true,
    lateral (
        select range_agg(int4range(start, stop)) as spans,
            range_agg(int4range(start, stop)) filter (where state <> 'done') as open_spans,
            coalesce(sum(floor(progress * (stop - start))) filter (where state = 'running'), 0)::int
                as under_way
        from chunks where (job_id, stage) = (jobs.id, jobs.stage)
    ) as of_stage,
    lateral (
        select {_SIZE_OF_UNION.format("spans")} as total,
            {_SIZE_OF_UNION.format("open_spans")} as unfinished
    ) as sizes
    where jobs.id = any(:job_ids) order by jobs.id
"""


def status(connection: Connection, job_ids: Sequence[int]) -> Rows:
    return query(connection, f"select {', '.join(SHOWN)} from ({_STATUS}) as s", job_ids=[*job_ids])


def wait(service: Service, job_id: int) -> Status:
    """Show each stage's progress until the job ends, and give its last status."""
    follower = _Follower(service, job_id)
    job = follower.poll()
    while job["state"] in ACTIVE:
        stage = job["stage_number"]
        label = f"Job {job_id}, {job['stage']}"
        with bar(label, total=job["total"], initial=job["done"]) as progress:
            while job["state"] in ACTIVE and job["stage_number"] == stage:
                progress.set_postfix(workers=job["workers"], refresh=False)
                progress.update(job["done"] - progress.n)
                follower.attend_to(job)
                time.sleep(min(0.05 + job["seconds"] / 50, 0.5))  # a long job is asked less often
                job = follower.poll()
            if job["state"] not in ("failed", "cancelled"):
                progress.update(progress.total - progress.n)
    return job


def require_success(job: Status) -> None:
    job_id = job["job_id"]
    if job["state"] == "failed":
        raise WsdError(
            f"job {job_id} failed: {job['error']}\n{job['traceback'] or ''}"
            f"The view `failures` lists what failed, and `wsdbatch resume {job_id}` tries it again."
        )
    if job["state"] == "cancelled":
        raise WsdError(f"job {job_id} was cancelled")


def finish(service: Service, job_id: int) -> None:
    """Wait for a job that has to succeed."""
    require_success(wait(service, job_id))


class _Follower:
    """Asks after one job, says what holds it up, and restarts private services that die."""

    def __init__(self, service: Service, job_id: int) -> None:
        self._service, self._job_id = service, job_id
        self._workers_seen_at = self._revived_at = time.monotonic()
        self._restarts = 0
        self._said: set[str] = set()

    def poll(self) -> Status:
        deadline = time.monotonic() + DATABASE_PATIENCE
        while True:
            try:
                with self._service.engine.connect() as connection:
                    rows = query(connection, _STATUS, job_ids=[self._job_id]).dicts()
                break
            except OperationalError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(1)
                self._revive()
                self._say("The database has stopped answering; waiting for it")
        if not rows:
            raise WsdError(f"job {self._job_id} was removed")
        return rows[0]

    def attend_to(self, job: Status) -> None:
        now = time.monotonic()
        if job["workers"]:
            self._workers_seen_at, self._restarts = now, 0
        if now - self._revived_at > REVIVAL_GAP:
            self._revive()
        if now - self._workers_seen_at > WORKER_PATIENCE:
            advice = "start one with `wsdbatch worker`"
            self._say(f"No live worker can do this job, which needs {job['needs']}; {advice}")
        elif job["error"]:
            self._say(f"Job {self._job_id} met an error: {job['error']}")
        elif job["waiting_for"]:
            self._say(f"Job {self._job_id} is waiting: {job['waiting_for']}")

    def _revive(self) -> None:
        """Shared services have a supervisor of their own."""
        if private := self._service.private:
            workers_were_dead = private.workers.process() is None
            private.revive()
            self._restarts += workers_were_dead and private.workers.process() is not None
            if self._restarts > MOST_RESTARTS:
                raise WsdError(f"the workers keep dying as they start; see {private.workers.log}")
        self._revived_at = time.monotonic()

    def _say(self, message: str) -> None:
        if message not in self._said and len(self._said) < MOST_NOTICES:
            notice(message)
            self._said.add(message)

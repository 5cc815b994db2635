"""Storing a job as stages, and cutting those into chunks."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, insert, update

from wsdbatch.store.tables import chunks, job_resources, jobs, stages


class OnFailure(StrEnum):
    """What a chunk that fails means for its job."""

    STOP = "stop"  # later stages do not start
    CONTINUE = "continue"  # they do, but the job ends as failed
    IGNORE = "ignore"  # the stage only saves time, so the job can still succeed


class StagePlan(NamedTuple):
    """`task` is done on each span, and is given `spec`. Users see the stage by its name."""

    name: str
    task: str
    spec: Mapping[str, Any]
    spans: Sequence[range]
    run_ids: Sequence[int] = ()
    on_failure: OnFailure = OnFailure.STOP


def create_job(
    connection: Connection, title: str, code_needed: str, resource_ids: Iterable[int]
) -> int:
    created = insert(jobs).values(title=title, needs=code_needed).returning(jobs.c.id)
    job_id: int = connection.execute(created).scalar_one()
    used = [{"job_id": job_id, "resource_id": id_} for id_ in sorted(set(resource_ids))]
    connection.execute(insert(job_resources), used)
    return job_id


def add_stages(connection: Connection, job_id: int, plans: Iterable[StagePlan]) -> None:
    for number, plan in enumerate(plans):
        stage = {"name": plan.name, "task": plan.task, "spec": plan.spec}
        connection.execute(
            insert(stages).values(job_id=job_id, number=number, on_failure=plan.on_failure, **stage)
        )
        common = {"job_id": job_id, "stage": number, "run_ids": list(plan.run_ids)}
        rows = [common | {"start": span.start, "stop": span.stop} for span in plan.spans]
        connection.execute(insert(chunks), rows)


def finish_job(connection: Connection, job_id: int) -> None:
    """For a job that turns out to need no work."""
    connection.execute(
        update(jobs).where(jobs.c.id == job_id).values(state="done", finished_at=func.now())
    )


def pack(groups: Iterable[range], size: int) -> list[range]:
    """Join adjacent groups into spans of at most `size`. A larger group stays whole, by itself."""
    spans: list[range] = []
    for group in groups:
        if spans and spans[-1].stop == group.start and len(spans[-1]) + len(group) <= size:
            spans[-1] = range(spans[-1].start, group.stop)
        else:
            spans.append(group)
    return spans


def cut(spans: Iterable[range], size: int) -> list[range]:
    """Divide any span that is longer than `size`."""
    return [span[start : start + size] for span in spans for start in range(0, len(span), size)]

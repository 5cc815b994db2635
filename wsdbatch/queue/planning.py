"""A job as a list of stages, each cut into chunks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, insert, update

from wsdbatch.store.tables import chunks, job_resources, jobs, stages


class Stage(NamedTuple):
    """`task` is done on each span of numbers. What they number is up to the task."""

    task: str
    spec: Mapping[str, Any]
    spans: Sequence[range]
    essential: bool = True


def create_job(connection: Connection, title: str, needs: str, resource_ids: Iterable[int]) -> int:
    created = insert(jobs).values(title=title, needs=needs).returning(jobs.c.id)
    job_id: int = connection.execute(created).scalar_one()
    used = [{"job_id": job_id, "resource_id": id_} for id_ in sorted(set(resource_ids))]
    connection.execute(insert(job_resources), used)
    return job_id


def add_stages(connection: Connection, job_id: int, planned: Iterable[Stage]) -> None:
    for number, (task, spec, spans, essential) in enumerate(planned):
        connection.execute(
            insert(stages).values(
                job_id=job_id, number=number, task=task, spec=spec, essential=essential
            )
        )
        rows = [
            {"job_id": job_id, "stage": number, "start": s.start, "stop": s.stop} for s in spans
        ]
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
    return [span[at : at + size] for span in spans for at in range(0, len(span), size)]

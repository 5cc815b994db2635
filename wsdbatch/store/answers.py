"""Answers on their way out to, and in from, answer files."""

from typing import Any

from sqlalchemy import Connection, select

from wsdbatch.datasets.inventory import UNIFIED
from wsdbatch.errors import UnknownNameError, WsdError
from wsdbatch.store.datasets import load_inventory
from wsdbatch.store.tables import answers, instances, jobs, runs


def finished_run(connection: Connection, run_id: int) -> Any:
    """A row of `runs`. Part of a run's answers must not pass for all of them."""
    known = connection.scalars(select(runs.c.id).order_by(runs.c.id)).all()
    if run_id not in known:
        raise UnknownNameError("run", run_id, known[-20:])
    run = connection.execute(select(runs, jobs.c.state).join(jobs).where(runs.c.id == run_id)).one()
    if run.state != "done":
        raise WsdError(f"run {run_id} is {run.state}, not done; see `wsdbatch status {run.job_id}`")
    return run


def answer_lines(connection: Connection, run_id: int) -> list[str]:
    """In the order of the text, without the instances that have no answer."""
    dataset_id = finished_run(connection, run_id).dataset_id
    item = [] if load_inventory(connection, dataset_id).style == UNIFIED else [instances.c.item]
    query = (
        select(*item, instances.c.name, answers.c.label)
        .join(answers, answers.c.instance == instances.c.number)
        .where(instances.c.dataset_id == dataset_id, answers.c.run_id == run_id)
        .where(answers.c.label.is_not(None))
        .order_by(instances.c.sentence, instances.c.position)
    )
    return [" ".join(row) for row in connection.execute(query)]

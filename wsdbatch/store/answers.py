"""Finding a run, and writing its answers as an answer file."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, select

from wsdbatch.datasets.labels import OWN_TEXT, UNIFIED
from wsdbatch.errors import UnknownNameError, WsdError
from wsdbatch.scoring.answer_files import format_answer
from wsdbatch.store.datasets import load_label_map
from wsdbatch.store.tables import answers, instances, jobs, runs


def find_run(connection: Connection, run_id: int) -> Any:
    """A row of `runs`, with its job's state."""
    known = connection.scalars(select(runs.c.id).order_by(runs.c.id)).all()
    if run_id not in known:
        raise UnknownNameError("run", run_id, known[-20:])
    return connection.execute(
        select(runs, jobs.c.state).join(jobs).where(runs.c.id == run_id)
    ).one()


def finished_run(connection: Connection, run_id: int) -> Any:
    """Part of a run's answers must not pass for all of them."""
    run = find_run(connection, run_id)
    if run.state != "done":
        raise WsdError(f"run {run_id} is {run.state}, not done; see `wsdbatch status {run.job_id}`")
    return run


def imported_weights(run: Any, details: Mapping[str, Any] | None) -> dict[str, float]:
    """The senses that an imported answer is spread over, if there are several."""
    return dict(details["weights"]) if details and "answers" in run.signed else {}


def answer_lines(connection: Connection, run_id: int) -> list[str]:
    """In the order of the text, without the instances that have no answer."""
    run = finished_run(connection, run_id)
    dataset_id = run.dataset_id
    style = load_label_map(connection, dataset_id).style
    item = [] if style in (UNIFIED, OWN_TEXT) else [instances.c.item]
    query = (
        select(*item, instances.c.name, answers.c.label, answers.c.details)
        .join(answers, answers.c.instance == instances.c.number)
        .where(instances.c.dataset_id == dataset_id, answers.c.run_id == run_id)
        .where(answers.c.label.is_not(None))
        .order_by(instances.c.sentence, instances.c.position)
    )
    lines = []
    for *names, label, details in connection.execute(query):
        weights = imported_weights(run, details)
        lines.append(format_answer(names, weights or {label: 1.0}))
    return lines

"""Systems' names, and the runs that a user means by an id, a name or `NAME@DATASET`."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, func, select

from wsdbatch.common.checksums import sign
from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.methods.parameters import DATASET
from wsdbatch.methods.registry import method_names
from wsdbatch.store import resources
from wsdbatch.store.runs import find_run, runs_where
from wsdbatch.store.tables import runs

Reference = int | str
MAX_NAME = 100
MOST_LISTED = 12  # in a message


def checked_name(name: str, method: str | None = None) -> str:
    """A name must not be taken for an id, or for another method."""
    name = name.strip()
    is_method = name.lower() != method and name.lower() in method_names()
    if not (0 < len(name) <= MAX_NAME and name.isprintable()) or is_id(name) or is_method:
        rule = "that are not all digits, and no name of another method"
        raise UsageError(f"a system's name has 1 to {MAX_NAME} characters {rule}")
    return name


def is_id(reference: Reference) -> bool:
    return re.fullmatch("[0-9]{1,30}", str(reference).strip()) is not None


def run_id_of(connection: Connection, reference: Reference) -> int:
    """The one run that an id, a name or `NAME@DATASET` stands for."""
    return int(only_run(connection, reference, runs_meant(connection, reference)).id)


def runs_meant(connection: Connection, reference: Reference) -> list[Any]:
    """Rows of `runs`, each with its `state`. A method's name stands for its unnamed runs."""
    if is_id(reference):
        return [find_run(connection, int(reference))]
    if found := runs_named(connection, str(reference)):
        return found
    known = select(func.coalesce(runs.c.name, runs.c.method)).distinct()
    raise UnknownNameError("run or system", reference, sorted(connection.scalars(known)))


def all_runs_meant(connection: Connection, references: Iterable[Reference]) -> list[Any]:
    """Each once, in the order given."""
    return list({run.id: run for one in references for run in runs_meant(connection, one)}.values())


def runs_named(connection: Connection, text: str) -> list[Any]:
    """Empty if the name is unknown."""
    if found := _latest_named(connection, text.strip()):
        return found
    name, _, dataset_name = text.strip().rpartition("@")
    if not (found := _latest_named(connection, name)):
        return []
    dataset = resources.find(connection, DATASET, dataset_name)
    if on_dataset := [run for run in found if dataset and run.dataset_id == dataset.id]:
        return on_dataset
    raise UsageError(f"{name} has no run on {dataset_name}; it has {listed(connection, found)}")


def only_run(connection: Connection, reference: Reference, found: Sequence[Any]) -> Any:
    if len(found) == 1:
        return found[0]
    advice = "give an id"
    if len({run.dataset_id for run in found}) > 1:
        advice += f", or write {reference}@{resources.by_id(connection, found[0].dataset_id).name}"
    raise UsageError(f"{reference} stands for {listed(connection, found)}; {advice}")


def listed(connection: Connection, found: Sequence[Any]) -> str:
    """Such as `run 3 on senseval2, run 4 on s10-new`."""
    shown = found[:MOST_LISTED]
    each = (f"run {run.id} on {resources.by_id(connection, run.dataset_id).name}" for run in shown)
    return ", ".join(each) + (", …" if found[MOST_LISTED:] else "")


def shortest_reference(connection: Connection, run_id: int) -> str:
    """A run's name if no other on its data set goes by that, and otherwise its id."""
    for run in runs_where(connection, runs.c.id == run_id):
        namesakes = _latest_named(connection, run.name or run.method)
        if [one.id for one in namesakes if one.dataset_id == run.dataset_id] == [run_id]:
            return str(run.name or run.method)
    return str(run_id)


def _latest_named(connection: Connection, name: str) -> list[Any]:
    """Where a run was repeated with the same settings, the last that was not given up counts."""
    if not name.isprintable():
        return []
    found = runs_where(connection, func.lower(runs.c.name) == func.lower(name)) or runs_where(
        connection, runs.c.name.is_(None) & (runs.c.method == name.lower())
    )
    latest = {
        sign([run.dataset_id, run.pos, run.method.lower(), run.signed.get("params")]): run
        for run in sorted(found, key=lambda run: run.state not in ("failed", "cancelled"))
    }
    return sorted(latest.values(), key=lambda run: run.id)

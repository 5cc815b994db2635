"""The runs that a method reads: from what the user typed to ids, and from those to signatures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from wsdbatch.errors import UsageError
from wsdbatch.jobs.stage_plans import Scored
from wsdbatch.methods.method import Method
from wsdbatch.methods.parameters import NONE, RUNS, parameters_of, run_ids
from wsdbatch.store import resources
from wsdbatch.store.datasets import present_parts_of_speech
from wsdbatch.store.names import is_id, runs_meant, runs_named
from wsdbatch.store.resources import Resource
from wsdbatch.store.runs import find_run, runs_where
from wsdbatch.store.tables import runs


def with_run_ids(
    connection: Connection,
    method: Method,
    scored: Scored,
    loaded: Mapping[tuple[str, str], Resource],
) -> Method:
    """A name stands for all of its runs that cover the instances, such as those of each seed."""
    declared = {name: one for name, one in parameters_of(method).items() if one.names == RUNS}
    found: dict[str, list[Any]] = {}
    for name, one in sorted(declared.items(), key=lambda item: bool(item[1].counterparts)):
        text = getattr(method, name)
        if not one.counterparts:
            if not (one.optional and text == NONE):
                found[name] = _runs_in(connection, text, scored.dataset, scored.pos)
            continue
        of_runs, of_dataset = one.counterparts
        if of_dataset not in method.resources:
            continue
        dataset, originals = loaded[method.resources[of_dataset]], found[of_runs]
        pos = present_parts_of_speech(connection, dataset, scored.pos)
        if text == NONE:
            found[name] = [_counterpart(connection, run, dataset, pos, name) for run in originals]
        else:
            found[name] = _runs_in(connection, text, dataset, pos)
        if len(found[name]) != len(originals):
            raise UsageError(f"{name} must have one run for each of the {len(originals)} {of_runs}")
    ids: dict[str, Any] = {k: "+".join(str(run.id) for run in v) for k, v in found.items()}
    method = replace(method, **ids) if ids else method
    method.check_runs()
    return method


def input_runs(connection: Connection, method: Method) -> dict[str, list[Any]]:
    """By parameter. They need not be done yet."""
    return {
        name: [find_run(connection, run_id) for run_id in run_ids(getattr(method, name))]
        for name, declared in parameters_of(method).items()
        if declared.names == RUNS and getattr(method, name) != NONE
    }


def _runs_in(connection: Connection, text: str, dataset: Resource, pos: Sequence[str]) -> list[Any]:
    found: list[Any] = []
    for reference in _references(connection, text):
        meant = runs_meant(connection, reference)
        covering = [run for run in meant if _covers(connection, run, dataset, pos)]
        if not covering:
            who = f"run {reference}" if is_id(reference) else reference
            raise UsageError(f"{who} does not cover these instances of {dataset.name}")
        found += {run.signature: run for run in covering}.values()
    return found


def _references(connection: Connection, text: str) -> list[str]:
    """A name may have a + of its own, as `IMS+embeddings` has. The longest known one is taken."""
    pieces, references = text.split("+"), []
    while pieces:
        longer = range(len(pieces), 1, -1) if not all(map(is_id, pieces)) else []
        count = next((n for n in longer if _is_whole_name(connection, "+".join(pieces[:n]))), 1)
        references.append("+".join(pieces[:count]))
        pieces = pieces[count:]
    return references


def _is_whole_name(connection: Connection, text: str) -> bool:
    try:
        return bool(runs_named(connection, text))
    except UsageError:  # `a@all+b` is no name
        return False


def _covers(connection: Connection, run: Any, dataset: Resource, pos: Sequence[str]) -> bool:
    same_data = resources.by_id(connection, run.dataset_id).checksum == dataset.checksum
    return same_data and set(pos) <= set(run.pos)


def _counterpart(
    connection: Connection, run: Any, dataset: Resource, pos: Sequence[str], parameter: str
) -> Any:
    """The latest run of the same system on another data set."""
    alike = [
        other
        for other in runs_where(connection, runs.c.method == run.method)
        if other.state not in ("failed", "cancelled") and _covers(connection, other, dataset, pos)
        if _system_of(other) == _system_of(run)
    ]
    if not alike:
        advice = f"run or import it there with the same settings, or give {parameter}="
        who = f"run {run.id} ({run.name or run.method})"
        raise UsageError(f"{who} has no counterpart on {dataset.name}; {advice}")
    return alike[-1]


def _system_of(run: Any) -> list[Any]:
    return [run.signed.get(part) for part in ("code", "params", "resources")]

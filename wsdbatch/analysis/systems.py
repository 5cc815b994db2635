"""Says which system a run is of, and gathers the runs of one system over data sets and seeds."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import Connection

from wsdbatch.analysis.reports.labels import label, params_to_show
from wsdbatch.store import resources
from wsdbatch.store.names import shortest_reference
from wsdbatch.store.runs import signatures_read

SEED = "seed"


class System(NamedTuple):
    title: str
    runs: list[Any]

    @property
    def is_imported(self) -> bool:
        return is_imported(self.runs[0])


def is_imported(run: Any) -> bool:
    """Whether its answers are another program's."""
    return "answers" in run.signed


def title_of(name: str | None, method: str, params: dict[str, Any]) -> str:
    """Such as `ours: vote k=20`."""
    settings = f"{method} {label(params)}".strip()
    return f"{name}: {settings}" if name and name.lower() != method.lower() else settings


def titles_of(runs: Sequence[Any]) -> dict[int, str]:
    """By id. Parameters that all of these runs leave at the default are left out."""
    shown = params_to_show([run._mapping for run in runs])
    return {
        run.id: title_of(run.name, run.method, params)
        for run, params in zip(runs, shown, strict=True)
    }


def described(connection: Connection, run: Any) -> str:
    """Such as `Run 3 is ours: vote k=20, on senseval2`."""
    dataset = resources.by_id(connection, run.dataset_id)
    return f"Run {run.id} is {titles_of([run])[run.id]}, on {dataset.name}"


def systems_of(connection: Connection, runs: Sequence[Any]) -> list[System]:
    """In the order of their first runs. A name holds across data sets, whatever the settings."""
    reference = cache(partial(shortest_reference, connection))
    submitted = [{"method": run.method, "params": _settings(run, reference)} for run in runs]
    settings = dict(zip((run.id for run in runs), params_to_show(submitted), strict=True))
    families = defaultdict(list)
    for run in runs:
        families[run.name and run.name.lower(), run.method.lower()].append(run)

    systems: dict[Any, System] = {}
    taken: dict[Any, str] = {}  # the signature of the run that stands for each seed on each set
    told_apart = {family: _varying(alike, settings) for family, alike in families.items()}
    for run in runs:
        family = run.name and run.name.lower(), run.method.lower()
        params = settings[run.id]
        if run.name:
            params = {name: value for name, value in params.items() if name in told_apart[family]}
        title = f"{run.name or run.method} {label(params)}".strip()
        key = family, label(params)
        place = key, run.dataset_id, tuple(run.pos), run.params.get(SEED)
        if taken.get(place) == run.signature:
            continue
        if place in taken:  # its code or resources were others
            key, title = (family, f"{run.id}"), f"{title} (run {run.id})"
        taken.setdefault(place, run.signature)
        systems.setdefault(key, System(title, [])).runs.append(run)
    return list(systems.values())


def submitted_params(run: Any) -> dict[str, Any]:
    """Its parameters before the workers settled any."""
    of_runs = {name: run.params[name] for name in signatures_read(run.signed)}
    return {**run.params, **run.signed.get("params", {}), **of_runs}


def _settings(run: Any, reference: Callable[[int], str]) -> dict[str, Any]:
    """The same less the seed, and with other runs by their names, which hold on every data set."""
    params = with_runs_named(submitted_params(run), run, reference)
    return {name: value for name, value in params.items() if name != SEED}


def with_runs_named(
    params: dict[str, Any], run: Any, reference: Callable[[int], str]
) -> dict[str, Any]:
    """A second list of the same systems, such as `dev_runs`, says nothing new."""
    named: dict[str, str] = {}
    for name in (of_runs := sorted(signatures_read(run.signed), key=len)):
        ids = str(params[name]).split("+")
        text = "+".join(reference(int(one)) if one.isdecimal() else one for one in ids)
        if text not in named.values():
            named[name] = text
    return {name: value for name, value in params.items() if name not in of_runs} | named


def _varying(runs: Sequence[Any], settings: dict[int, dict[str, Any]]) -> set[str]:
    """The parameters that have several values on one data set."""
    values = defaultdict(set)
    for run in runs:
        for name, value in settings[run.id].items():
            values[name, run.dataset_id].add(value)
    return {name for (name, _), of_dataset in values.items() if len(of_dataset) > 1}

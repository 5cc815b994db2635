"""Runs an experiment, and sets its figures beside the published ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

import msgspec
from sqlalchemy import Connection

from wsdbatch.analysis.experiments.description import Experiment, Series, Table
from wsdbatch.catalogue import loading
from wsdbatch.catalogue.corpora import corpus_checksum, corpus_lines
from wsdbatch.common.checksums import sign
from wsdbatch.errors import UsageError
from wsdbatch.inventories.words import parts_of_speech
from wsdbatch.jobs import control, following
from wsdbatch.jobs.builds import submit_space
from wsdbatch.jobs.request import Request
from wsdbatch.jobs.submission import submit
from wsdbatch.methods.parameters import DATASET, SOURCE, as_typed
from wsdbatch.services.connection import Service
from wsdbatch.spaces.recipe import Recipe
from wsdbatch.store import resources
from wsdbatch.store.datasets import require_gold
from wsdbatch.store.queries import query
from wsdbatch.store.results import job_results
from wsdbatch.tasks.builds.shards import CODE_VERSION

Row = dict[str, Any]
MEASURED = ["measured", "coverage", "polysemous"]
COLUMNS = ["series", "setting", "published", *MEASURED, "k_reached", "run_id"]

_EXTRAS = """
    select count(*) filter (where polysemy > 1) as total,
        count(answer) filter (where polysemy > 1) as attempted,
        coalesce(sum(correct) filter (where polysemy > 1), 0) as correct,
        round(avg((details ->> 'k')::int))::int as k_reached
    from instance_results where run_id = :run_id
"""


def run_experiment(
    service: Service, experiment: Experiment, corpus: Sequence[str], encoding: str
) -> list[list[Row]]:
    """The rows of each table. The whole file is checked before anything is queued."""
    if bool(experiment.space) != bool(corpus):
        needs = "a corpus: name its files or folders" if experiment.space else "no corpus"
        raise UsageError(f"this experiment takes {needs}")
    recipes = {k: Recipe.of(**msgspec.structs.asdict(v)) for k, v in experiment.space.items()}
    # Named after what it is made of, a space is reused exactly when it would come out the same.
    made_of = [corpus_checksum(corpus), encoding, CODE_VERSION]
    names = {k: f"{k.lower()}-{sign([made_of, asdict(v)])[:8]}" for k, v in recipes.items()}
    requests = requests_of(experiment, names)
    for request in requests.values():
        for namespace, name in request.resource_names():
            if name not in names.values():
                loading.check_name(service.engine, namespace, name)
        scored = loading.ensure(service.engine, DATASET, request.scored())
        with service.engine.connect() as connection:
            require_gold(connection, scored.id, "measure")

    for name, recipe in recipes.items():
        _ensure_space(service, names[name], recipe, corpus, encoding)
    distinct = {request.title: request for request in requests.values()}
    submitted = {title: submit(service, request) for title, request in distinct.items()}
    for job_id in submitted.values():
        following.finish(service, job_id)
    jobs = {place: submitted[request.title] for place, request in requests.items()}
    with service.engine.connect() as connection:
        return [
            [
                row
                for s, series in enumerate(table.series)
                for row in _series_rows(connection, table, series, jobs.get((t, s)))
            ]
            for t, table in enumerate(experiment.table)
        ]


def requests_of(
    experiment: Experiment, spaces: Mapping[str, str]
) -> dict[tuple[int, int], Request]:
    """By the number of the table and of the series. `spaces` has each space's stored name."""
    return {
        (t, s): _request(table, series, spaces)
        for t, table in enumerate(experiment.table)
        for s, series in enumerate(table.series)
        if series.method
    }


def _request(table: Table, series: Series, spaces: Mapping[str, str]) -> Request:
    grid = {}
    for name, given in series.params.items():
        values = [str(value) for value in (given if isinstance(given, list) else [given])]
        grid[name.lower()] = [
            spaces.get(value, value) if name == "source" else value for value in values
        ]
    pos = parts_of_speech([table.pos] if isinstance(table.pos, str) else table.pos)
    return Request(table.dataset, series.method or "", grid, pos)


def _ensure_space(
    service: Service, name: str, recipe: Recipe, corpus: Sequence[str], encoding: str
) -> None:
    with service.engine.connect() as connection:
        found = resources.find(connection, SOURCE, name)
    if found is None:
        job_id = submit_space(service, name, corpus_lines(corpus, encoding), recipe)
    elif found.checksum is None:
        control.resume(service, job_id := found.details["job_id"])
    else:
        return
    following.finish(service, job_id)


def _series_rows(
    connection: Connection, table: Table, series: Series, job_id: int | None
) -> Iterator[Row]:
    published = series.published if isinstance(series.published, dict) else {"": series.published}
    if job_id is None:
        rows: list[Row] = [{"setting": setting} for setting in published]
    elif table.by == "word":
        words = job_results(connection, [job_id], "word").dicts()
        rows = [_scores(row, table) | {"setting": f"{row['lemma']}.{row['pos']}"} for row in words]
    else:
        rows = list(_run_rows(connection, table, series, job_id))
    for row in rows:
        yield row | {"series": series.label, "published": published.get(row["setting"])}


def _run_rows(connection: Connection, table: Table, series: Series, job_id: int) -> Iterator[Row]:
    swept = [name.lower() for name, given in series.params.items() if isinstance(given, list)]
    rows: list[Row] = []
    for run in job_results(connection, [job_id]).dicts():
        (extras,) = query(connection, _EXTRAS, run_id=run["run_id"]).dicts()
        over = {"precision": ["attempted"], "recall": ["total"], "f1": ["attempted", "total"]}
        divisor = fmean(extras[count] for count in over[table.metric])
        rows.append(
            _scores(run, table)
            | {"setting": _setting(run["params"], swept)}
            | {"polysemous": extras["correct"] / divisor if divisor else None}
            | {"k_reached": extras["k_reached"], "swept": ", ".join(swept)}
        )
    yield from rows
    if len(swept) == 1 and len(rows) > 1:
        complete = [name for name in MEASURED if all(row[name] is not None for row in rows)]
        yield {"setting": "mean"} | {name: fmean(row[name] for row in rows) for name in complete}


def _setting(params: Row, swept: Sequence[str]) -> str:
    """`10` in a sweep of one parameter, and `k=10 source=lin` in one of several."""
    return " ".join(f"{name}=" * (len(swept) > 1) + as_typed(params[name]) for name in swept)


def _scores(scores: Row, table: Table) -> Row:
    coverage = scores["attempted"] / scores["total"]
    return {"measured": scores[table.metric], "coverage": coverage, "run_id": scores["run_id"]}

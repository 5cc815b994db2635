"""Gathers what a report shows."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from wsdbatch.analysis.reports.labels import label, params_to_show
from wsdbatch.catalogue.loading import lexicon_of
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import Word
from wsdbatch.scoring.scorer import Scores
from wsdbatch.store.datasets import load_label_map, require_gold
from wsdbatch.store.queries import query
from wsdbatch.store.results import job_results, only_finished
from wsdbatch.store.runs import finished_run, runs_of_jobs

Row = dict[str, Any]
MAX_ERRORS = 4000  # for each run, spread over its words
CONTEXT_WORDS = 25  # on each side

_BASELINES = """
    select count(*) as total, count(*) filter (where polysemy > 0) as attempted,
        sum(gold_is_first::int) as first, sum(chance) as chance
    from instances where dataset_id = :dataset_id and pos = any(:pos)
"""
_WORDS = "select lemma, pos, total, attempted, correct from word_scores where run_id = :run_id"
_ERRORS = """
    select instance, label, lemma, pos
    from answers join instances on number = instance and dataset_id = :dataset_id
    where run_id = :run_id and credit < 1
    order by row_number() over (partition by lemma, pos order by instance), instance limit :most
"""
_CONTEXTS = """
    select instances.number, name, lemma, pos, gold,
        array_to_string(texts[position + 1 - :words : position], ' '), texts[position + 1],
        array_to_string(texts[position + 2 : position + 1 + :words], ' ')
    from instances join sentences using (dataset_id)
    where dataset_id = :dataset_id and sentences.number = sentence
        and instances.number = any(:numbers)
"""


class Sweep(NamedTuple):
    job_id: int
    title: str
    rows: list[Row]  # as `plot_table` takes them


class Section(NamedTuple):
    """The runs that are on the same instances."""

    title: str
    runs: list[Row]
    ranking: list[Row]
    sweeps: list[Sweep]
    details: Row  # for the page's script: words, errors and their contexts


def gather(connection: Connection, job_ids: Sequence[int]) -> list[Section]:
    groups = defaultdict(list)
    runs = job_results(connection, job_ids).dicts()
    if empty := set(job_ids) - {run["job_id"] for run in runs}:
        raise UsageError(f"job {min(empty)} is no evaluation")
    # A run that failed must not keep the others of its sweep out of a report.
    finished = {run.id for run in only_finished(runs_of_jobs(connection, job_ids))}
    runs = [run for run in runs if run["run_id"] in finished]
    for run, params in zip(runs, params_to_show(runs), strict=True):
        stored = finished_run(connection, run["run_id"])
        require_gold(connection, stored.dataset_id, "report")
        run |= {"label": f"{run['method']} {label(params)}".strip(), "signed": stored.signed}
        groups[stored.dataset_id, tuple(stored.pos)].append(run)
    sections = []
    for (dataset_id, pos), alike in groups.items():
        alike.sort(key=lambda run: -run["f1"])
        baselines = list(_baselines(connection, dataset_id, pos))
        title = f"{alike[0]['dataset']} ({', '.join(pos)})"
        ranking = [*alike, *baselines, *_published(f"{alike[0]['dataset']} {','.join(pos)}")]
        ranking.sort(key=lambda row: -(row.get("f1") or row["precision"] or 0))
        inventory = lexicon_of(connection.engine, dataset_id).inventory
        details = _details(connection, alike, dataset_id, inventory)
        sections.append(Section(title, alike, ranking, list(_sweeps(alike, baselines[0])), details))
    return sections


def _baselines(connection: Connection, dataset_id: int, pos: Sequence[str]) -> Iterator[Row]:
    ((total, attempted, first, chance),) = query(
        connection, _BASELINES, dataset_id=dataset_id, pos=list(pos)
    ).values
    for name, correct, uses in (
        ("First sense", first, ["sense order"]),
        ("Random, expected", chance, []),
    ):
        if correct is not None:  # an inventory with no sense order has no first sense
            scores = Scores.of(total, attempted, correct)._asdict()
            yield scores | {"label": name, "kind": "baseline", "uses": uses}


def _published(key: str) -> Iterator[Row]:
    listed = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
    for name, precision, *recalls in listed.get(key, []):
        row = {"label": name, "kind": "published", "precision": precision}
        for recall in recalls:
            row |= {"recall": recall, "f1": 2 * precision * recall / (precision + recall)}
        yield row


def _sweeps(runs: Sequence[Row], baseline: Row) -> Iterator[Sweep]:
    """For each job, F1 along the parameter with most values, and a line for each of the others'."""
    for job_id in sorted({run["job_id"] for run in runs}):
        of_job = [run for run in runs if run["job_id"] == job_id]
        values = {name: {run["params"][name] for run in of_job} for name in of_job[0]["params"]}
        if not (swept := [name for name in values if len(values[name]) > 1]):
            continue
        axis = max(
            swept,
            key=lambda name: (not isinstance(of_job[0]["params"][name], str), len(values[name])),
        )
        rows = [
            {
                "series": label({k: run["params"][k] for k in swept if k != axis}) or run["method"],
                "setting": str(run["params"][axis]),
                "measured": run["f1"],
                "swept": axis,
            }
            for run in sorted(of_job, key=lambda run: (run["params"][axis], run["run_id"]))
        ]
        rows.append({"series": baseline["label"], "setting": "", "measured": baseline["f1"]})
        yield Sweep(job_id, f"Job {job_id}: {of_job[0]['method']} on {of_job[0]['dataset']}", rows)


def _details(
    connection: Connection, runs: Sequence[Row], dataset_id: int, inventory: Inventory
) -> Row:
    """Each word, context and sense is listed once, so the page grows little with each run."""
    senses: dict[tuple[str | None, Word], int] = {}

    def index(label: str | None, lemma: str, pos: str) -> int:
        return senses.setdefault((label, Word(lemma, pos)), len(senses))

    words: list[Any] = []
    of_runs, numbers = {}, set()
    for run in runs:
        scores = sorted(query(connection, _WORDS, run_id=run["run_id"]).values)
        words = [list(row[:3]) for row in scores]
        errors = query(
            connection, _ERRORS, run_id=run["run_id"], dataset_id=dataset_id, most=MAX_ERRORS
        ).values
        numbers |= {number for number, *_ in errors}
        of_runs[run["run_id"]] = {
            "attempted": [row[3] for row in scores],
            "correct": [round(row[4], 3) for row in scores],
            "errors": [[number, index(*answer)] for number, *answer in sorted(errors)],
        }
    found = query(
        connection, _CONTEXTS, dataset_id=dataset_id, numbers=sorted(numbers), words=CONTEXT_WORDS
    )
    contexts = {
        number: [name, lemma, pos, [index(g, lemma, pos) for g in gold], *text]
        for number, name, lemma, pos, gold, *text in found.values
    }
    key_of = load_label_map(connection, dataset_id).key_of
    known = (answer and inventory.sense_for(word, key_of(answer)) for answer, word in senses)
    definitions = (inventory.synset(sense.synset).definition if sense else "" for sense in known)
    listed = [(answer, text) for (answer, _), text in zip(senses, definitions, strict=True)]
    return {"words": words, "runs": of_runs, "contexts": contexts, "senses": listed}

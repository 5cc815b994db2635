"""Gathers what a report shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from wsdbatch.analysis.comparison import Test
from wsdbatch.analysis.reports.sweeps import Sweep, sweeps_of
from wsdbatch.analysis.reports.tagged_text import TaggedText, tagged_text
from wsdbatch.analysis.selection import Selection
from wsdbatch.analysis.systems import submitted_params, titles_of
from wsdbatch.analysis.table.building import Layout, Table, build_table
from wsdbatch.analysis.table.published import published_rows
from wsdbatch.catalogue.loading import lexicon_of
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import Word
from wsdbatch.scoring.scorer import Scores
from wsdbatch.store.datasets import has_gold, load_label_map
from wsdbatch.store.names import Reference
from wsdbatch.store.queries import query
from wsdbatch.store.results import only_finished, run_results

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


class Section(NamedTuple):
    """The runs that are on the same instances."""

    title: str
    runs: list[Row]
    ranking: list[Row]
    sweeps: list[Sweep]
    details: Row  # for the page's script: words, errors and their contexts


class Report(NamedTuple):
    table: Table | None  # of the runs that have scores, if any has
    sections: list[Section]
    texts: list[TaggedText]  # for those that have none


def gather(
    connection: Connection, stored: Sequence[Any], against: Reference | None = None
) -> Report:
    # A run that failed must not keep the others of its sweep out of a report.
    done = only_finished(stored)
    groups, titles = defaultdict(list), titles_of(done)
    finished = {run.id: run for run in done if has_gold(connection, run.dataset_id)}
    texts = [tagged_text(connection, run, titles[run.id]) for run in done if run.id not in finished]
    if texts and not finished:
        return Report(None, [], texts)
    for run in run_results(connection, list(finished.values()), "run", "micro").dicts():
        one = finished[run["run_id"]]
        run |= {"label": titles[one.id], "signed": one.signed, "params": submitted_params(one)}
        groups[one.dataset_id, tuple(one.pos)].append(run)
    layout = Layout(against=against, published=True)
    table = build_table(connection, list(finished.values()), layout, Selection(), Test())
    datasets_of_job = Counter(job for job, _ in {(r.job_id, r.dataset_id) for r in stored})
    sections = []
    for (dataset_id, pos), alike in groups.items():
        alike.sort(key=lambda run: -run["f1"])
        baselines = list(_baselines(connection, dataset_id, pos))
        title = f"{alike[0]['dataset']} ({', '.join(pos)})"
        ranking = [*alike, *baselines, *published_rows(alike[0]["dataset"], pos)]
        ranking.sort(key=lambda row: -(row.get("f1") or row["precision"] or 0))
        inventory = lexicon_of(connection.engine, dataset_id).inventory
        details = _details(connection, alike, dataset_id, inventory)
        sweeps = list(sweeps_of(alike, baselines[0], datasets_of_job))
        sections.append(Section(title, alike, ranking, sweeps, details))
    return Report(table, sections, texts)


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

"""The rows of `results`, each of which says what system and data set it is about."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection

from wsdbatch.analysis.selection import SPLITS, Selection
from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.jobs.control import checked_job
from wsdbatch.scoring.scorer import Scores
from wsdbatch.store import resources
from wsdbatch.store.names import Reference, is_id, runs_meant
from wsdbatch.store.queries import RowStream, query
from wsdbatch.store.results import BREAKDOWNS, only_finished, run_results
from wsdbatch.store.runs import runs_of_jobs

SYSTEM_COLUMNS = ("job_id", "dataset", "name", "method", "params")
BY_SEED = "seed"
_SEEDS = """
    select * from seed_scores where job_id = any(:jobs) and run_ids <@ cast(:runs as integer[])
    order by run_ids
"""


def runs_of(connection: Connection, jobs_or_names: Sequence[Reference]) -> list[Any]:
    """A number is a job's id. A name stands for its system's runs."""
    found: dict[int, Any] = {}
    for one in jobs_or_names:
        if not is_id(one):
            runs: Sequence[Any] = runs_meant(connection, one)
        elif not (runs := runs_of_jobs(connection, [checked_job(connection, int(one))])):
            raise UsageError(f"job {one} is a build, which has no results")
        found |= {run.id: run for run in runs}
    return [found[run_id] for run_id in sorted(found)]


def results(
    connection: Connection, runs: Sequence[Any], by: str, selection: Selection
) -> RowStream:
    choices = list(dict.fromkeys([*BREAKDOWNS, *SPLITS, BY_SEED]))
    if by not in choices:
        raise UnknownNameError("breakdown", by, choices)
    selection = selection.for_splits([by])
    if by == BY_SEED and selection == Selection():
        return seed_means(connection, only_finished(runs))
    if by in BREAKDOWNS and selection in (Selection(), Selection(average="macro")):
        rows = run_results(connection, runs, by, selection.average)
    elif by == "run" or by in SPLITS:
        rows = _tallied(connection, only_finished(runs), by, selection)
    else:
        raise UsageError(f"results by {by} take no subset, grain or average; try `table`, or SQL")
    return _with_systems(connection, rows, runs)


def seed_means(connection: Connection, runs: Sequence[Any]) -> RowStream:
    ids = {"jobs": list({run.job_id for run in runs}), "runs": [run.id for run in runs]}
    return RowStream(*query(connection, _SEEDS, **ids))


def _with_systems(connection: Connection, rows: RowStream, runs: Sequence[Any]) -> RowStream:
    """At the end of each row, so that the columns of the view keep their places."""
    added = [column for column in SYSTEM_COLUMNS if column not in rows.columns]
    names = {id_: resources.by_id(connection, id_).name for id_ in {r.dataset_id for r in runs}}
    about = {}
    for run in runs:
        known = {**run._mapping, "dataset": names[run.dataset_id]}
        about[run.id] = [known[column] for column in added]
    at = rows.columns.index("run_id")
    return RowStream([*rows.columns, *added], ((*row, *about[row[at]]) for row in rows.values))


def _tallied(
    connection: Connection, runs: Sequence[Any], by: str, selection: Selection
) -> RowStream:
    from wsdbatch.analysis.splits import nothing_selected  # slow to import
    from wsdbatch.analysis.tallying import Tallier

    def rows_of(run: Any, tallier: Tallier) -> Iterator[tuple[Any, ...]]:
        instances, numbers = tallier.selected(run)
        parts = {"": numbers} if by == "run" else instances.divided(by, numbers)
        for value, part in parts.items() if len(numbers) else ():
            tallies = tallier.tallies(run, part)
            scores: Sequence[Any] = tallies.averages(selection.average == "sense")
            if selection.average == "micro":
                correct, attempted, _ = tallies.counts.sum(axis=0).tolist()
                scores = Scores.of(len(part), int(attempted), correct)
            named = [] if by == "run" else value.rsplit(".", 1) if by == "word" else [value]
            yield (run.id, *named, *scores)

    # With no training set named, each run has its own division into seen and unseen.
    is_own = not selection.train and "seen" in (by, *selection.only)
    groups = [[run] for run in runs] if is_own else [runs]
    values = []
    for group in groups:
        tallier = Tallier(connection, group, selection)
        values += [row for run in group for row in rows_of(run, tallier)]
    if not values:
        raise nothing_selected(selection, list(tallier.datasets.values()))
    named = {"run": [], "word": ["lemma", "pos"]}.get(by, [SPLITS.get(by, by)])
    counted = {"macro": ["words"], "sense": ["senses"]}.get(selection.average, Scores._fields[:3])
    return RowStream(["run_id", *named, *counted, *Scores._fields[3:]], values)

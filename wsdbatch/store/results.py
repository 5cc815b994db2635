"""Reading results, through the same views that users query."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from wsdbatch.common.progress import notice
from wsdbatch.errors import UnknownNameError, UsageError, WsdError
from wsdbatch.store.queries import RowStream, stream
from wsdbatch.store.runs import not_done, runs_of_jobs
from wsdbatch.store.tables import answers, datasets, instances


class Breakdown(NamedTuple):
    view: str
    order: str
    column: str | None = None  # of `instance_results`, where a macro average makes sense


BREAKDOWNS = {
    "run": Breakdown("run_scores", "run_id", "run_id"),
    "pos": Breakdown("pos_scores", "strpos('nvar', pos)", "pos"),
    "word": Breakdown("word_scores", "lemma, pos"),
    "sense": Breakdown("sense_counts", "lemma, pos, answered desc, sense"),
    "instance": Breakdown("instance_results", "document, char_start, instance"),
    "grain": Breakdown("grain_scores", "strpos('fine coarse mixed', grain)"),
    "polysemy": Breakdown("polysemy_scores", "polysemy", "polysemy"),
    "source": Breakdown("source_scores", "source", "source"),
    "first": Breakdown("first_sense_scores", "gold_is_first", "gold_is_first"),
    "seen": Breakdown("seen_scores", "gold_was_seen", "gold_was_seen"),
}
_MACRO = """
    select {groups}, (select method from runs where id = run_id), count(*) as words,
        avg(precision) as precision, avg(recall) as recall, avg(f1) as f1
    from (
        select {groups}, sum(correct) / nullif(count(answer), 0) as precision,
            avg(correct) as recall, 2 * sum(correct) / (count(answer) + count(*)) as f1
        from instance_results where run_id = any(:runs) group by {groups}, lemma, pos
    ) as by_word
    group by {groups} order by run_id, {order}
"""


def job_results(
    connection: Connection, job_ids: Sequence[int], by: str = "run", average: str = "micro"
) -> RowStream:
    return run_results(connection, runs_of_jobs(connection, job_ids), by, average)


def run_results(connection: Connection, runs: Sequence[Any], by: str, average: str) -> RowStream:
    """A micro average counts every instance alike, and a macro average every word.

    Only a row for a whole run shows its state, so every other kind covers finished runs alone.
    """
    if by not in BREAKDOWNS:
        raise UnknownNameError("breakdown", by, BREAKDOWNS)
    if average not in ("micro", "macro"):
        raise UnknownNameError("average", average, ["micro", "macro"])
    view, order, column = BREAKDOWNS[by]
    sql = f"select * from {view} where run_id = any(:runs) order by run_id, {order}"
    if average == "macro":
        if column is None:
            raise UsageError(f"results by {by} have no macro average")
        groups = ", ".join(dict.fromkeys(["run_id", column]))
        sql = _MACRO.format(groups=groups, order=order)

    if not shows_state(by, average):
        runs = only_finished(runs)
    if by == "seen":
        runs = _only(runs, partial(_was_trained, connection), _not_trained, UsageError)
    if by == "first":
        runs = _only(runs, partial(_has_first_senses, connection), _no_first_senses, UsageError)
    if by == "grain" and not all(_has_sense_map(connection, run) for run in runs):
        notice("A data set that has no sense map has fine scores only")
    return stream(connection, sql, runs=[run.id for run in runs])


def shows_state(by: str, average: str) -> bool:
    return (by, average) == ("run", "micro")


def only_finished(runs: Sequence[Any]) -> list[Any]:
    return _only(runs, lambda run: run.state == "done", not_done, WsdError)


def _only(
    runs: Sequence[Any],
    is_wanted: Callable[[Any], bool],
    why_not: Callable[[Any], str],
    error: type[WsdError],
) -> list[Any]:
    """Say which runs are left out. If all are, that is an error."""
    wanted = list(filter(is_wanted, runs))
    left_out = [run for run in runs if run not in wanted]
    if left_out and not wanted:
        raise error(why_not(left_out[0]))
    for run in left_out:
        notice(f"Left out: {why_not(run)}")
    return wanted


def _has_sense_map(connection: Connection, run: Any) -> bool:
    return bool(connection.scalar(select(datasets.c.groups).filter_by(dataset_id=run.dataset_id)))


def _has_first_senses(connection: Connection, run: Any) -> bool:
    """Or else no gold senses, so that nothing could be taken for a score."""
    columns = select(*instances.c["gold_is_first", "gold"]).filter_by(dataset_id=run.dataset_id)
    is_first, gold = connection.execute(columns.limit(1)).first() or (None, [])
    return is_first is not None or not gold


def _no_first_senses(run: Any) -> str:
    return f"run {run.id} is in {run.inventory}, which has no sense order"


def _was_trained(connection: Connection, run: Any) -> bool:
    first_answer = select(answers.c.gold_was_seen).filter_by(run_id=run.id).limit(1)
    return connection.scalar(first_answer) is not None


def _not_trained(run: Any) -> str:
    return f"run {run.id} was not trained here, so name its training set with --train"

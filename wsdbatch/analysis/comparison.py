"""Compares two runs on the same instances."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.scoring.groupings import Grouping
from wsdbatch.scoring.scorer import Scores
from wsdbatch.scoring.significance import Floats, mcnemar, paired_bootstrap
from wsdbatch.store import resources
from wsdbatch.store.datasets import require_gold
from wsdbatch.store.queries import query
from wsdbatch.store.runs import finished_run

_GROUP_COLUMNS = {
    Grouping.INSTANCE: "number",
    Grouping.SENTENCE: "sentence",
    Grouping.DOCUMENT: "document_number",
    Grouping.WORD: "pos, lemma",
}
_INSTANCES = """
    select lemma, pos, dense_rank() over (order by {group_columns}) - 1
    from answers join instances on number = instance and dataset_id = :dataset_id
    where run_id = :run_id order by instance
"""
_OUTCOMES = """
    select credit, (label is not null)::int from answers where run_id = :run_id order by instance
"""


class _Instance(NamedTuple):
    lemma: str
    pos: str
    group: int  # counted from 0


class WordChange(NamedTuple):
    lemma: str
    pos: str
    total: int
    change: float  # the first run's right answers less the second's


class Comparison(NamedTuple):
    summary: dict[str, Any]
    gained: list[WordChange]
    lost: list[WordChange]

    def as_dict(self) -> dict[str, Any]:
        return self.summary | {
            "gained": {f"{word.lemma}.{word.pos}": word.change for word in self.gained},
            "lost": {f"{word.lemma}.{word.pos}": word.change for word in self.lost},
        }


def compare(
    connection: Connection,
    first: int,
    second: int,
    resamples: int = 10_000,
    seed: int = 0,
    words: int = 10,
    unit: str = Grouping.SENTENCE,
) -> Comparison:
    """Differences are the first run's score less the second's."""
    if unit not in list(Grouping):
        raise UnknownNameError("unit", unit, Grouping)
    first_run, second_run = finished_run(connection, first), finished_run(connection, second)
    _require_same_instances(connection, first_run, second_run)
    dataset_id = first_run.dataset_id
    require_gold(connection, dataset_id, "compare")

    sql = _INSTANCES.format(group_columns=_GROUP_COLUMNS[Grouping(unit)])
    rows = query(connection, sql, run_id=first, dataset_id=dataset_id).values
    instances = [_Instance(*row) for row in rows]
    groups = np.array([instance.group for instance in instances])
    first_outcomes, second_outcomes = _outcomes(connection, first), _outcomes(connection, second)
    first_credits, second_credits = first_outcomes[:, 0], second_outcomes[:, 0]
    summary = {
        "first": first,
        "second": second,
        "total": len(instances),
        "first_f1": _f1(first_outcomes),
        "second_f1": _f1(second_outcomes),
        **paired_bootstrap(
            first_outcomes, second_outcomes, resamples, seed, groups=groups
        )._asdict(),
        **mcnemar(first_credits, second_credits, groups)._asdict(),
        "unit": str(unit),
        "units": int(groups.max()) + 1,
    }
    changes = _word_changes(instances, first_credits - second_credits)
    gained = [word for word in changes if word.change > 0]
    lost = [word for word in changes if word.change < 0]
    return Comparison(summary, gained[:words], lost[:words])


def _outcomes(connection: Connection, run_id: int) -> Floats:
    """A row (credit, attempted) for each instance."""
    return np.array(
        [tuple(row) for row in query(connection, _OUTCOMES, run_id=run_id).values], float
    )


def _f1(outcomes: Floats) -> float:
    credit, attempted = outcomes.sum(axis=0)
    return float(Scores.of(len(outcomes), attempted, credit).f1)


def _word_changes(instances: Sequence[_Instance], changes: Floats) -> list[WordChange]:
    """The largest first."""
    totals = Counter((instance.lemma, instance.pos) for instance in instances)
    sums: dict[tuple[str, str], float] = defaultdict(float)
    for instance, change in zip(instances, changes.tolist(), strict=True):
        sums[instance.lemma, instance.pos] += change
    words = [WordChange(*word, totals[word], round(change, 9)) for word, change in sums.items()]
    return sorted(words, key=lambda word: -abs(word.change))


def _require_same_instances(connection: Connection, first: Any, second: Any) -> None:
    first_set, second_set = (resources.by_id(connection, run.dataset_id) for run in (first, second))
    if first_set.checksum != second_set.checksum:
        cause = f"run {first.id} is on {first_set.name} and run {second.id} on {second_set.name}"
    elif first.pos != second.pos:
        covers = " and ".join(f"run {run.id} covers {','.join(run.pos)}" for run in (first, second))
        cause = f"{covers}; `submit` and `answers import` both take --pos"
    else:
        return
    raise UsageError(f"the runs are on different instances: {cause}")

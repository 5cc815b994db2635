"""Compares two runs on the same instances."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from wsdbatch.errors import UsageError
from wsdbatch.scoring.scorer import Scores
from wsdbatch.scoring.significance import mcnemar, paired_bootstrap
from wsdbatch.store import resources
from wsdbatch.store.datasets import require_gold
from wsdbatch.store.queries import query
from wsdbatch.store.runs import finished_run

_ANSWERS = """
    select lemma, pos, credit, (label is not null)::int
    from answers join instances on number = instance and dataset_id = :dataset_id
    where run_id = :run_id order by instance
"""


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
        gained, lost = ({f"{w.lemma}.{w.pos}": w.change for w in words} for words in self[1:])
        return self.summary | {"gained": gained, "lost": lost}


def compare(
    connection: Connection,
    first: int,
    second: int,
    resamples: int = 10_000,
    seed: int = 0,
    words: int = 10,
) -> Comparison:
    """Differences are the first run's score less the second's."""
    runs = [finished_run(connection, run_id) for run_id in (first, second)]
    _require_same_instances(connection, *runs)
    require_gold(connection, runs[0].dataset_id, "compare")
    rows = [query(connection, _ANSWERS, run_id=r.id, dataset_id=r.dataset_id).values for r in runs]
    one, other = (np.array([row[2:] for row in own], float) for own in rows)
    f1s = [Scores.of(len(own), own[:, 1].sum(), own[:, 0].sum()).f1 for own in (one, other)]
    summary: dict[str, Any] = {"first": first, "second": second, "total": len(one)}
    summary |= {"first_f1": float(f1s[0]), "second_f1": float(f1s[1])}
    summary |= paired_bootstrap(one, other, resamples, seed)._asdict()
    summary |= mcnemar(one[:, 0], other[:, 0])._asdict()

    totals = Counter((lemma, pos) for lemma, pos, *_ in rows[0])
    changes = dict.fromkeys(totals, 0.0)
    for (lemma, pos, *_), change in zip(rows[0], (one - other)[:, 0].tolist(), strict=True):
        changes[lemma, pos] += change
    ranked = [WordChange(*word, totals[word], round(change, 9)) for word, change in changes.items()]
    ranked.sort(key=lambda word: -abs(word.change))
    gained, lost = ([word for word in ranked if sign * word.change > 0][:words] for sign in (1, -1))
    return Comparison(summary, gained, lost)


def _require_same_instances(connection: Connection, first: Any, second: Any) -> None:
    one, other = (resources.by_id(connection, run.dataset_id) for run in (first, second))
    if one.checksum != other.checksum:
        cause = f"run {first.id} is on {one.name} and run {second.id} on {other.name}"
    elif first.pos != second.pos:
        covers = " and ".join(f"run {run.id} covers {','.join(run.pos)}" for run in (first, second))
        cause = f"{covers}; `submit` and `answers import` both take --pos"
    else:
        return
    raise UsageError(f"the runs are on different instances: {cause}")

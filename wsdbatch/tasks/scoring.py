"""Gives answers their credit, and checks that a run has answered with senses at all."""

import json
from collections.abc import Sequence

from sqlalchemy import Connection, text

from wsdbatch.datasets.labels import LabelMap
from wsdbatch.methods.evidence import Answer
from wsdbatch.queue.chunks import Failure, Fault, Lease, Piece
from wsdbatch.scoring.scorer import credits
from wsdbatch.store.answers import Graded

# The runs of a stage that chose more labels that are no senses than labels that are.
_MOSTLY_NO_SENSES = """
    select run_id, wrong, chosen, example
    from (
        select distinct unnest(run_ids) as run_id from chunks
        where job_id = :job_id and stage = :stage
    ) as of_stage, lateral (
        select count(*) as wrong, min(label) as example from answers
        where run_id = of_stage.run_id and not is_sense
    ) as no_senses, lateral (
        select count(is_sense) as chosen from answers where wrong > 0 and run_id = of_stage.run_id
    ) as choices
    where 2 * wrong > chosen
"""


def grade(
    run_id: int, instance: int, answer: Answer, gold: Sequence[str], label_map: LabelMap
) -> Graded:
    _require_storable(answer)
    if label_map.labels:
        answer = answer.relabelled(label_map.label_of)
    seen = answer.labels_seen
    gold_was_seen = None if seen is None else any(label in seen for label in gold)
    earned = credits({answer.label: 1.0} if answer.label else {}, gold, label_map.groups)
    return Graded(run_id, instance, answer, gold_was_seen, earned)


def _require_storable(answer: Answer) -> None:
    """Here a fault is one run's. When the chunk is stored, it would be that of them all."""
    if answer.details and "\\u0000" in json.dumps(answer.details, allow_nan=False):
        raise ValueError("the details of an answer cannot hold a NUL")
    if "\0" in "".join(answer.scores):  # joining also refuses any label that is not text
        raise ValueError("a label cannot hold a NUL")
    if answer.confidence is not None and not 0 <= answer.confidence <= 1:
        raise ValueError(f"a confidence is from 0 to 1, not {answer.confidence}")


def fail_runs_that_answer_no_senses(connection: Connection, lease: Lease) -> list[Failure]:
    """Such a run would get a score from the words with one sense, which the engine answers."""
    rows = connection.execute(
        text(_MOSTLY_NO_SENSES), {"job_id": lease.job_id, "stage": lease.stage}
    )
    failures = []
    for run_id, wrong, chosen, example in rows:
        problem = f"{wrong:,} of the {chosen:,} labels that it chose are not senses of their words"
        fault = Fault(f"{problem}, such as {example[:100]!r}; score each sense by its `key`")
        failures.append(Failure(Piece(range(0), [run_id]), fault))
    return failures

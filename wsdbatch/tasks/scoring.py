"""Gives answers their credit, and checks that a run has answered with senses at all."""

import json
from collections.abc import Sequence
from functools import cache

from sqlalchemy import Connection, text

from wsdbatch.datasets.labels import LabelMap
from wsdbatch.inventories.base import Inventory
from wsdbatch.methods.evidence import Answer
from wsdbatch.queue.chunks import Failure, Fault, Lease, Piece
from wsdbatch.scoring.scorer import credits
from wsdbatch.store.answers import Graded
from wsdbatch.store.corpus_answers import Answered
from wsdbatch.text.instances import Instance

# Those of some runs that have just ended a stage, and chose more labels that are no senses than
# labels that are.
_MOSTLY_NO_SENSES = """
    select run_id, wrong, chosen, example
    from (
        select run_id from unnest(cast(:run_ids as integer[])) as run_id where not exists (
            select from chunks
            where job_id = :job_id and stage = :stage and run_id = any(run_ids)
                and state <> 'done' and state <> 'failed'
        )
    ) as ended, lateral (
        select count(*) as wrong, min(label) as example from answers
        where run_id = ended.run_id and not is_sense
    ) as no_senses, lateral (
        select count(is_sense) as chosen from answers where wrong > 0 and run_id = ended.run_id
    ) as choices
    where 2 * wrong > chosen
"""


class Grader:
    def __init__(self, run_id: int, inventory: Inventory, label_map: LabelMap) -> None:
        self._run_id, self._label_map = run_id, label_map
        self._keys = cache(inventory.keys)

    def grade(self, instance: Instance, answer: Answer, gold: Sequence[str]) -> Graded:
        _require_storable(answer)
        is_sense = self._is_sense(answer, instance, gold)
        if self._label_map.labels:
            answer = answer.relabelled(self._label_map.label_of)
        seen = answer.labels_seen
        gold_was_seen = None if seen is None else any(label in seen for label in gold)
        earned = credits({answer.label: 1.0} if answer.label else {}, gold, self._label_map.groups)
        return Graded(self._run_id, instance.number, answer, gold_was_seen, earned, is_sense)

    def without_gold(self, instance: Instance, answer: Answer) -> Answered:
        _require_storable(answer)
        return Answered(
            self._run_id, instance, answer, len(self._keys(answer.word or instance.word))
        )

    def _is_sense(self, answer: Answer, instance: Instance, gold: Sequence[str]) -> bool | None:
        """None where the method had no choice to make."""
        senses = self._keys(instance.phrase)
        if answer.label is None or answer.backed_off or senses == [answer.label]:
            return None
        known = senses, self._keys(instance.word), answer.labels_seen or (), gold
        return any(answer.label in labels for labels in known)


def _require_storable(answer: Answer) -> None:
    """Here a fault is one run's. When the chunk is stored, it would be that of them all."""
    if not isinstance(answer, Answer):
        raise TypeError(
            f"`answer` must give Answers, as `decide` does, not {type(answer).__name__}"
        )
    # Joining refuses a label that is not text, and encoding refuses half of a surrogate pair.
    text = "".join([answer.label or "", answer.reason or "", *answer.scores])
    if answer.details:
        text += json.dumps(answer.details, allow_nan=False, ensure_ascii=False)
    if b"\0" in text.encode() or "\\u0000" in text:
        raise ValueError("an answer cannot hold a NUL")
    if answer.confidence is not None and not 0 <= answer.confidence <= 1:
        raise ValueError(f"a confidence is from 0 to 1, not {answer.confidence}")


def fail_runs_that_answer_no_senses(connection: Connection, lease: Lease) -> list[Failure]:
    """Such a run would get a score from the words with one sense, which the engine answers."""
    chunk = {"job_id": lease.job_id, "stage": lease.stage, "run_ids": lease.run_ids}
    rows = connection.execute(text(_MOSTLY_NO_SENSES), chunk)
    failures = []
    for run_id, wrong, chosen, example in rows:
        problem = f"{wrong:,} of the {chosen:,} labels that it chose are not senses of their words"
        fault = Fault(f"{problem}, such as {example[:100]!r}; score each sense by its `key`")
        failures.append(Failure(Piece(range(0), [run_id]), fault))
    return failures

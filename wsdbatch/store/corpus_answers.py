"""A run's answers for running text. A row has those of a passage, as arrays."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from wsdbatch.datasets.writing.sentences import Chosen
from wsdbatch.inventories.words import Word
from wsdbatch.methods.evidence import Answer
from wsdbatch.store.bulk import binary_rows, copy_rows
from wsdbatch.store.candidates import list_id, load_candidate_lists, save_candidate_lists
from wsdbatch.store.tables import passage_answers
from wsdbatch.text.instances import NUMBERS_IN_PASSAGE, Instance

TIED, BACKED_OFF = 1, 2  # flags
_CHOSEN = """
    select passage, sentence_numbers, positions, lemmas, parts_of_speech, labels, confidences
    from passage_answers where run_id = %s and passage = any(%b::int[])
"""


class Answered(NamedTuple):
    run_id: int
    instance: Instance
    answer: Answer
    polysemy: int


def save_corpus_answers(
    connection: Connection, dataset_id: int, answered: Sequence[Answered]
) -> None:
    save_candidate_lists(connection, dataset_id, (one.answer for one in answered))
    of_passage = defaultdict(list)
    for one in answered:
        of_passage[one.run_id, one.instance.document].append(one)
    copy_rows(connection, passage_answers, (_row(*key, of_passage[key]) for key in of_passage))


def _row(run_id: int, passage: int, answered: Sequence[Answered]) -> tuple[Any, ...]:
    """Arrays with no nulls are quicker to send, so an empty text or NaN stands for one."""
    _, instances, answers, polysemies = zip(*answered, strict=True)
    first = passage * NUMBERS_IN_PASSAGE
    words = (answer.word or one.word for one, answer in zip(instances, answers, strict=True))
    details = [answer.details for answer in answers]
    return (
        *(run_id, passage, sum(answer.label is not None for answer in answers)),
        tuple([one.number - first for one in instances]),
        tuple([one.sentence_number - first for one in instances]),
        tuple([one.position for one in instances]),
        *zip(*(one.characters for one in instances), strict=True),
        *zip(*words, strict=True),
        polysemies,
        [answer.label or "" for answer in answers],
        tuple([TIED * answer.tied + BACKED_OFF * answer.backed_off for answer in answers]),
        [answer.reason or "" for answer in answers],
        tuple([math.nan if answer.confidence is None else answer.confidence for answer in answers]),
        [list_id(tuple(answer.scores)) for answer in answers],
        tuple(accumulate(len(answer.scores) for answer in answers)),
        tuple([score for answer in answers for score in answer.scores.values()]),
        details if any(details) else None,
    )


def load_corpus_answers(
    connection: Connection, run: Any, numbers: Sequence[int]
) -> dict[int, Answer]:
    """All those of the passages that these instances are in, by number."""
    wanted = passage_answers.c.passage.in_({number // NUMBERS_IN_PASSAGE for number in numbers})
    found = {}
    for row in connection.execute(select(passage_answers).filter_by(run_id=run.id).where(wanted)):
        labels_of = load_candidate_lists(connection, run.dataset_id, set(row.candidate_lists))
        for at, number in enumerate(row.instances):
            labels, end = labels_of.get(row.candidate_lists[at], []), row.score_ends[at]
            found[row.passage * NUMBERS_IN_PASSAGE + number] = Answer(
                row.labels[at] or None,
                bool(row.flags[at] & TIED),
                bool(row.flags[at] & BACKED_OFF),
                row.reasons[at] or None,
                row.details[at] if row.details else None,
                dict(zip(labels, row.scores[end - len(labels) : end], strict=True)),
                _or_none(row.confidences[at]),
                word=Word(row.lemmas[at], row.parts_of_speech[at]),
            )
    return found


def load_chosen(
    connection: Connection, run_id: int, numbers: Sequence[int]
) -> Iterator[tuple[int, dict[tuple[int, int], Chosen]]]:
    """For each of these passages that has any, by sentence and position."""
    for passage, *arrays in binary_rows(connection, _CHOSEN, run_id, list(numbers)):
        yield (
            passage,
            {
                (sentence, position): Chosen(Word(lemma, pos), label or None, _or_none(confidence))
                for sentence, position, lemma, pos, label, confidence in zip(*arrays, strict=True)
            },
        )


def passages_with(connection: Connection, run_id: int, lemmas: Sequence[str]) -> list[int]:
    query = select(passage_answers.c.passage).filter_by(run_id=run_id)
    return sorted(connection.scalars(query.where(passage_answers.c.lemmas.overlap(list(lemmas)))))


def _or_none(confidence: float) -> float | None:
    return None if math.isnan(confidence) else round(confidence, 6)

"""Answers in the database, each with its credit and the scores of its candidates."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ARRAY, Connection, Integer, any_, literal, select

from wsdbatch.datasets.labels import OWN_TEXT, UNIFIED
from wsdbatch.methods.evidence import Answer
from wsdbatch.scoring.answer_files import format_answer
from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.candidates import list_id, save_candidate_lists
from wsdbatch.store.corpora import is_corpus
from wsdbatch.store.corpus_answers import load_corpus_answers
from wsdbatch.store.datasets import load_label_map
from wsdbatch.store.queries import ROWS_AT_ONCE, stream
from wsdbatch.store.runs import finished_run
from wsdbatch.store.tables import answers, candidate_lists, instances

_OF_CORPUS = """
    select instance, answer from instance_results where run_id = :run_id and answer is not null
    order by substring(instance from '[0-9]+')::int, char_start
"""


class Graded(NamedTuple):
    """An answer under its data set's labels, with what it earns."""

    run_id: int
    instance: int
    answer: Answer
    gold_was_seen: bool | None
    credits: Sequence[float | None]  # at each grain
    is_sense: bool | None = None  # of its word; None if the method had no choice to make


def save_answers(connection: Connection, dataset_id: int, graded: Sequence[Graded]) -> None:
    save_candidate_lists(connection, dataset_id, (one.answer for one in graded))
    copy_rows(connection, answers, map(_answer_row, graded))


def _answer_row(graded: Graded) -> tuple[Any, ...]:
    answer = graded.answer
    candidate_list = list_id(tuple(answer.scores)) if answer.scores else None
    scores = list(answer.scores.values()) or None
    return (
        *(graded.run_id, graded.instance, answer.label, answer.tied, answer.backed_off),
        *(answer.reason, answer.details, graded.gold_was_seen, *graded.credits),
        *(answer.confidence, candidate_list, scores, graded.is_sense),
    )


def load_answers(connection: Connection, run: Any, numbers: Sequence[int]) -> dict[int, Answer]:
    """A run's answers for these instances, by number, under its data set's labels."""
    if is_corpus(resources.by_id(connection, run.dataset_id).details):
        return load_corpus_answers(connection, run, numbers)
    its_list = (candidate_lists.c.dataset_id == run.dataset_id) & (
        candidate_lists.c.id == answers.c.candidate_list
    )
    wanted = literal(list(numbers), ARRAY(Integer))  # as one parameter, however many they are
    query = (
        select(answers, candidate_lists.c.labels)
        .outerjoin(candidate_lists, its_list)
        .where(answers.c.run_id == run.id, answers.c.instance == any_(wanted))
    )
    return {
        row.instance: Answer(
            row.label,
            row.tied,
            row.backed_off,
            row.reason,
            row.details,
            scores=imported_weights(run, row.details)
            or dict(zip(row.labels or [], row.scores or [], strict=True)),
            confidence=row.confidence,
        )
        for row in connection.execute(query)
    }


def imported_weights(run: Any, details: Mapping[str, Any] | None) -> dict[str, float]:
    """The senses that an imported answer is spread over, if there are several."""
    return dict(details["weights"]) if details and "answers" in run.signed else {}


def answer_lines(connection: Connection, run_id: int) -> Iterator[str]:
    """In the order of the text, without the instances that have no answer."""
    run = finished_run(connection, run_id)
    dataset_id = run.dataset_id
    if is_corpus(resources.by_id(connection, dataset_id).details):
        for name, label in stream(connection, _OF_CORPUS, run_id=run_id).values:
            yield format_answer([name], {label: 1.0})
        return
    style = load_label_map(connection, dataset_id).style
    item = [] if style in (UNIFIED, OWN_TEXT) else [instances.c.item]
    query = (
        select(*item, instances.c.name, answers.c.label, answers.c.details)
        .join(answers, answers.c.instance == instances.c.number)
        .where(instances.c.dataset_id == dataset_id, answers.c.run_id == run_id)
        .where(answers.c.label.is_not(None))
        .order_by(instances.c.sentence, instances.c.position)
    )
    for *names, label, details in connection.execute(
        query.execution_options(yield_per=ROWS_AT_ONCE)
    ):
        yield format_answer(names, imported_weights(run, details) or {label: 1.0})

"""Turns the stages that a job's methods declare into stages of the queue."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from wsdbatch.errors import WsdError
from wsdbatch.methods.method import Method
from wsdbatch.methods.stages import Unit
from wsdbatch.queue.planning import OnFailure, StagePlan
from wsdbatch.store.corpora import is_corpus
from wsdbatch.store.resources import Resource
from wsdbatch.tasks.units import PASSAGE, Scope

CHUNKS_WANTED = 64  # enough to keep a few dozen workers busy, and to lose little in a crash
SMALLEST_CHUNK, LARGEST_CHUNK = 200, 1000  # instances; a chunk costs as much as some 50 of lesk
LARGEST_OF_CORPUS = 10_000
MAX_ANSWERS = 20_000  # in a chunk, over all the runs of a sweep


class Scored(NamedTuple):
    """The instances that a job answers."""

    dataset: Resource
    pos: Sequence[str]
    total: int


def plan_stages(
    connection: Connection,
    methods: Mapping[int, Method],
    scored: Scored,
    loaded: Mapping[tuple[str, str], Resource],
    chunk_size: int | None,
) -> Iterator[StagePlan]:
    """`methods` are by the id of their run.

    Runs with the same resources and stages share their chunks. Each such group is finished before
    the next starts, so a worker loads each word space or model once, and needs one at a time.
    """
    groups = defaultdict(list)
    for run_id, method in methods.items():
        groups[*method.resources.items(), *method.stages()].append(run_id)
    for run_ids in groups.values():
        method = methods[run_ids[0]]
        size = chunk_size or _chunk_size(scored, len(run_ids))
        for task, scope, on_failure in _scopes(method, scored, loaded):
            if spans := scope.spans(connection, size):
                yield StagePlan(scope.stage, task, scope._asdict(), spans, run_ids, on_failure)


def _scopes(
    method: Method, scored: Scored, loaded: Mapping[tuple[str, str], Resource]
) -> Iterator[tuple[str, Scope, OnFailure]]:
    scored_id = scored.dataset.id
    in_passages = is_corpus(scored.dataset.details)
    for stage in method.stages():
        if in_passages and stage.optional:  # a passage already has each of its sentences once
            continue
        parameter = stage.dataset_parameter
        dataset_id = loaded[method.resources[parameter]].id if parameter else scored_id
        scope = Scope(
            stage.name,
            PASSAGE if in_passages and not parameter and stage.unit != Unit.WHOLE else stage.unit,
            dataset_id,
            scored_id,
            scored.pos,
            stage.most_per_word,
            stage.may_be_incomplete,
        )
        # The job goes on after a failure, for the sake of the runs that have had none.
        yield "prepare", scope, OnFailure.IGNORE if stage.optional else OnFailure.CONTINUE
    yield "score", answering_scope(method, scored), OnFailure.CONTINUE


def answering_scope(method: Method, scored: Scored) -> Scope:
    if method.unit not in (Unit.INSTANCE, Unit.WORD, Unit.DOCUMENT):
        raise WsdError(f"a method answers by instance, word or document, not by {method.unit}")
    unit = PASSAGE if is_corpus(scored.dataset.details) else method.unit
    return Scope("score", unit, scored.dataset.id, scored.dataset.id, scored.pos)


def _chunk_size(scored: Scored, runs: int) -> int:
    largest = LARGEST_OF_CORPUS if is_corpus(scored.dataset.details) else LARGEST_CHUNK
    return min(max(scored.total // CHUNKS_WANTED, SMALLEST_CHUNK), largest, MAX_ANSWERS // runs)

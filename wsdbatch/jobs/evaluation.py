"""The tasks of an evaluation: training by word, and scoring by word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

from sqlalchemy import Connection, select

from wsdbatch.datasets.model import Example
from wsdbatch.jobs.leases import Commit, Lease
from wsdbatch.jobs.toolbox import Toolbox
from wsdbatch.lexicon.words import Word
from wsdbatch.methods.base import Answer, Learner, Untrained, disambiguate, sense_keys
from wsdbatch.methods.parameters import DATASET, named_resources
from wsdbatch.methods.registry import method_class
from wsdbatch.scoring.scorer import credit
from wsdbatch.signatures import sign
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.datasets import Stored, load_range, load_words
from wsdbatch.store.models import ModelKey, load_models, save_models, trained
from wsdbatch.store.tables import answers, runs


class Run(NamedTuple):
    id: int
    dataset_id: int
    method: Any
    model_signature: str  # leaves out whatever training does not depend on


def train(lease: Lease, toolbox: Toolbox) -> Commit:
    """Fit a model for each word of the chunk, unless an earlier run has left one."""
    with toolbox.engine.connect() as connection:
        job_runs = _runs(connection, lease)
        words = _by_word(load_range(connection, job_runs[0].dataset_id, lease.span, 0))
    fitted: dict[int, dict[ModelKey, Any]] = defaultdict(dict)
    for run in {run.model_signature: run for run in job_runs}.values():
        learner = cast(Learner, run.method)
        with toolbox.engine.connect() as connection:
            known = {key.word for key in trained(connection, run.model_signature, words)}
        missing = [word for word in words if word not in known]
        examples = {
            parameter: _examples(toolbox, name, missing, learner.reach)
            for parameter, (namespace, name) in named_resources(learner).items()
            if namespace == DATASET
        }
        owner = fitted[toolbox.resource(DATASET, learner.train).id]
        for word in missing:
            own = {parameter: found.get(word, []) for parameter, found in examples.items()}
            owner[ModelKey(run.model_signature, word, 0)] = learner.fit(word, own, toolbox)

    def commit(connection: Connection) -> None:
        for dataset_id, models in sorted(fitted.items()):
            save_models(connection, dataset_id, models)

    return commit


def score(lease: Lease, toolbox: Toolbox) -> Commit:
    """Answer the chunk's instances for every run of the job. Methods never see the gold senses."""
    with toolbox.engine.connect() as connection:
        job_runs = _runs(connection, lease)
        reach = max(run.method.reach for run in job_runs)
        words = _by_word(load_range(connection, job_runs[0].dataset_id, lease.span, reach))
    answer = _untrained_answers if isinstance(job_runs[0].method, Untrained) else _learnt_answers
    rows = [
        (run.id, stored.number, *given, credit(given.label, stored.gold))
        for run, stored, given in answer(job_runs, words, toolbox)
    ]
    return lambda connection: copy_rows(connection, answers, rows)


def _untrained_answers(
    job_runs: Sequence[Run], words: dict[Word, list[Stored]], toolbox: Toolbox
) -> Iterator[tuple[Run, Stored, Answer]]:
    for word, group in words.items():
        instances = [stored.instance for stored in group]
        found = disambiguate([run.method for run in job_runs], word, instances, toolbox)
        for run, given in zip(job_runs, found, strict=True):
            yield from ((run, *pair) for pair in zip(group, given, strict=True))


def _learnt_answers(
    job_runs: Sequence[Run], words: dict[Word, list[Stored]], toolbox: Toolbox
) -> Iterator[tuple[Run, Stored, Answer]]:
    for run in job_runs:
        with toolbox.engine.connect() as connection:
            models = load_models(connection, run.model_signature, words)
        for word, group in words.items():
            model = models[ModelKey(run.model_signature, word, 0)]
            found = run.method.predict(model, [stored.instance for stored in group], toolbox)
            senses = sense_keys(word, toolbox)
            for stored, evidence in zip(group, found, strict=True):
                yield run, stored, run.method.decide(evidence, senses)


def _examples(
    toolbox: Toolbox, name: str, words: Sequence[Word], reach: int
) -> dict[Word, list[Example]]:
    """Only labels that WordNet has for the word are learnt, since no other could be right."""
    with toolbox.engine.connect() as connection:
        loaded = load_words(connection, toolbox.resource(DATASET, name).id, words, reach)
    examples = defaultdict(list)
    for word, group in _by_word(loaded).items():
        senses = sense_keys(word, toolbox)
        for _, instance, gold in group:
            if labels := tuple(label for label in gold if label in senses):
                examples[word].append(Example(instance, labels))
    return examples


def _runs(connection: Connection, lease: Lease) -> list[Run]:
    found = []
    for row in connection.execute(select(runs).where(runs.c.job_id == lease.job_id).order_by("id")):
        training = row.signed | {"dataset": None, "pos": None}
        training["params"] = row.params | {"backoff": None}
        method = method_class(row.method)(**row.params)
        found.append(Run(row.id, row.dataset_id, method, sign(training)))
    return found


def _by_word(loaded: Iterable[Stored]) -> dict[Word, list[Stored]]:
    words = defaultdict(list)
    for stored in loaded:
        words[stored.instance.word].append(stored)
    return words

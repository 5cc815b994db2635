"""Training a method that learns, by word, and answering from its stored models."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from sqlalchemy import Connection, Engine

from wsdbatch.errors import WsdError
from wsdbatch.methods.base import Answer, Model, sense_keys
from wsdbatch.methods.parameters import DATASET, NONE
from wsdbatch.queue.leases import Commit, Lease
from wsdbatch.store.instances import Stored, load_range
from wsdbatch.store.models import ModelKey, load_models, save_models, trained
from wsdbatch.tasks.examples import TrainingData, fold_of
from wsdbatch.tasks.runs import Run, by_word, dataset_of, runs_of
from wsdbatch.tasks.toolbox import Toolbox

SEEN = "labels seen in training"  # kept with each model


def train(lease: Lease, toolbox: Toolbox) -> Commit:
    """Fit a model for each word of the chunk and each fold, unless an earlier run has left one."""
    runs = runs_of(toolbox.connection, lease.job_id)
    words = by_word(load_range(toolbox.connection, runs[0].dataset_id, lease.span, 0))
    fitted: dict[int, dict[ModelKey, Model]] = defaultdict(dict)
    for run in {run.model_signature: run for run in runs}.values():
        learner = run.method
        wanted = {_model_key(run, stored) for group in words.values() for stored in group}
        missing = sorted(wanted - trained(toolbox.connection, run.model_signature, words))
        # Models last as long as their training set, or the lexicon if they have none.
        owner = ("lexicon", "wordnet") if learner.train == NONE else (DATASET, learner.train)
        examples = TrainingData(run, {key.word for key in missing}, toolbox)
        for key in missing:
            training = examples.about(key.word, key.fold)
            seen = {
                label for own in training.examples.values() for _, labels in own for label in labels
            }
            model = {**learner.fit(training, toolbox), SEEN: np.array(sorted(seen), str)}
            fitted[toolbox.resource(*owner).id][key] = model

    def commit(connection: Connection) -> None:
        for resource_id, models in sorted(fitted.items()):
            save_models(connection, resource_id, models)

    return commit


def words_of(engine: Engine, lease: Lease) -> list[range]:
    """A chunk of training, divided by word."""
    with engine.connect() as connection:
        dataset_id = dataset_of(connection, lease.job_id)
        words = by_word(load_range(connection, dataset_id, lease.span, 0))
    return [range(group[0].number, group[-1].number + 1) for group in words.values()]


def answers(
    run: Run, chunk: Sequence[Stored], toolbox: Toolbox
) -> Iterator[tuple[Stored, Answer, list[str]]]:
    """Each with the labels that its model was trained on."""
    groups = defaultdict(list)
    for stored in chunk:
        groups[_model_key(run, stored)].append(stored)
    models = load_models(toolbox.connection, run.model_signature, {key.word for key in groups})
    for key, group in groups.items():
        if key not in models:
            raise WsdError(f"training failed for {key.word.lemma}")
        found = run.method.predict(models[key], [stored.instance for stored in group], toolbox)
        senses = sense_keys(key.word, toolbox)
        for stored, evidence in zip(group, found, strict=True):
            yield stored, run.method.decide(evidence, senses), models[key][SEEN].tolist()


def model_for(run: Run, stored: Stored, toolbox: Toolbox) -> Model:
    key = _model_key(run, stored)
    if (model := load_models(toolbox.connection, key.signature, [key.word]).get(key)) is None:
        raise WsdError("the run's models were removed with their training set")
    return model


def _model_key(run: Run, stored: Stored) -> ModelKey:
    return ModelKey(run.model_signature, stored.instance.word, fold_of(stored, run.method.folds))

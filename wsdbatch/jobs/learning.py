"""Training a method that learns, by word, and answering from its stored models."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from sqlalchemy import Connection, Engine

from wsdbatch.datasets.inventory import LEXICAL_SAMPLE
from wsdbatch.datasets.model import Example
from wsdbatch.errors import WsdError
from wsdbatch.jobs.leases import Commit, Lease
from wsdbatch.jobs.runs import Run, by_word, dataset_of, runs_of
from wsdbatch.jobs.toolbox import Toolbox
from wsdbatch.lexicon.words import Word, is_sense_key, word_of_key
from wsdbatch.methods.base import Answer, Learner, Model, Training, sense_keys
from wsdbatch.methods.parameters import DATASET, NONE
from wsdbatch.store.datasets import Stored, load_range, load_words
from wsdbatch.store.models import ModelKey, load_models, save_models, trained

SEEN = "labels seen in training"  # kept with each model


def train(lease: Lease, toolbox: Toolbox) -> Commit:
    """Fit a model for each word of the chunk and each fold, unless an earlier run has left one."""
    with toolbox.engine.connect() as connection:
        runs = runs_of(connection, lease.job_id)
        words = by_word(load_range(connection, runs[0].dataset_id, lease.span, 0))
    fitted: dict[int, dict[ModelKey, Model]] = defaultdict(dict)
    for run in {run.model_signature: run for run in runs}.values():
        learner = run.method
        wanted = {_model_key(run, stored) for group in words.values() for stored in group}
        with toolbox.engine.connect() as connection:
            missing = sorted(wanted - trained(connection, run.model_signature, words))
        # Models last as long as their training set, or the lexicon if they have none.
        owner = ("lexicon", "wordnet") if learner.train == NONE else (DATASET, learner.train)
        for key, training in _trainings(run, missing, toolbox):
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
    with toolbox.engine.connect() as connection:
        models = load_models(connection, run.model_signature, {key.word for key in groups})
    for key, group in groups.items():
        if key not in models:
            raise WsdError(f"training failed for {key.word.lemma}")
        found = run.method.predict(models[key], [stored.instance for stored in group], toolbox)
        senses = sense_keys(key.word, toolbox)
        for stored, evidence in zip(group, found, strict=True):
            yield stored, run.method.decide(evidence, senses), models[key][SEEN].tolist()


def model_for(run: Run, stored: Stored, toolbox: Toolbox) -> Model:
    key = _model_key(run, stored)
    with toolbox.engine.connect() as connection:
        if (model := load_models(connection, key.signature, [key.word]).get(key)) is None:
            raise WsdError("the run's models were removed with their training set")
    return model


def _fold(stored: Stored, folds: int) -> int:
    """A word's instances have consecutive numbers, so each fold gets an even share of them."""
    return stored.number % folds if folds else 0


def _model_key(run: Run, stored: Stored) -> ModelKey:
    return ModelKey(run.model_signature, stored.instance.word, _fold(stored, run.method.folds))


def _trainings(
    run: Run, keys: Sequence[ModelKey], toolbox: Toolbox
) -> Iterator[tuple[ModelKey, Training]]:
    """A lexical sample's candidates are the labels seen in training.

    Otherwise they are WordNet's senses, and any labels seen that are no sense keys at all.
    """
    learner: Learner = run.method

    def load(use: str, words: set[Word]) -> Mapping[Word, list[Stored]]:
        held_out = run.overlaps_training and not (use == "train" and learner.folds)
        return _load(
            toolbox, names[use], words, learner.reach, run.dataset_id if held_out else None
        )

    names = {
        use: name for use, (namespace, name) in learner.resources.items() if namespace == DATASET
    }
    words = {key.word for key in keys}
    own = load("train", words) if "train" in names else {}
    closed = learner.train != NONE and _inventory_style(toolbox, learner.train) == LEXICAL_SAMPLE
    labels = {label for group in own.values() for stored in group for label in stored.gold}
    # Such labels may belong to another lemma, as `art_gallery` does under `art`.
    words |= set(map(word_of_key, filter(is_sense_key, labels if closed else [])))
    others = {use: load(use, words) for use in names if use != "train"}

    for key in keys:
        seen = [
            s
            for s in own.get(key.word, [])
            if not learner.folds or _fold(s, learner.folds) != key.fold
        ]
        candidates = sorted({label for stored in seen for label in stored.gold})
        if not closed:
            candidates = sense_keys(key.word, toolbox) + [
                c for c in candidates if not is_sense_key(c)
            ]
        related = sorted(set(map(word_of_key, filter(is_sense_key, candidates))))
        found = {
            use: [s for w in related for s in loaded.get(w, [])] for use, loaded in others.items()
        }
        examples = {
            use: _examples(group, candidates) for use, group in ({"train": seen} | found).items()
        }
        yield key, Training(key.word, candidates, examples)


def _inventory_style(toolbox: Toolbox, name: str) -> str:
    return toolbox.inventory(toolbox.resource(DATASET, name).id).style


def _load(
    toolbox: Toolbox, name: str, words: set[Word], reach: int, not_in: int | None
) -> Mapping[Word, list[Stored]]:
    """With labels as WordNet 3.0 spells them, where it has them."""
    dataset_id = toolbox.resource(DATASET, name).id
    meaning = toolbox.inventory(dataset_id).meaning
    with toolbox.engine.connect() as connection:
        loaded = load_words(connection, dataset_id, words, reach, not_in)
    return by_word(stored._replace(gold=tuple(map(meaning, stored.gold))) for stored in loaded)


def _examples(group: Sequence[Stored], candidates: Sequence[str]) -> list[Example]:
    examples = (Example(s.instance, tuple(g for g in s.gold if g in candidates)) for s in group)
    return [example for example in examples if example.labels]

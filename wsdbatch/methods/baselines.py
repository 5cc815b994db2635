"""The three baselines."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import (
    Evidence,
    Learner,
    Model,
    Resources,
    Training,
    Untrained,
    sense_keys,
)
from wsdbatch.methods.parameters import parameter
from wsdbatch.text.instances import Instance

WORDNET_ALONE = "1"  # a version that no change of the measures raises


@dataclass(frozen=True, kw_only=True)
class FirstSense(Untrained):
    """WordNet's first sense."""

    shared_code_version = WORDNET_ALONE

    @property
    def uses(self) -> Sequence[str]:
        return ["sense order"]

    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        scores = {key: 1 / rank for rank, key in enumerate(sense_keys(word, resources), 1)}
        return [Evidence(scores)] * len(instances)


@dataclass(frozen=True, kw_only=True)
class RandomSense(Untrained):
    """A sense drawn at random."""

    shared_code_version = WORDNET_ALONE

    seed: int = parameter(0, "gives the same draws on every run")

    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        keys = sense_keys(word, resources)
        # A generator for each instance keeps its draw independent of the chunk that it is in.
        generators = (random.Random(f"{self.seed} {instance.id}") for instance in instances)
        return [Evidence({key: draw.random() for key in keys}) for draw in generators]


@dataclass(frozen=True, kw_only=True)
class MostFrequent(Learner):
    """The sense that the word has most often in the training set."""

    shared_code_version = WORDNET_ALONE

    def fit(self, training: Training, resources: Resources) -> Model:
        examples = training.examples["train"]
        # As in SENSEVAL's own baseline, an example whose taggers gave several senses is left out.
        certain = [example for example in examples if len(example.labels) == 1] or examples
        counts = Counter(label for example in certain for label in example.labels)
        return {"labels": np.array(list(counts), str), "counts": np.array(list(counts.values()))}

    def predict(
        self, model: Model, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        return [Evidence.from_support(model["labels"].tolist(), model["counts"])] * len(instances)

"""The three baselines."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wsdbatch.inventories.base import Feature
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import (
    Arrays,
    Evidence,
    Learner,
    Resources,
    Training,
    Untrained,
)
from wsdbatch.methods.evidence import share_of_total
from wsdbatch.methods.parameters import parameter
from wsdbatch.text.instances import Instance

NO_MEASURES = "1"  # a version of shared code that no change of the measures raises


@dataclass(frozen=True, kw_only=True)
class FirstSense(Untrained):
    """WordNet's first sense."""

    shared_code_version = NO_MEASURES

    @property
    def needs(self) -> set[Feature]:
        return {Feature.SENSE_ORDER}

    @property
    def uses(self) -> Sequence[str]:
        return ["sense order"]

    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        scores = {
            key: 1 / rank for rank, key in enumerate(resources.lexicon.inventory.keys(word), 1)
        }
        return [Evidence(scores)] * len(instances)


@dataclass(frozen=True, kw_only=True)
class RandomSense(Untrained):
    """A sense drawn at random."""

    shared_code_version = NO_MEASURES

    seed: int = parameter(0, "gives the same draws on every run")

    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        keys = resources.lexicon.inventory.keys(word)
        # A generator for each instance keeps its draw independent of the chunk that it is in.
        generators = (random.Random(f"{self.seed} {instance.id}") for instance in instances)
        return [Evidence({key: draw.random() for key in keys}) for draw in generators]


@dataclass(frozen=True, kw_only=True)
class MostFrequent(Learner):
    """The sense that the word has most often in the training set."""

    shared_code_version = NO_MEASURES

    def confidence(self, scores: Mapping[str, float], label: str) -> float | None:
        return share_of_total(scores, label)

    def fit(self, training: Training, resources: Resources) -> Arrays:
        examples = training.examples["train"]
        # As in SENSEVAL's own baseline, an example whose taggers gave several senses is left out.
        certain = [example for example in examples if len(example.labels) == 1] or examples
        counts = Counter(label for example in certain for label in example.labels)
        return {"labels": np.array(list(counts), str), "counts": np.array(list(counts.values()))}

    def predict(
        self, model: Arrays, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        return [Evidence.from_support(model["labels"].tolist(), model["counts"])] * len(instances)

"""A method that learns a model for each word from tagged examples."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsdbatch.errors import UsageError, WsdError
from wsdbatch.inventories.words import Word
from wsdbatch.methods.evidence import NO_EXAMPLES, Answer, Evidence, Reason, require_one_each
from wsdbatch.methods.parameters import DATASET, NONE, parameter
from wsdbatch.methods.sampling import Supervised
from wsdbatch.methods.stages import Stage, Unit
from wsdbatch.methods.training import TRAIN, Training, TrainingData, fold_of
from wsdbatch.methods.workspace import Arrays, Artifact, Resources, Workspace
from wsdbatch.text.instances import Instance

MODELS_AT_ONCE = 32  # saved or loaded together, which bounds a worker's memory
_LABELS_SEEN = "labels seen in training"  # kept with each model


class _ModelName(NamedTuple):
    word: Word
    fold: int

    @property
    def key(self) -> str:
        return f"{self.word.lemma} {self.word.pos} {self.fold}"


@dataclass(frozen=True, kw_only=True)
class Learner(Supervised):
    train: str = parameter("semcor", "the data set to learn from, or A+B", names=DATASET)
    folds: int = parameter(0, "cross-validate on the training set instead, if 2 or more", most=100)

    @abstractmethod
    def fit(self, training: Training, resources: Resources) -> Arrays:
        """Learn a model of one word."""

    @abstractmethod
    def predict(
        self, model: Arrays, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        """Weigh the candidates in each instance by itself."""

    def reasons(self, model: Arrays, instance: Instance, resources: Resources) -> list[Reason]:
        """What the scores are made of."""
        return []

    @property
    def example_reach(self) -> int:
        """How many sentences it reads on each side of a training example's."""
        return self.reach

    @property
    def cross_validated(self) -> str | None:
        if self.folds == 1 or (self.folds and self.train == NONE):
            raise UsageError("cross-validation needs a training set, and 2 folds or more")
        return TRAIN if self.folds else None

    def stages(self) -> Sequence[Stage]:
        # If one word cannot be trained, the others are still scored.
        train = Stage("train", self._fit_missing_models, Unit.WORD, may_be_incomplete=True)
        return [*super().stages(), train]

    def answer(self, instances: Sequence[Instance], workspace: Workspace) -> list[Answer]:
        rows_of_model = defaultdict(list)
        for row, instance in enumerate(instances):
            rows_of_model[self._model_name(instance)].append(row)

        answers = {}
        has_own_labels = TRAIN in self.resources and workspace.has_own_labels(TRAIN)
        for names in _batches(list(rows_of_model)):
            for name, model in zip(names, _load(names, workspace), strict=True):
                rows = rows_of_model[name]
                evidence = self.predict(model, [instances[row] for row in rows], workspace)
                require_one_each(evidence, rows, "predict")
                seen = model[_LABELS_SEEN].tolist()
                senses = seen if has_own_labels else workspace.lexicon.inventory.keys(name.word)
                for row, weighed in zip(rows, evidence, strict=True):
                    answer = self.decide(weighed, senses)._replace(labels_seen=seen)
                    is_unknown = has_own_labels and not seen
                    answers[row] = answer._replace(reason=NO_EXAMPLES) if is_unknown else answer
                workspace.progress()
        return [answers[row] for row in range(len(instances))]

    def explain(self, instance: Instance, workspace: Workspace) -> list[Reason]:
        (model,) = _load([self._model_name(instance)], workspace)
        return self.reasons(model, instance, workspace)

    def _model_name(self, instance: Instance) -> _ModelName:
        return _ModelName(instance.word, fold_of(instance, self.folds))

    def _fit_missing_models(self, instances: Sequence[Instance], workspace: Workspace) -> None:
        """One for each word and fold, unless an earlier run or attempt has left it."""
        wanted = sorted(set(map(self._model_name, instances)))
        stored = _models(workspace).keys(among=[name.key for name in wanted])
        if not (missing := [name for name in wanted if name.key not in stored]):
            return
        datasets = {
            use.partition("+")[0]: None
            for use, (kind, _) in self.resources.items()
            if kind == DATASET
        }
        words = {name.word for name in missing}
        data = TrainingData(workspace, datasets, words, self.example_reach)
        for names in _batches(missing):
            models = {}
            for name in names:
                training = data.about(name.word, name.fold, self.folds, self.sampled)
                examples = (example for of_set in training.examples.values() for example in of_set)
                seen = np.array(sorted({label for _, labels in examples for label in labels}), str)
                models[name.key] = {**self.fit(training, workspace), _LABELS_SEEN: seen}
                workspace.progress()
            _models(workspace).save(models)


def _models(workspace: Workspace) -> Artifact:
    return workspace.artifact("word models", across_datasets=True)


def _load(names: Sequence[_ModelName], workspace: Workspace) -> list[Arrays]:
    stored = _models(workspace).load(name.key for name in names)
    for name in names:
        if name.key not in stored:
            raise WsdError(f"the model of {name.word.lemma} failed to train, or has been removed")
    return [stored[name.key] for name in names]


def _batches(names: Sequence[_ModelName]) -> list[Sequence[_ModelName]]:
    return [names[start : start + MODELS_AT_ONCE] for start in range(0, len(names), MODELS_AT_ONCE)]

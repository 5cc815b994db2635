"""An evaluation as the user asks for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wsdbatch.catalogue.built_in import TEST_SETS, TRAINING_SETS
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.methods.method import Method
from wsdbatch.methods.parameters import DATASET, expand, parameters_of
from wsdbatch.methods.registry import runnable_class
from wsdbatch.methods.training import TRAIN


@dataclass(frozen=True)
class Request:
    """A wrong method or parameter is refused at once, before any service is needed."""

    dataset: str
    method: str
    grid: Mapping[str, Sequence[str]]
    pos: Sequence[str] = PARTS_OF_SPEECH
    chunk_size: int | None = None
    fresh: bool = False  # whether to compute answers even where an earlier run has them
    inventory: Inventory | None = None  # of the data set, once that is known

    def __post_init__(self) -> None:
        self.resource_names()

    @cached_property
    def variants(self) -> list[Method]:
        cls = runnable_class(self.method)
        defaults = cls.defaults_for(self.inventory) if self.inventory else {}
        return [
            cls.of(**{**defaults, **self._default_training(cls, values), **values})
            for values in expand(cls, self.grid)
        ]

    def _default_training(self, cls: type[Method], values: Mapping[str, Any]) -> dict[str, str]:
        """The data set's official training set; or, for folds, itself unless it is a test set."""
        name = self.dataset.lower()
        declared = parameters_of(cls).get(TRAIN)
        if not (declared and declared.names == DATASET):
            return {}
        if name in TRAINING_SETS:
            return {TRAIN: TRAINING_SETS[name]}
        return {TRAIN: name} if values.get("folds") and name not in TEST_SETS else {}

    def scored(self) -> str:
        """The data set that is scored. Cross-validation never touches any but the training set."""
        names = set()
        for variant in self.variants:
            parameter = variant.cross_validated
            names.add(variant.resources[parameter][1] if parameter else self.dataset.lower())
        if len(names) > 1:
            listed = " and ".join(sorted(names))
            raise UsageError(f"a job scores one data set, but this would score {listed}")
        return names.pop()

    def resource_names(self) -> list[tuple[str, str]]:
        """The namespace and name of the scored data set, and then of all that the runs use."""
        used = {name for variant in self.variants for name in variant.resources.values()}
        return [(DATASET, self.scored()), *sorted(used)]

    @property
    def title(self) -> str:
        words = [self.dataset, self.method, *(f"{k}={','.join(v)}" for k, v in self.grid.items())]
        if set(self.pos) != set(PARTS_OF_SPEECH):
            words += ["--pos", ",".join(self.pos)]
        return " ".join(words)

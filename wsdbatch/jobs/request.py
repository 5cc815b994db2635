"""An evaluation as the user asks for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from wsdbatch.catalogue.built_in import TEST_SETS, TRAINING_SETS
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.methods.method import Method
from wsdbatch.methods.parameters import (
    DATASET,
    MAX_RUNS,
    NONE,
    expand,
    parameters_of,
    with_whole_names,
)
from wsdbatch.methods.registry import runnable_class
from wsdbatch.methods.training import TRAIN
from wsdbatch.store.names import checked_name


@dataclass(frozen=True)
class Request:
    """A wrong method or parameter is refused at once, before any service is needed."""

    dataset: str  # or several, with commas between them
    method: str
    grid: Mapping[str, Sequence[str]]
    pos: Sequence[str] = PARTS_OF_SPEECH
    chunk_size: int | None = None
    fresh: bool = False  # whether to compute answers even where an earlier run has them
    inventory: Inventory | None = None  # of the data set, once that is known
    name: str | None = None  # of the system
    stored_datasets: Sequence[str] = ()  # their names, once those are known
    method_class: type[Method] | None = None  # for one that is not installed

    def __post_init__(self) -> None:
        if self.name is not None:
            checked_name(self.name, self.method)
        if "," not in self.dataset:
            self.resource_names()
        elif (runs := sum(len(one.variants) for one in self.by_dataset())) > MAX_RUNS:
            raise UsageError(f"a job has at most {MAX_RUNS:,} runs, and this one has {runs:,}")

    def by_dataset(self) -> list["Request"]:
        """A request for each data set. The variants are those of such a one."""
        names = dict.fromkeys(filter(None, map(str.strip, self.dataset.lower().split(","))))
        return [replace(self, dataset=name) for name in names or [""]]

    @cached_property
    def variants(self) -> list[Method]:
        cls = self.method_class or runnable_class(self.method)
        defaults = cls.defaults_for(self.inventory) if self.inventory else {}
        return [
            self._variant(cls, {**defaults, **self._default_training(cls, values), **values})
            for values in expand(cls, self.grid)
        ]

    def _variant(self, cls: type[Method], values: dict[str, Any]) -> Method:
        for name, declared in parameters_of(cls).items():
            if declared.names == DATASET and name in values:
                values[name] = with_whole_names(values[name], self.stored_datasets)
        return cls.of(**values)

    def _default_training(self, cls: type[Method], values: Mapping[str, Any]) -> dict[str, str]:
        """The data set's official training set; or, for folds, itself unless it is a test set."""
        name = self.dataset.lower()
        declared = parameters_of(cls).get(TRAIN)
        if not (declared and declared.names == DATASET) or declared.default == NONE:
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
            raise UsageError(
                f"with folds, a sweep scores one data set, but this would score {listed}"
            )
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
        return " ".join([*words, "--name", self.name] if self.name else words)

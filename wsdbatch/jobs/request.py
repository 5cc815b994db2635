"""An evaluation as the user asks for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wsdbatch.catalogue.built_in import TRAINING_SETS
from wsdbatch.errors import UsageError
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.methods.base import Learner, Method
from wsdbatch.methods.parameters import DATASET, NONE, expand
from wsdbatch.methods.registry import runnable_class


@dataclass(frozen=True)
class Request:
    """A wrong method or parameter is refused at once, before any service is needed."""

    dataset: str
    method: str
    grid: Mapping[str, Sequence[str]]
    pos: Sequence[str] = PARTS_OF_SPEECH
    chunk_size: int | None = None
    fresh: bool = False  # whether to compute answers even where an earlier run has them

    def __post_init__(self) -> None:
        self.resource_names()

    @cached_property
    def variants(self) -> list[Method]:
        cls = runnable_class(self.method)
        return [cls.of(**self._default_training(cls, v) | v) for v in expand(cls, self.grid)]

    def _default_training(self, cls: type[Method], values: Mapping[str, Any]) -> dict[str, str]:
        """The data set's official training set; or, to cross-validate, the data set itself."""
        own = self.dataset.lower()
        train = TRAINING_SETS.get(own) or (own if values.get("folds") else None)
        return {"train": train} if train and issubclass(cls, Learner) else {}

    def scored(self) -> str:
        """The data set that is scored. Cross-validation never touches any but the training set."""
        names = set()
        for variant in self.variants:
            if not (isinstance(variant, Learner) and variant.folds):
                names.add(self.dataset.lower())
            elif variant.folds == 1 or variant.train == NONE:
                raise UsageError("cross-validation needs a training set, and 2 folds or more")
            else:
                names.add(variant.train)
        if len(names) > 1:
            raise UsageError(
                f"a job scores one data set, but this would score {' and '.join(sorted(names))}"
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
        return " ".join(words)

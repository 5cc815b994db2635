"""What every method is, and the rules that turn any method's scores into an answer."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.methods.evidence import Answer, Evidence, Reason
from wsdbatch.methods.parameters import (
    DATASET,
    GRAPH,
    NONE,
    OWN_GRAPHS,
    RUNS,
    joined_names,
    parameter,
    parameters_of,
    run_ids,
)
from wsdbatch.methods.stages import Stage, Unit
from wsdbatch.methods.workspace import Resources, Workspace
from wsdbatch.similarity import measures
from wsdbatch.text.instances import Example, Instance

OUTSIDE_SERVICE = "an outside service"  # among a run's uses


class OfflineMethod(Protocol):
    """A method that can answer with no job."""

    @property
    def reach(self) -> int: ...

    @property
    def needs(self) -> set[Feature]: ...

    @property
    def resources(self) -> dict[str, tuple[str, str]]: ...

    def answer(self, instances: Sequence[Instance], workspace: Resources) -> list[Answer]: ...


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A method with a value for each of its parameters, which are its fields.

    `Untrained` and `Learner` are the two easy ways to write one.
    """

    # These three are signed with each run, so that no answers of other code are reused.
    version: ClassVar[int] = 1  # raise it whenever an answer changes
    shared_code_version: ClassVar[str] = str(measures.VERSION)  # of other code that it calls
    libraries: ClassVar[Sequence[str]] = ("numpy", "scipy")

    unit: ClassVar[Unit] = Unit.INSTANCE  # what `answer` is given: instances, words or documents
    # Whether one long training serves every data set. It is then not done again for one that has
    # no gold senses, or that shares a few short sentences with the training set by coincidence.
    trains_once: ClassVar[bool] = False
    # Whether it learns the synsets of its training set's inventory, rather than senses of words.
    # It can then answer in any linked inventory, of any language.
    learns_synsets: ClassVar[bool] = False
    # Whether it calls an outside service. That is not signed, so no run's answers are copied.
    makes_calls: ClassVar[bool] = False
    # Named sets of values that stand in for the defaults, for a method with a `recipe` parameter.
    recipes: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    # Parameters that no stage depends on. Runs that differ only in these share their artifacts.
    answering_parameters: ClassVar[Sequence[str]] = ("backoff",)

    backoff: str = parameter("none", "the answer given with no evidence", ("none", "first-sense"))

    @classmethod
    def of(cls, **values: Any) -> Self:
        """The method with these values, and with its recipe's for the rest."""
        return cls(**{**cls.recipes.get(values.get("recipe", ""), {}), **values})

    @classmethod
    def for_inventory(cls, inventory: Inventory, values: Mapping[str, Any]) -> Self:
        return cls.of(**{**cls.defaults_for(inventory), **values})

    @classmethod
    def defaults_for(cls, inventory: Inventory) -> Mapping[str, Any]:
        """Values that stand in for the defaults, where those do not suit an inventory."""
        return {}

    @classmethod
    def missing(cls) -> str | None:
        """Why it cannot run on this machine, if it cannot."""
        return None

    @property
    def reach(self) -> int:
        """How many sentences it reads on each side of the target's own."""
        return 0

    @property
    def needs(self) -> set[Feature]:
        """What the inventory must have."""
        return {Feature.SENSE_ORDER} if self.backoff == "first-sense" else set()

    @property
    def uses(self) -> Sequence[str]:
        """Whether it draws on sense order (beyond ties), sense frequencies or tagged text."""
        order = ["sense order"] if self.backoff == "first-sense" else []
        return order + [OUTSIDE_SERVICE] * self.makes_calls

    @property
    def resources(self) -> dict[str, tuple[str, str]]:
        """The namespace and name of each data set, source or model that it needs, by parameter.

        `train=a+b` gives two, under `train` and `train+1`.
        """
        found: dict[str, tuple[str, str]] = {}
        for name, declared in parameters_of(self).items():
            value, namespace = getattr(self, name), declared.names
            if namespace and namespace != RUNS and not (declared.optional and value == NONE):
                joins = namespace in (DATASET, GRAPH)
                for use, one in (joined_names(name, value) if joins else {name: value}).items():
                    if not (namespace == GRAPH and one in OWN_GRAPHS):
                        found[use] = namespace, one
        return found

    @property
    def input_runs(self) -> list[int]:
        """The runs whose answers it reads."""
        declared = parameters_of(self)
        values = [getattr(self, name) for name in declared if declared[name].names == RUNS]
        return [run_id for value in values for run_id in run_ids(value)]

    @property
    def cross_validated(self) -> str | None:
        """The parameter that names a data set which it both learns from and is scored on."""
        return None

    def check_runs(self) -> None:  # noqa: B027 (most have nothing to check)
        """Called at submit, once the names of runs have become ids. It may raise `UsageError`."""

    def sampled(self, examples: Sequence[Example]) -> list[Example]:
        """Those that it learns from, of all the examples of some words."""
        return list(examples)

    def offline(self) -> OfflineMethod | None:
        """The same method in a form that needs no stages, if it has one."""
        return None

    def stages(self) -> Sequence[Stage]:
        """What has to be done before `answer`, in order."""
        return []

    def calls_needed(self, instances: Sequence[Instance], workspace: Workspace) -> dict[str, bool]:
        """A name for each call that it needs, and whether its result is stored. `submit` counts."""
        return {}

    @abstractmethod
    def answer(self, instances: Sequence[Instance], workspace: Workspace) -> list[Answer]:
        """One for each instance, by `decide`. Nothing outside its unit may change an answer."""

    @classmethod
    def answer_sweep(
        cls, runs: Sequence[tuple[Self, Workspace]], instances: Sequence[Instance]
    ) -> list[list[Answer]]:
        """Answer for several runs of a sweep. Override it to share work among them."""
        return [method.answer(instances, workspace) for method, workspace in runs]

    def explain(self, instance: Instance, workspace: Workspace) -> list[Reason]:
        """What the scores of an instance are made of."""
        return []

    def confidence(self, scores: Mapping[str, float], label: str) -> float | None:
        """How sure the choice of a label is, from 0 to 1; None if the scores cannot tell."""
        return None

    def decide(self, evidence: Evidence, senses: Sequence[str]) -> Answer:
        """`senses` are the keys of the word's senses, by sense number."""
        scores, details = evidence.scores, evidence.details
        if scores:
            if any(map(math.isnan, scores.values())):
                raise ValueError(f"a score is not a number: {scores}")
            top = max(scores.values())
            best = {label for label, score in scores.items() if score == top}
            label = next((sense for sense in senses if sense in best), min(best))
            return Answer(
                label,
                tied=len(best) > 1,
                details=details,
                scores=scores,
                confidence=self.confidence(scores, label),
            )
        if len(senses) == 1:
            certain = {senses[0]: 1.0}
            return Answer(senses[0], scores=certain, confidence=self.confidence(certain, senses[0]))
        if not senses:
            return Answer(None, reason="not in WordNet with this part of speech")
        if self.backoff == "first-sense":
            return Answer(senses[0], backed_off=True, details=details)
        return Answer(None, reason="no evidence", details=details)

"""What a method is, and the rules that turn any method's scores into an answer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from numpy.typing import NDArray

from wsdbatch.encoders.spans import Encoder
from wsdbatch.inventories.words import Word
from wsdbatch.methods.parameters import DATASET, NONE, parameter, parameters_of
from wsdbatch.similarity import measures
from wsdbatch.similarity.measures import Measure, WordMeasure
from wsdbatch.spaces.space import WordSpace
from wsdbatch.text.instances import Example, Instance
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.thesaurus import Thesaurus


class Resources(Protocol):
    """All that a method can reach."""

    @property
    def lexicon(self) -> Lexicon: ...

    def measure(self, name: str) -> Measure:
        """The measure behind the similarity cache."""

    def word_measure(self, name: str) -> WordMeasure:
        """The best of a measure over two words' senses, behind the same cache."""

    def source(self, name: str) -> Thesaurus | WordSpace: ...

    def encoder(self, name: str, dtype: str) -> Encoder: ...


@dataclass(frozen=True)
class Evidence:
    """A score for each candidate sense of an instance, the highest winning. Empty for none."""

    scores: Mapping[str, float] = field(default_factory=dict)
    details: Mapping[str, Any] | None = None  # stored with the answer, as JSON

    @classmethod
    def from_support(
        cls,
        labels: Iterable[str],
        support: Iterable[float],
        details: Mapping[str, Any] | None = None,
    ) -> Self:
        """For scores such as counts and votes, where all zeros mean that nothing is known."""
        scores = dict(zip(labels, map(float, support), strict=True))
        return cls(scores if any(scores.values()) else {}, details)


class Reason(NamedTuple):
    """A part of a sense's score, for `explain`."""

    sense: str
    what: str
    amount: float


class Answer(NamedTuple):
    label: str | None
    tied: bool = False
    backed_off: bool = False
    reason: str | None = None  # why there is no label
    details: Mapping[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Method:
    """A method with a value for each of its parameters, which are its fields."""

    version: ClassVar[int] = 1  # raise it whenever an answer changes
    shared_code_version: ClassVar[str] = str(
        measures.VERSION
    )  # the versions of other code that it calls
    encodes_ahead: ClassVar[bool] = False  # whether its jobs begin with `jobs/encoding.py`
    # Named sets of values that stand in for the defaults, for a method with a `recipe` parameter.
    recipes: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    backoff: str = parameter("none", "the answer given with no evidence", ("none", "first-sense"))

    @classmethod
    def of(cls, **values: Any) -> Self:
        """The method with these values, and with its recipe's for the rest."""
        return cls(**{**cls.recipes.get(values.get("recipe", ""), {}), **values})

    @classmethod
    def missing(cls) -> str | None:
        """Why it cannot run on this machine, if it cannot."""
        return None

    @property
    def reach(self) -> int:
        """How many sentences it reads on each side of the target's own."""
        return 0

    @property
    def uses(self) -> Sequence[str]:
        """Whether it rests on sense order (beyond ties), sense frequencies or tagged text."""
        return ["sense order"] if self.backoff == "first-sense" else []

    @property
    def resources(self) -> dict[str, tuple[str, str]]:
        """The namespace and name of each data set, source or model that it needs, by parameter."""
        return {
            name: (declared.names, getattr(self, name))
            for name, declared in parameters_of(self).items()
            if declared.names and not (declared.optional and getattr(self, name) == NONE)
        }

    def decide(self, evidence: Evidence, senses: Sequence[str]) -> Answer:
        """`senses` are the word's in WordNet, in order of sense number."""
        if evidence.scores:
            top = max(evidence.scores.values())
            best = {label for label, score in evidence.scores.items() if score == top}
            label = next((sense for sense in senses if sense in best), min(best))
            return Answer(label, tied=len(best) > 1, details=evidence.details)
        if len(senses) == 1:
            return Answer(senses[0])
        if not senses:
            return Answer(None, reason="not in WordNet with this part of speech")
        if self.backoff == "first-sense":
            return Answer(senses[0], backed_off=True, details=evidence.details)
        return Answer(None, reason="no evidence", details=evidence.details)


@dataclass(frozen=True, kw_only=True)
class Untrained(Method, ABC):
    """A method that needs no training."""

    @abstractmethod
    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        """Weigh the senses of a polysemous word in each of its instances, each by itself."""

    @classmethod
    def score_sweep(
        cls,
        variants: Sequence[Self],
        word: Word,
        instances: Sequence[Instance],
        resources: Resources,
    ) -> list[list[Evidence]]:
        """Score for every run of a sweep. Override it to share work among them."""
        return [variant.score(word, instances, resources) for variant in variants]

    def weigh(self, instance: Instance, resources: Resources) -> Evidence:
        """The evidence about one instance."""
        return _evidence([self], instance.phrase, [instance], resources)[0][0]

    def reasons(self, instance: Instance, resources: Resources) -> list[Reason]:
        """What the scores are made of."""
        return []


Model = Mapping[str, NDArray[Any]]
"""What was learnt about one word: arrays of numbers or text, so that storing needs no pickle."""


class Training(NamedTuple):
    """What there is to learn from about one word."""

    word: Word
    candidates: Sequence[str]  # the labels that may be answered
    examples: Mapping[str, Sequence[Example]]  # by the parameter that names their data set
    is_sample: bool = False  # whether `train` is a lexical sample, whose labels are its own


@dataclass(frozen=True, kw_only=True)
class Learner(Method, ABC):
    """A method that learns a model for each word from tagged examples."""

    train: str = parameter("semcor", "the data set to learn from", names=DATASET)
    folds: int = parameter(0, "cross-validate on the training set instead, if 2 or more", most=100)

    @property
    def uses(self) -> Sequence[str]:
        return [*super().uses, "tagged text"]

    @property
    def example_reach(self) -> int:
        """How many sentences it reads on each side of a training example's."""
        return self.reach

    @abstractmethod
    def fit(self, training: Training, resources: Resources) -> Model:
        """Learn a model of one word."""

    @abstractmethod
    def predict(
        self, model: Model, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        """Weigh the candidates in each instance by itself."""

    def reasons(self, model: Model, instance: Instance, resources: Resources) -> list[Reason]:
        """What the scores are made of."""
        return []


def sense_keys(word: Word, resources: Resources) -> list[str]:
    return [sense.key for sense in resources.lexicon.inventory.senses(word)]


def disambiguate(
    variants: Sequence[Untrained], word: Word, instances: Sequence[Instance], resources: Resources
) -> list[list[Answer]]:
    """Each variant's answers for the instances of one word."""
    senses = sense_keys(word, resources)
    evidence = _evidence(variants, word, instances, resources)
    return [
        [variant.decide(one, senses) for one in found]
        for variant, found in zip(variants, evidence, strict=True)
    ]


def _evidence(
    variants: Sequence[Untrained], word: Word, instances: Sequence[Instance], resources: Resources
) -> list[list[Evidence]]:
    if len(resources.lexicon.inventory.senses(word)) < 2:  # there is nothing to choose between
        return [[Evidence()] * len(instances)] * len(variants)
    return type(variants[0]).score_sweep(variants, word, instances, resources)

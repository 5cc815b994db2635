"""What a method says about an instance."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from wsdbatch.inventories.words import Word

NO_EXAMPLES = "the training set has no example of this word"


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


class Answer(NamedTuple):
    """The decision about one instance, with all that is stored about it."""

    label: str | None
    tied: bool = False
    backed_off: bool = False
    reason: str | None = None  # why there is no label
    details: Mapping[str, Any] | None = None
    scores: Mapping[str, float] = {}
    confidence: float | None = None
    labels_seen: Sequence[str] | None = None  # in training; None if there was no training
    word: Word | None = None  # the reading that the label is of, where the method has chosen one

    def relabelled(self, rename: Callable[[str], str]) -> "Answer":
        """Senses that come to share a label have the best of their scores."""
        scores: dict[str, float] = {}
        for old, score in self.scores.items():
            new = rename(old)
            scores[new] = max(score, scores.get(new, score))
        seen = self.labels_seen and list(map(rename, self.labels_seen))
        return self._replace(
            label=self.label and rename(self.label), scores=scores, labels_seen=seen
        )


class Reason(NamedTuple):
    """A part of a sense's score, for `explain`."""

    sense: str
    what: str
    amount: float


def require_one_each(results: Sized, instances: Sized, function: str) -> None:
    if len(results) != len(instances):
        counts = f"{len(results)} for {len(instances)}"
        raise ValueError(f"`{function}` must give one result for each instance, but gave {counts}")


def share_of_total(scores: Mapping[str, float], label: str) -> float | None:
    """A confidence for scores that are never negative: counts, votes or probabilities."""
    total = sum(scores.values())
    return scores[label] / total if total > 0 else None

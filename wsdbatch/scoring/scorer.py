"""The SENSEVAL scoring rules (Melamed and Resnik), on exact strings."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

GRAINS = ("fine", "coarse", "mixed")

SenseMap = Mapping[str, tuple[str, int]]
"""For each sense in a group, its parent and how many children that has."""


class Scores(NamedTuple):
    total: int
    attempted: int
    correct: float
    precision: float | None
    recall: float
    f1: float

    @classmethod
    def of(cls, total: int, attempted: int, correct: float) -> "Scores":
        precision = correct / attempted if attempted else None
        return cls(
            total, attempted, correct, precision, correct / total, 2 * correct / (attempted + total)
        )


def credit(
    answer: Mapping[str, float], gold: Collection[str], groups: SenseMap, grain: str
) -> float:
    """An answer's weights sum to 1. Several gold senses are alternatives: any one is right."""
    worth = {"fine": _fine, "coarse": _coarse, "mixed": _mixed}[grain]
    return float(sum(weight * worth(tag, gold, groups) for tag, weight in answer.items()))


def credits(
    answer: Mapping[str, float], gold: Collection[str], groups: SenseMap
) -> list[float | None]:
    """The credit at each grain; none, rather than zero, where there is no gold sense."""
    if not gold:
        return [None] * len(GRAINS)
    if not groups:
        return [credit(answer, gold, groups, "fine")] * len(GRAINS)
    return [credit(answer, gold, groups, grain) for grain in GRAINS]


def _fine(tag: str, gold: Collection[str], _groups: SenseMap) -> float:
    return tag in gold


def _coarse(tag: str, gold: Collection[str], groups: SenseMap) -> float:
    return _topmost(tag, groups) in [_topmost(sense, groups) for sense in gold]


def _topmost(sense: str, groups: SenseMap) -> str:
    while sense in groups:
        sense, _ = groups[sense]
    return sense


def _mixed(tag: str, gold: Collection[str], groups: SenseMap) -> float:
    """A sense under a gold one is right. One above it is spread evenly among its children."""
    if any(ancestor in gold for ancestor, _ in _lineage(tag, groups)):
        return 1
    total = 0.0
    for sense in dict.fromkeys(gold):
        for ancestor, share in list(_lineage(sense, groups))[1:]:
            if ancestor in gold:  # already counted, with all that is under it
                break
            total += share * (ancestor == tag)
    return min(total, 1)


def _lineage(sense: str, groups: SenseMap) -> Iterator[tuple[str, float]]:
    """The sense and its ancestors, each with the share of it that the sense is."""
    share = 1.0
    yield sense, share
    while sense in groups:
        sense, children = groups[sense]
        share /= children
        yield sense, share

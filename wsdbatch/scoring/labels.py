"""Sense labels as keys and answer files write them."""

import re
from collections.abc import Collection, Iterable
from functools import cache

from wsdbatch.inventories.key_files import plain_label, split_at_keys
from wsdbatch.inventories.sense_keys import (
    comparable_key,
    is_sense_key,
    resembles_key,
    standard_key,
)
from wsdbatch.scoring.scorer import SenseMap

SPECIAL_TAGS = frozenset({"U", "P"})  # SENSEVAL's "unassignable" and "proper name"
REMARK = "!!"
WEIGHTED = re.compile(r"(.+)/([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)")


class LabelVariants:
    """Gives each sense one label, the first that the gold senses and their groups have for it.

    Gold senses with `U` or `P` among them are SENSEVAL's, whose scorer compared exact strings,
    so these and their answers stay as they are.
    """

    def __init__(self, gold_labels: Iterable[str]) -> None:
        distinct = dict.fromkeys(gold_labels)
        self._is_exact = not SPECIAL_TAGS.isdisjoint(distinct)
        self._first_label: dict[str, str] = {}
        self.preferred = cache(self._find_preferred)
        for label in distinct:
            if is_sense_key(label):
                self._first_label.setdefault(comparable_key(label), label.lower())

    def unified(self, labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.preferred, labels)))

    def unified_groups(self, groups: SenseMap) -> SenseMap:
        return {
            self.preferred(sense): (self.preferred(parent), children)
            for sense, (parent, children) in groups.items()
            if self.preferred(sense) != self.preferred(parent)
        }

    def _find_preferred(self, label: str) -> str:
        if self._is_exact or not is_sense_key(label):
            return label
        return self._first_label.setdefault(comparable_key(label), standard_key(label))


def labels_in_cell(cell: str, known: Collection[str]) -> list[str]:
    """`1 a` and `river bank` are one label each, but `HARD1 HARD2` is two.

    `known` are the labels that are seen on their own, in this file or in the key.
    """
    cell = plain_label(cell)
    if cell in known:
        return [cell]
    if resembles_key(cell):
        return split_at_keys(cell)
    for parts in re.split(r"\s*[;|]\s*|\s*,(?!\d)\s*", cell), cell.split():
        if len(parts) > 1 and _are_separate_labels(parts, known):
            return parts
    return [cell] if cell else []


def _are_separate_labels(parts: list[str], known: Collection[str]) -> bool:
    ordinary = [part for part in parts if part not in SPECIAL_TAGS]
    if all(part in known or WEIGHTED.fullmatch(part) for part in ordinary):
        return True
    kinds = set(map(kind_of_label, ordinary))
    return kinds in ({"number"}, {"code"})


def kind_of_label(label: str) -> str:
    """Roughly what a label looks like. The labels of one inventory mostly look alike."""
    if resembles_key(label):
        return "sense key"
    if not any(map(str.isdigit, label)):
        return "words"
    return "code" if any(map(str.isalpha, label)) else "number"

"""A data set's own sense labels, and how they stand to those of its inventory."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from wsdbatch.scoring.scorer import SenseMap

# The styles of data set.
UNIFIED, ALL_WORDS, LEXICAL_SAMPLE = "unified", "all-words", "lexical sample"
OWN_TEXT = "own text"  # which has no gold senses


@dataclass(frozen=True)
class LabelMap:
    """Methods answer with the inventory's keys, and a data set may know a sense by another name."""

    style: str = UNIFIED
    labels: Mapping[str, str] = field(default_factory=dict)  # by key, where the two differ
    groups: SenseMap = field(default_factory=dict)  # of labels, for coarse scores

    def label_of(self, key: str) -> str:
        return self.labels.get(key, key)

    def key_of(self, label: str) -> str:
        """The inventory's key that a label stands for, or else the label itself."""
        return self._keys.get(label, label)

    @cached_property
    def _keys(self) -> dict[str, str]:
        """Of several keys that share a label, the first in alphabetical order."""
        return {label: key for key, label in sorted(self.labels.items(), reverse=True)}

"""A data set as it is read from its files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wsdbatch.datasets.labels import LabelMap
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.text.instances import Instance, Sentence, Target, in_context


class Offsets(NamedTuple):
    """Where a target is in a user's own text, in characters from the start of its document."""

    document: str
    start: int
    stop: int
    text: str


@dataclass
class Dataset:
    sentences: list[Sentence] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    inventory: str = DEFAULT_INVENTORY  # the name of the one that its senses are from
    label_map: LabelMap = field(default_factory=LabelMap)
    offsets: dict[str, Offsets] = field(default_factory=dict)  # by id, in own text
    # Whether its labels were given with no parts of speech, and so hold for a lemma in each.
    teaches_any_pos: bool = False

    def instances(self, reach: int = 0) -> Iterator[Instance]:
        sentences = dict(enumerate(self.sentences))
        return (in_context(target, sentences, reach) for target in self.targets)

    def candidates(self, inventory: Inventory) -> Iterator[list[str]]:
        """Each target's senses in the inventory, under the data set's labels."""
        for instance in self.instances():
            yield list(map(self.label_map.label_of, inventory.keys(instance.phrase)))

    def summary(self, inventory: Inventory) -> dict[str, int]:
        """Sizes, and the gold keys and instances that no sense of the target matches."""
        pairs = zip(self.targets, self.candidates(inventory), strict=True)
        reached = [[key in senses for key in target.gold] for target, senses in pairs]
        return {
            "instances": len(self.targets),
            "words": len({target.word for target in self.targets}),
            "unreachable_keys": sum(keys.count(False) for keys in reached),
            "unreachable_instances": sum(not any(keys) for keys in reached if keys),
        }

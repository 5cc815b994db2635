"""The gold senses that answers are marked against, from a key file or a stored data set."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wsdbatch.inventories.sense_keys import is_sense_key, keys_share_word
from wsdbatch.scoring.labels import SPECIAL_TAGS, LabelVariants, kind_of_label
from wsdbatch.scoring.scorer import SenseMap

_POS_SUFFIX = re.compile(r"[.-][nvar]$")


class GoldInstance(NamedTuple):
    item: str | None
    id: str
    senses: tuple[str, ...]


class AnswerKey:
    """`keymap` has the data set's label for any sense that answers may give by its key."""

    def __init__(
        self,
        instances: Iterable[GoldInstance],
        groups: SenseMap,
        keymap: Mapping[str, str] | None = None,
    ) -> None:
        self._keymap = keymap or {}
        as_given = list(instances)
        self.variants = LabelVariants(label for instance in as_given for label in instance.senses)
        self.instances = [
            GoldInstance(item, id_, self.variants.unified(senses)) for item, id_, senses in as_given
        ]
        self.groups = self.variants.unified_groups(groups)
        self.labels = {label for instance in self.instances for label in instance.senses}
        self.labels.update(self.groups, (parent for parent, _ in self.groups.values()))
        self.ids = {instance.id for instance in self.instances}
        self._kinds = set(map(kind_of_label, self.labels - SPECIAL_TAGS))
        self._by_id = defaultdict(list)
        for instance in self.instances:
            self._by_id[instance.id.lower()].append(instance)

    def label_of(self, answered: str) -> str:
        """The label that an answer is marked as."""
        label = self.variants.preferred(answered)
        return (
            label
            if label in self.labels
            else self.variants.preferred(self._keymap.get(label, label))
        )

    def has_id(self, id_: str) -> bool:
        return id_.lower() in self._by_id

    def find(self, item: str | None, id_: str, item_must_match: bool) -> GoldInstance | None:
        """Letter case and the item count only where the id alone would fit several instances."""
        found = self._by_id.get(id_.lower(), [])
        if len(found) > 1:
            found = [instance for instance in found if instance.id == id_]
        if item and (len(found) > 1 or item_must_match):
            found = [
                instance
                for instance in found
                if instance.item is None or _without_pos(instance.item) == _without_pos(item)
            ]
        if len(found) > 1:
            found = [instance for instance in found if instance.item == item]
        return found[0] if len(found) == 1 else None

    def could_be_sense(self, label: str, instance: GoldInstance) -> bool:
        """Whether a label could be a sense of the instance's word, as far as the key can tell."""
        if label in instance.senses or label in SPECIAL_TAGS:
            return True
        gold_keys = list(filter(is_sense_key, instance.senses))
        if gold_keys and is_sense_key(label):
            return any(keys_share_word(label, key) for key in gold_keys)
        if label in self.labels:
            return True
        return not gold_keys and (kind_of_label(label) in self._kinds or not self._kinds)


def _without_pos(item: str) -> str:
    return _POS_SUFFIX.sub("", item.lower())

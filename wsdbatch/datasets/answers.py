"""Marks another system's answers against a data set, which knows each instance's word."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wsdbatch.common.progress import notice
from wsdbatch.datasets.labels import LEXICAL_SAMPLE, UNIFIED, LabelMap
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import Word
from wsdbatch.scoring.answer_key import AnswerKey, GoldInstance
from wsdbatch.scoring.labels import SPECIAL_TAGS
from wsdbatch.scoring.marking import ENOUGH_TO_TELL, MarkedAnswer, SenseTest, mark_answers


class KeyedInstance(NamedTuple):
    item: str
    id: str
    word: Word
    gold: Sequence[str]


def mark_for_dataset(
    path: Path,
    instances: Sequence[KeyedInstance],
    label_map: LabelMap,
    inventory: Inventory,
    encoding: str,
) -> dict[str, MarkedAnswer]:
    """The answers by instance id. Notices count the lines that were passed over."""
    gold = (GoldInstance(item, id_, tuple(senses)) for item, id_, _, senses in instances)
    # SENSEVAL's own formats are marked on exact strings, as its scorer did.
    keymap = label_map.labels if label_map.style == UNIFIED else None
    key = AnswerKey(gold, label_map.groups, keymap)
    marking = mark_answers(path, key, encoding, _sense_test(instances, key, label_map, inventory))
    notice(f"{marking.unmatched:,} lines matched no instance")
    marking.unmatched = 0
    for remark in marking.remarks():
        notice(remark)
    return {instance.id: answer for instance, answer in marking.answers.items()}


def _sense_test(
    instances: Sequence[KeyedInstance], key: AnswerKey, label_map: LabelMap, inventory: Inventory
) -> SenseTest:
    word_of_id = {instance.id: instance.word for instance in instances}
    instance_count = Counter(word_of_id.values())
    gold_of_word: dict[Word, set[str]] = defaultdict(set)
    for instance in key.instances:
        gold_of_word[word_of_id[instance.id]].update(instance.senses)
    grouped = {*key.groups, *(parent for parent, _ in key.groups.values())}

    @cache
    def senses_of(word: Word) -> set[str] | None:
        """None if the word's labels are not the inventory's, and too few are seen to know them."""
        listed = {
            key.variants.preferred(label_map.label_of(sense)) for sense in inventory.keys(word)
        }
        is_well_seen = label_map.style == LEXICAL_SAMPLE and instance_count[word] >= ENOUGH_TO_TELL
        if listed.isdisjoint(gold_of_word[word]) and not is_well_seen:
            return None
        return listed | gold_of_word[word] | SPECIAL_TAGS

    def is_sense(label: str, instance: GoldInstance) -> bool:
        senses = senses_of(word_of_id[instance.id])
        return senses is None or label in senses or label in grouped

    return is_sense

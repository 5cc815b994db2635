"""Data sets in the database."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import (
    Connection,
    func,
    insert,
    select,
    text,
)

from wsdbatch.common.checksums import sign
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.datasets.fingerprints import fingerprints
from wsdbatch.datasets.labels import LEXICAL_SAMPLE, OWN_TEXT, LabelMap
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.corpora import instances_by_pos, is_corpus
from wsdbatch.store.resources import Resource
from wsdbatch.store.tables import datasets, instances, places, sentences

_ANY_POS = "any_pos"


def save_dataset(
    connection: Connection, name: str, dataset: Dataset, inventory: Inventory
) -> dict[str, int]:
    dataset_id = resources.create(connection, "dataset", name)
    sentence_rows = (
        (dataset_id, number, sentence.passage, *zip(*sentence.tokens, strict=True))
        for number, sentence in enumerate(dataset.sentences)
    )
    copy_rows(connection, sentences, sentence_rows)

    rows = list(_instance_rows(dataset_id, dataset, inventory))
    copy_rows(connection, instances, rows)
    if dataset.offsets:
        placed = ((dataset_id, number, *dataset.offsets[id_]) for _, number, id_, *_ in rows)
        copy_rows(connection, places, placed)
    label_map = dataset.label_map
    description = {"dataset_id": dataset_id, "inventory": dataset.inventory, **asdict(label_map)}
    connection.execute(insert(datasets).values(description))
    connection.execute(text("analyze instances, sentences"))
    # Runs can be compared only if their checksums are equal, so these names must never change.
    labelling = {"style": label_map.style, "spelling": label_map.labels, "groups": label_map.groups}
    any_pos = {_ANY_POS: True} if dataset.teaches_any_pos else {}
    contents = [dataset.sentences, dataset.targets, labelling | any_pos, *dataset.offsets.values()]
    summary = dataset.summary(inventory)
    resources.complete(connection, dataset_id, sign(contents), summary | any_pos)
    return summary


def has_own_labels(details: Mapping[str, Any]) -> bool:
    """Whether a data set's labels are mostly its makers' own, and not its inventory's."""
    return bool(2 * details["unreachable_instances"] > details["instances"])


def teaches_any_pos(details: Mapping[str, Any]) -> bool:
    return _ANY_POS in details


def _instance_rows(
    dataset_id: int, dataset: Dataset, inventory: Inventory
) -> Iterator[tuple[Any, ...]]:
    facts = zip(
        dataset.targets,
        dataset.candidates(inventory),
        fingerprints(dataset),
        _document_numbers(dataset),
        strict=True,
    )
    is_ordered = Feature.SENSE_ORDER in inventory.features
    in_word_order = sorted(facts, key=lambda fact: (fact[0].word.pos, fact[0].word.lemma))
    for number, (target, senses, its_fingerprints, document) in enumerate(in_word_order):
        id_, item, word, sentence, position, gold = target
        is_right = [sense in gold for sense in senses]
        gold_is_first = any(is_right[:1]) if gold and is_ordered else None
        chance = sum(is_right) / max(len(senses), 1)
        yield (
            *(dataset_id, number, id_, item, *word, sentence, position, gold),
            *(dataset.sentences[sentence].passage, len(senses), gold_is_first, chance),
            *(*its_fingerprints, document),
        )


def _document_numbers(dataset: Dataset) -> list[int]:
    """For each target. In a lexical sample an item is a word, and each context is a document."""
    names: list[object] = [target.item for target in dataset.targets]
    if dataset.label_map.style == LEXICAL_SAMPLE:
        names = [dataset.sentences[target.sentence].passage for target in dataset.targets]
    numbers: dict[object, int] = {}
    return [numbers.setdefault(name, len(numbers)) for name in names]


def load_label_map(connection: Connection, dataset_id: int) -> LabelMap:
    row = connection.execute(select(datasets).filter_by(dataset_id=dataset_id)).one()
    return LabelMap(row.style, row.labels, row.groups)


def inventory_of(connection: Connection, dataset_id: int) -> str:
    """The name of the inventory that a data set's senses are from."""
    named = select(datasets.c.inventory).filter_by(dataset_id=dataset_id)
    return str(connection.scalars(named).one())


def has_gold(connection: Connection, dataset_id: int) -> bool:
    return load_label_map(connection, dataset_id).style != OWN_TEXT


def require_gold(connection: Connection, dataset_id: int, purpose: str) -> None:
    if not has_gold(connection, dataset_id):
        name = resources.by_id(connection, dataset_id).name
        raise UsageError(f"{name} is text with no gold senses, so there is nothing to {purpose}")


def present_parts_of_speech(
    connection: Connection, dataset: Resource, wanted: Sequence[str]
) -> list[str]:
    """Those wanted that the data set has, so runs on the same instances are described alike."""
    if is_corpus(dataset.details) and len(set(wanted)) == len(PARTS_OF_SPEECH):
        return list(PARTS_OF_SPEECH)  # a method may choose a reading that no word has first
    present = {pos for pos in wanted if instance_count(connection, dataset, [pos])}
    if not present:
        raise UsageError(f"{dataset.name} has no instances with part of speech {','.join(wanted)}")
    return [pos for pos in PARTS_OF_SPEECH if pos in present]


def instance_count(connection: Connection, dataset: Resource, pos: Sequence[str]) -> int:
    if is_corpus(dataset.details):
        return sum(map(instances_by_pos(dataset.details).__getitem__, pos))
    wanted = instances.c.dataset_id == dataset.id, instances.c.pos.in_(pos)
    return connection.scalars(select(func.count()).where(*wanted)).one()


def lemmas_in(connection: Connection, dataset_id: int) -> set[str]:
    query = select(instances.c.lemma).distinct().where(instances.c.dataset_id == dataset_id)
    return set(connection.scalars(query))


def word_ranges(connection: Connection, dataset_id: int, pos: Sequence[str]) -> list[range]:
    """The instance numbers of each word of these parts of speech, in order."""
    first = func.min(instances.c.number)
    query = (
        select(first, func.max(instances.c.number) + 1)
        .where(instances.c.dataset_id == dataset_id, instances.c.pos.in_(pos))
        .group_by(instances.c.lemma, instances.c.pos)
        .order_by(first)
    )
    return [range(start, stop) for start, stop in connection.execute(query)]


def document_sizes(connection: Connection, dataset_id: int, pos: Sequence[str]) -> dict[int, int]:
    """How many instances of these parts of speech each document has, in order."""
    document = instances.c.document_number
    query = (
        select(document, func.count())
        .where(instances.c.dataset_id == dataset_id, instances.c.pos.in_(pos))
        .group_by(document)
        .order_by(document)
    )
    return dict(connection.execute(query).all())

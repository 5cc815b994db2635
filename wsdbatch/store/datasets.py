"""Data sets in the database."""

from collections.abc import Iterator, Sequence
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
from wsdbatch.datasets.labels import OWN_TEXT, LabelMap
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.resources import Resource
from wsdbatch.store.tables import instances, inventories, places, sentences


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
    labels = dataset.label_map
    label_map = {"style": labels.style, "spelling": labels.labels, "groups": labels.groups}
    connection.execute(insert(inventories).values(dataset_id=dataset_id, **label_map))
    connection.execute(text("analyze instances, sentences"))
    checksum = sign([dataset.sentences, dataset.targets, label_map, *dataset.offsets.values()])
    summary = dataset.summary(inventory)
    resources.complete(connection, dataset_id, checksum, summary)
    return summary


def _instance_rows(
    dataset_id: int, dataset: Dataset, inventory: Inventory
) -> Iterator[tuple[Any, ...]]:
    facts = zip(dataset.targets, dataset.candidates(inventory), fingerprints(dataset), strict=True)
    in_word_order = sorted(facts, key=lambda fact: (fact[0].word.pos, fact[0].word.lemma))
    for number, (target, senses, prints) in enumerate(in_word_order):
        id_, item, word, sentence, position, gold = target
        right = [sense in gold for sense in senses]
        yield (
            *(dataset_id, number, id_, item, *word, sentence, position, gold),
            *(dataset.sentences[sentence].passage, len(senses), any(right[:1]) if gold else None),
            *(sum(right) / max(len(right), 1), *prints),
        )


def load_label_map(connection: Connection, dataset_id: int) -> LabelMap:
    row = connection.execute(
        select(inventories).where(inventories.c.dataset_id == dataset_id)
    ).one()
    return LabelMap(row.style, row.spelling, row.groups)


def require_gold(connection: Connection, dataset_id: int, purpose: str) -> None:
    if load_label_map(connection, dataset_id).style == OWN_TEXT:
        name = resources.by_id(connection, dataset_id).name
        raise UsageError(f"{name} is text with no gold senses, so there is nothing to {purpose}")


def present_parts_of_speech(
    connection: Connection, dataset: Resource, wanted: Sequence[str]
) -> list[str]:
    """Those wanted that the data set has, so runs on the same instances are described alike."""
    query = select(instances.c.pos).distinct().where(instances.c.dataset_id == dataset.id)
    present = set(connection.scalars(query)) & set(wanted)
    if not present:
        raise UsageError(f"{dataset.name} has no instances with part of speech {','.join(wanted)}")
    return [pos for pos in PARTS_OF_SPEECH if pos in present]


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

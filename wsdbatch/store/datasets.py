"""Data sets in the database."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    any_,
    exists,
    func,
    insert,
    literal,
    select,
    text,
    tuple_,
)
from sqlalchemy.dialects.postgresql import ARRAY

from wsdbatch.datasets.fingerprints import fingerprints
from wsdbatch.datasets.inventory import LEXICAL_SAMPLE, Inventory
from wsdbatch.datasets.model import Dataset, Instance, Sentence, Target, Token, in_context
from wsdbatch.errors import UsageError
from wsdbatch.lexicon.wordnet import WordNet
from wsdbatch.lexicon.words import PARTS_OF_SPEECH, Word
from wsdbatch.signatures import sign
from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.resources import Resource
from wsdbatch.store.tables import instances, inventories, sentences


class Stored(NamedTuple):
    number: int
    instance: Instance
    gold: tuple[str, ...]


def save_dataset(
    connection: Connection, name: str, dataset: Dataset, wordnet: WordNet
) -> dict[str, int]:
    dataset_id = resources.create(connection, "dataset", name)
    sentence_rows = (
        (dataset_id, number, sentence.passage, *zip(*sentence.tokens, strict=True))
        for number, sentence in enumerate(dataset.sentences)
    )
    copy_rows(connection, sentences, sentence_rows)

    copy_rows(connection, instances, _instance_rows(dataset_id, dataset, wordnet))
    inventory = asdict(dataset.inventory)
    connection.execute(insert(inventories).values(dataset_id=dataset_id, **inventory))
    connection.execute(text("analyze instances, sentences"))
    checksum = sign([dataset.sentences, dataset.targets, inventory])
    summary = dataset.summary(wordnet)
    resources.complete(connection, dataset_id, checksum, summary)
    return summary


def _instance_rows(
    dataset_id: int, dataset: Dataset, wordnet: WordNet
) -> Iterator[tuple[Any, ...]]:
    facts = zip(dataset.targets, dataset.candidates(wordnet), fingerprints(dataset), strict=True)
    in_word_order = sorted(facts, key=lambda fact: (fact[0].word.pos, fact[0].word.lemma))
    for number, (target, senses, prints) in enumerate(in_word_order):
        id_, item, word, sentence, position, gold = target
        right = [sense in gold for sense in senses]
        yield (
            *(dataset_id, number, id_, item, *word, sentence, position, gold),
            *(dataset.sentences[sentence].passage, len(senses), any(right[:1])),
            *(sum(right) / max(len(right), 1), *prints),
        )


def load_inventory(connection: Connection, dataset_id: int) -> Inventory:
    row = connection.execute(
        select(inventories).where(inventories.c.dataset_id == dataset_id)
    ).one()
    return Inventory(row.style, row.spelling, row.groups)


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


def shared_instances(connection: Connection, dataset_id: int, other_id: int) -> tuple[int, int]:
    """How many of a data set's contexts are also in another, and how many as the same instance."""
    count = select(func.count()).where(instances.c.dataset_id == dataset_id)
    contexts, same = (
        connection.scalars(count.where(_is_in(connection, dataset_id, other_id, same))).one()
        for same in (False, True)
    )
    return contexts, same


def _is_in(
    connection: Connection, dataset_id: int, other_id: int, same: bool = True
) -> ColumnElement[bool]:
    # A lexical sample's passage has one target, and a vector file has no sentences.
    styles = {load_inventory(connection, one).style for one in (dataset_id, other_id)}
    columns = ["passage_fingerprint" if LEXICAL_SAMPLE in styles else "sentence_fingerprint"]
    # Official samples drew some contexts twice, under two ids. Published figures include them.
    columns += ["name"] * (same and styles == {LEXICAL_SAMPLE})
    other = instances.alias()
    alike = (other.c[name] == instances.c[name] for name in columns)
    return exists().where(other.c.dataset_id == other_id, *alike)


def load_range(connection: Connection, dataset_id: int, span: range, reach: int) -> list[Stored]:
    wanted = instances.c.number.between(span.start, span.stop - 1)
    return _load(connection, dataset_id, wanted, reach)


def load_words(
    connection: Connection, dataset_id: int, words: Iterable[Word], reach: int, not_in: int | None
) -> list[Stored]:
    """`not_in` is a data set whose instances are left out."""
    wanted = tuple_(instances.c.lemma, instances.c.pos).in_(list(words))
    if not_in is not None:
        return _load(
            connection, dataset_id, wanted & ~_is_in(connection, dataset_id, not_in), reach
        )
    return _load(connection, dataset_id, wanted, reach)


def _load(
    connection: Connection, dataset_id: int, wanted: ColumnElement[Any], reach: int
) -> list[Stored]:
    query = select(instances).where(instances.c.dataset_id == dataset_id, wanted)
    rows = connection.execute(query.order_by(instances.c.number)).all()
    numbers = {row.sentence + offset for row in rows for offset in range(-reach, reach + 1)}
    near = select(sentences).where(
        sentences.c.dataset_id == dataset_id,
        sentences.c.passage == any_(literal(sorted({row.passage for row in rows}), ARRAY(Integer))),
        sentences.c.number == any_(literal(sorted(numbers), ARRAY(Integer))),
    )
    context = {
        row.number: Sentence(tuple(map(Token, row.texts, row.lemmas, row.tags)), row.passage)
        for row in connection.execute(near)
    }
    targets = (Target(r.name, r.item, Word(r.lemma, r.pos), r.sentence, r.position) for r in rows)
    return [
        Stored(row.number, in_context(target, context, reach), tuple(row.gold))
        for row, target in zip(rows, targets, strict=True)
    ]

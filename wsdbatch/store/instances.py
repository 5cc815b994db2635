"""Stored instances in their contexts."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    func,
    select,
    tuple_,
)

from wsdbatch.inventories.words import Word
from wsdbatch.store import resources
from wsdbatch.store.bulk import binary_rows
from wsdbatch.store.overlap import is_in
from wsdbatch.store.tables import instances
from wsdbatch.text.instances import Instance, Sentence, Target, Token, in_context

SENTENCES_KEPT = 50_000  # of a data set, in each worker


class Stored(NamedTuple):
    number: int
    instance: Instance
    gold: tuple[str, ...]


def load_range(connection: Connection, dataset_id: int, span: range, reach: int) -> list[Stored]:
    wanted = instances.c.number.between(span.start, span.stop - 1)
    return _load(connection, dataset_id, wanted, reach)


def sentences_with_words(
    connection: Connection,
    dataset_id: int,
    scored_id: int,
    pos: Sequence[str],
    most: int,
    among: range | None = None,
) -> list[int]:
    """The sentences that have a target whose word is ambiguous in another data set, in order.

    Words with over `most` instances are passed over.
    """
    scored = instances.alias()
    words = select(scored.c.lemma, scored.c.pos).where(
        scored.c.dataset_id == scored_id, scored.c.pos.in_(pos), scored.c.polysemy != 1
    )
    word, of_dataset = (instances.c.lemma, instances.c.pos), instances.c.dataset_id == dataset_id
    common = select(*word).where(of_dataset).group_by(*word).having(func.count() > most)
    query = select(instances.c.sentence).where(of_dataset, tuple_(*word).in_(words.except_(common)))
    if among:
        query = query.where(instances.c.sentence.between(among[0], among[-1]))
    return sorted(connection.scalars(query.distinct()))


def load_sentences(
    connection: Connection, dataset_id: int, numbers: Sequence[int], reach: int
) -> list[Stored]:
    return _load(connection, dataset_id, instances.c.sentence.in_(numbers), reach)


def load_words(
    connection: Connection, dataset_id: int, words: Iterable[Word], reach: int, not_in: int | None
) -> list[Stored]:
    """`not_in` is a data set whose instances are left out."""
    wanted = tuple_(instances.c.lemma, instances.c.pos).in_(list(words))
    if not_in is not None:
        return _load(connection, dataset_id, wanted & ~is_in(connection, dataset_id, not_in), reach)
    return _load(connection, dataset_id, wanted, reach)


def _load(
    connection: Connection, dataset_id: int, wanted: ColumnElement[Any], reach: int
) -> list[Stored]:
    names = "number", "name", "item", "lemma", "pos", "sentence", "position", "gold"
    query = select(*instances.c[names]).where(instances.c.dataset_id == dataset_id, wanted)
    rows = connection.execute(query.order_by(instances.c.number)).all()
    near = {row.sentence + offset for row in rows for offset in range(-reach, reach + 1)}
    context = _sentences(connection, dataset_id, near)
    return [
        Stored(
            number,
            in_context(Target(id_, item, Word(lemma, pos), *place), context, reach),
            tuple(gold),
        )
        for number, id_, item, lemma, pos, *place, gold in rows
    ]


def _sentences(connection: Connection, dataset_id: int, numbers: set[int]) -> dict[int, Sentence]:
    """Chunks go by word, so most of their sentences have been in an earlier one."""
    known = _kept_sentences(resources.by_id(connection, dataset_id).checksum)
    if len(known) > SENTENCES_KEPT:
        known.clear()
    query = """
        select number, passage, texts, lemmas, tags from sentences
        where dataset_id = %s and number = any(%b::int[])
    """
    for number, passage, *columns in binary_rows(
        connection, query, dataset_id, [n for n in numbers if n not in known]
    ):
        known[number] = Sentence(tuple(map(_token, *columns)), passage)
    return {number: known[number] for number in numbers if number in known}


@lru_cache(maxsize=2)
def _kept_sentences(_checksum: str) -> dict[int, Sentence]:
    return {}


_token = lru_cache(maxsize=2**17)(Token)

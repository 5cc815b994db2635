"""Stored instances in their contexts, and those that two data sets share."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    exists,
    func,
    select,
    tuple_,
)

from wsdbatch.datasets.inventory import LEXICAL_SAMPLE
from wsdbatch.datasets.model import Instance, Sentence, Target, Token, in_context
from wsdbatch.lexicon.words import Word
from wsdbatch.store import resources
from wsdbatch.store.bulk import binary_rows
from wsdbatch.store.datasets import load_inventory
from wsdbatch.store.tables import instances

SENTENCES_KEPT = 50_000  # of a data set, in each worker


class Stored(NamedTuple):
    number: int
    instance: Instance
    gold: tuple[str, ...]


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


def sentences_with_words(
    connection: Connection,
    dataset_id: int,
    scored_id: int,
    pos: Sequence[str],
    among: range | None = None,
) -> list[int]:
    """The sentences that have a target whose word is among another data set's, in order."""
    scored = instances.alias()
    words = select(scored.c.lemma, scored.c.pos).where(
        scored.c.dataset_id == scored_id, scored.c.pos.in_(pos)
    )
    query = select(instances.c.sentence).where(
        instances.c.dataset_id == dataset_id, tuple_(instances.c.lemma, instances.c.pos).in_(words)
    )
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
        return _load(
            connection, dataset_id, wanted & ~_is_in(connection, dataset_id, not_in), reach
        )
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

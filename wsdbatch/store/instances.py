"""Stored instances in their contexts, with their gold labels."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    func,
    select,
    true,
    tuple_,
)

from wsdbatch.inventories.words import Word
from wsdbatch.store import resources
from wsdbatch.store.bulk import binary_rows
from wsdbatch.store.overlap import is_in
from wsdbatch.store.tables import instances
from wsdbatch.text.instances import Example, Sentence, Target, Token, in_context

SENTENCES_KEPT = 50_000  # of a data set, in each worker


def load_range(connection: Connection, dataset_id: int, span: range, reach: int) -> list[Example]:
    """The instances with these numbers, in order of word, as all the loaders here give them."""
    wanted = instances.c.number.between(span.start, span.stop - 1)
    return _load(connection, dataset_id, wanted, reach)


def load_documents(
    connection: Connection, dataset_id: int, span: range, pos: Sequence[str], reach: int
) -> list[Example]:
    in_documents = instances.c.document_number.between(span.start, span.stop - 1)
    return _load(connection, dataset_id, in_documents & instances.c.pos.in_(pos), reach)


def sentences_with_words(
    connection: Connection,
    dataset_id: int,
    scored_id: int,
    pos: Sequence[str],
    most_per_word: int | None,
    among: range | None = None,
) -> list[int]:
    """The sentences that have a target whose word is ambiguous in another data set, in order.

    Words with over `most_per_word` instances are passed over.
    """
    scored = instances.alias()
    words = select(scored.c.lemma, scored.c.pos).where(
        scored.c.dataset_id == scored_id, scored.c.pos.in_(pos), scored.c.polysemy != 1
    )
    word, of_dataset = (instances.c.lemma, instances.c.pos), instances.c.dataset_id == dataset_id
    is_wanted = tuple_(*word).in_(words)
    if most_per_word is not None:
        common = select(*word).where(of_dataset).group_by(*word)
        is_wanted = tuple_(*word).in_(words.except_(common.having(func.count() > most_per_word)))
    query = select(instances.c.sentence).where(of_dataset, is_wanted)
    if among:
        query = query.where(instances.c.sentence.between(among[0], among[-1]))
    return sorted(connection.scalars(query.distinct()))


def load_sentences(
    connection: Connection, dataset_id: int, numbers: Sequence[int], reach: int
) -> list[Example]:
    return _load(connection, dataset_id, instances.c.sentence.in_(numbers), reach)


def load_words(
    connection: Connection,
    dataset_id: int,
    words: Iterable[Word] | None,
    reach: int,
    not_in: int | None = None,
    joined_to: Iterable[int] = (),
) -> list[Example]:
    """None stands for every word. `not_in` is a data set whose instances are left out.

    So is any context that one of `joined_to` has, under whatever id.
    """
    wanted: ColumnElement[bool] = true()
    if words is not None:
        wanted = tuple_(instances.c.lemma, instances.c.pos).in_(list(words))
    if not_in is not None:
        wanted &= ~is_in(connection, dataset_id, not_in)
    for other_id in joined_to:
        wanted &= ~is_in(connection, dataset_id, other_id, same=False)
    return _load(connection, dataset_id, wanted, reach)


def _load(
    connection: Connection, dataset_id: int, wanted: ColumnElement[Any], reach: int
) -> list[Example]:
    names = "number", "document_number", "name", "item", "lemma", "pos", "sentence", "position"
    query = select(*instances.c[*names, "gold"]).filter_by(dataset_id=dataset_id)
    rows = connection.execute(query.where(wanted).order_by(instances.c.number)).all()
    with_targets = {row.sentence for row in rows}
    near = {sentence + offset for sentence in with_targets for offset in range(-reach, reach + 1)}
    sentences = _sentences(connection, dataset_id, near)
    examples = []
    for number, document, id_, item, lemma, pos, sentence, position, gold in rows:
        target = Target(id_, item, Word(lemma, pos), sentence, position)
        instance = in_context(target, sentences, reach, number, document)
        examples.append(Example(instance, tuple(gold)))
    return examples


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

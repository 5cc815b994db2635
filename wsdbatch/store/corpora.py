"""Running text in the database. A row holds a passage: one for each word would be far larger."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, func, insert, select, text

from wsdbatch.datasets.labels import OWN_TEXT
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.store import resources
from wsdbatch.store.bulk import binary_rows, copy_rows
from wsdbatch.store.tables import datasets, passages
from wsdbatch.text.conllu import ParsedSentence
from wsdbatch.text.instances import Tagged
from wsdbatch.text.passages import Analysed, Passage

_BY_POS = "instances_by_pos"  # only the details of a corpus have it
_ANALYSIS = msgspec.msgpack.Decoder(tuple[list[list[Tagged]], list[ParsedSentence]])
_PASSAGES = """
    select number, document, document_number, start, array_to_string(sentences, ''),
        first_sentence, is_foreign, analysis
    from passages where dataset_id = %s and number = any(%b::int[]) order by number
"""
_NUMBER_SENTENCES = """
    update passages set first_sentence = before
    from (
        select number, sum(sentence_count) over (partition by document_number order by number)
            - sentence_count as before
        from passages where dataset_id = :id
    ) as counted
    where dataset_id = :id and passages.number = counted.number and before > 0
"""


def is_corpus(details: Mapping[str, Any]) -> bool:
    return _BY_POS in details


def instances_by_pos(details: Mapping[str, Any]) -> Mapping[str, int]:
    counts: Mapping[str, int] = details[_BY_POS]
    return counts


def save_passages(connection: Connection, dataset_id: int, analysed: Sequence[Analysed]) -> None:
    copy_rows(connection, passages, (_passage_row(dataset_id, one) for one in analysed))


def _passage_row(dataset_id: int, analysed: Analysed) -> tuple[Any, ...]:
    """The text is cut where sentences start, so that the views can find a word's quickly."""
    (number, document, document_number, start, whole, parsed), sentences, _, is_foreign = analysed
    starts = [0, *(sentence[0].start for sentence in sentences[1:])]
    texts = [whole[first:last] for first, last in zip(starts, [*starts[1:], None], strict=True)]
    counts = Counter(one.token.pos for sentence in sentences for one in sentence if one.readings)
    lines_alone = [sentence._replace(nodes=[], text="") for sentence in parsed]
    analysis = zlib.compress(msgspec.msgpack.encode([sentences, lines_alone]), 1)
    return (
        *(dataset_id, number, document, document_number, start, 0, len(sentences), is_foreign),
        *([counts[pos] for pos in PARTS_OF_SPEECH], starts, texts, analysis),
    )


def finish_corpus(
    connection: Connection, dataset_id: int, inventory: str, checksum: str, words: int
) -> None:
    connection.execute(text(_NUMBER_SENTENCES), {"id": dataset_id})
    sums = (func.sum(passages.c.instances[at]) for at, _ in enumerate(PARTS_OF_SPEECH, 1))
    foreign = func.count().filter(passages.c.is_foreign)
    query = select(*sums, foreign).where(passages.c.dataset_id == dataset_id)
    *counts, foreign_passages = connection.execute(query).one()
    labelling = {"style": OWN_TEXT, "labels": {}, "groups": {}}
    connection.execute(
        insert(datasets).values(dataset_id=dataset_id, inventory=inventory, **labelling)
    )
    details = {
        "instances": sum(counts),
        "words": words,
        "unreachable_keys": 0,
        "unreachable_instances": 0,
        "foreign_passages": foreign_passages,
        _BY_POS: dict(zip(PARTS_OF_SPEECH, counts, strict=True)),
    }
    resources.complete(connection, dataset_id, checksum, details)


def passage_sizes(connection: Connection, dataset_id: int, pos: Sequence[str]) -> dict[int, int]:
    """How many instances of these parts of speech each passage has, in order."""
    query = select(*passages.c["number", "instances"]).filter_by(dataset_id=dataset_id)
    wanted = list(map(PARTS_OF_SPEECH.index, pos))
    rows = connection.execute(query.order_by(passages.c.number))
    return {number: sum(counts[at] for at in wanted) for number, counts in rows}


def load_passages(
    connection: Connection, dataset_id: int, numbers: Sequence[int]
) -> Iterator[Analysed]:
    for *head, first, is_foreign, analysis in binary_rows(
        connection, _PASSAGES, dataset_id, list(numbers)
    ):
        sentences, parsed = _ANALYSIS.decode(zlib.decompress(analysis))
        yield Analysed(Passage._make([*head, parsed]), sentences, first, is_foreign)


def passage_with(
    connection: Connection, dataset_id: int, document: int, sentence: int
) -> int | None:
    """The number of the passage that would have a sentence of a document."""
    query = select(func.max(passages.c.number)).where(
        passages.c.dataset_id == dataset_id,
        passages.c.document_number == document,
        passages.c.first_sentence <= sentence,
    )
    number: int | None = connection.scalar(query)
    return number

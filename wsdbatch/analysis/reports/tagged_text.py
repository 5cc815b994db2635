"""What a report shows of a run on text with no gold senses."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any, NamedTuple

from sqlalchemy import Connection

from wsdbatch.catalogue.loading import lexicon_of
from wsdbatch.datasets.writing.sentences import TaggedSentence
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import Word
from wsdbatch.store import resources
from wsdbatch.store.queries import query
from wsdbatch.store.tagged_text import tagged_sentences

MOST_SENTENCES = 300
MOST_WORDS = 500
_SENSES = """
    select lemma, pos, of_word, sense, answered, share, gloss from (
        select *, dense_rank() over (order by of_word desc, lemma, pos) as rank from (
            select *, sum(answered) over (partition by lemma, pos) as of_word
            from sense_counts where run_id = :run_id
        ) as counted
    ) as ranked
    where rank <= :most order by rank, answered desc, sense
"""


class Piece(NamedTuple):
    """A stretch of a sentence; one with a sense has a note."""

    text: str
    note: str = ""


class TaggedText(NamedTuple):
    title: str
    run: Any
    documents: list[tuple[str, list[list[Piece]]]]
    is_whole: bool
    words: list[tuple[tuple[Any, ...], list[Any]]]  # each with its senses, the commonest first


def tagged_text(connection: Connection, run: Any, system: str) -> TaggedText:
    inventory = lexicon_of(connection.engine, run.dataset_id).inventory
    rows = query(connection, _SENSES, run_id=run.id, most=MOST_WORDS).values
    words = [(word, [row[3:] for row in its]) for word, its in groupby(rows, lambda row: row[:3])]
    sentences = list(islice(tagged_sentences(connection, run, inventory), MOST_SENTENCES + 1))
    documents = [
        (name, [list(_pieces(sentence, inventory)) for sentence in its])
        for name, its in groupby(sentences[:MOST_SENTENCES], lambda one: one.document)
    ]
    title = f"{resources.by_id(connection, run.dataset_id).name}, by {system}"
    return TaggedText(title, run, documents, len(sentences) <= MOST_SENTENCES, words)


def _pieces(sentence: TaggedSentence, inventory: Inventory) -> Iterator[Piece]:
    done = 0
    for token in sentence.tokens:
        first, last = sentence.words[token[0]], sentence.words[token[-1]]
        if first.sense:
            start, end = first.start - sentence.start, last.end - sentence.start
            gloss = inventory.gloss_of(
                first.sense, Word(first.expression or first.lemma, first.pos)
            )
            sure = "" if first.confidence is None else f" ({first.confidence:.0%})"
            yield Piece(sentence.text[done:start])
            yield Piece(sentence.text[start:end], f"{first.sense}{sure}\n{gloss or ''}")
            done = end
    yield Piece(sentence.text[done:])

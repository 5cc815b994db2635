"""The uses of a word in a run, each in a line of its context."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection

from wsdbatch.catalogue.loading import lexicon_of
from wsdbatch.datasets.writing.cells import one_line
from wsdbatch.inventories.conversion import sense_of_word
from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word, as_lemma
from wsdbatch.store.names import Reference, run_id_of
from wsdbatch.store.runs import finished_run
from wsdbatch.store.tagged_text import tagged_sentences

CONCORDANCE_COLUMNS = ["document", "left", "word", "right", "sense", "confidence"]


def concordance_lines(
    connection: Connection,
    reference: Reference,
    word: str,
    sense: str | None = None,
    width: int = 40,
) -> Iterator[tuple[Any, ...]]:
    """The word may be in any form, and the sense may have any of its names."""
    run = finished_run(connection, run_id_of(connection, reference))
    lexicon = lexicon_of(connection.engine, run.dataset_id)
    inventory, typed = lexicon.inventory, as_lemma(word)
    lemmas = {
        typed,
        *(one for pos in PARTS_OF_SPEECH for one in lexicon.language.lemmas(typed, pos)),
    }
    words = [Word(lemma, pos) for lemma in lemmas for pos in PARTS_OF_SPEECH]
    named = (sense_of_word(sense or "", one, inventory, lexicon.base.inventory) for one in words)
    labels = {sense, *(one.key for one in named if one)}

    def lines() -> Iterator[tuple[Any, ...]]:
        for sentence in tagged_sentences(connection, run, inventory, sorted(lemmas)):
            for token in sentence.tokens:
                first, last = sentence.words[token[0]], sentence.words[token[-1]]
                is_wanted = first.sense and (first.expression or first.lemma) in lemmas
                if is_wanted and (sense is None or {first.sense, first.supersense} & labels):
                    text, start, end = (
                        sentence.text,
                        first.start - sentence.start,
                        last.end - sentence.start,
                    )
                    left, right = one_line(text[:start])[-width:], one_line(text[end:])[:width]
                    yield (
                        sentence.document,
                        left,
                        one_line(text[start:end]),
                        right,
                        first.sense,
                        first.confidence,
                    )

    return lines()

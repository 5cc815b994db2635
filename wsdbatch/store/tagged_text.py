"""A finished run as tagged sentences, however its data set is stored."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import Connection

from wsdbatch.datasets.labels import LEXICAL_SAMPLE
from wsdbatch.datasets.writing.sentences import Annotator, Chosen, TaggedSentence
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word
from wsdbatch.store import resources
from wsdbatch.store.corpora import is_corpus, load_passages, passage_sizes
from wsdbatch.store.corpus_answers import load_chosen, passages_with
from wsdbatch.store.datasets import load_label_map
from wsdbatch.store.queries import stream
from wsdbatch.text.instances import Tagged, Token
from wsdbatch.text.passages import Analysed, Passage

PASSAGES_AT_ONCE = 32
_SENTENCES = """
    select document_number, coalesce(document, name) as name, item, texts, lemmas, tags, answered
    from sentences
    left join (
        select distinct on (passage) passage, document_number, document, name, item
        from instances
        left join places on (places.dataset_id, instance) = (instances.dataset_id, number)
        where instances.dataset_id = :dataset_id order by passage, sentence
    ) as documents using (passage)
    left join (
        select sentence,
            jsonb_agg(jsonb_build_array(position, lemma, pos, label, confidence, name)) as answered
        from instances join answers on instance = number and run_id = :run_id
        where dataset_id = :dataset_id group by sentence
    ) as targets on sentence = number
    where dataset_id = :dataset_id order by number
"""

Answers = dict[tuple[int, int], Chosen]


def tagged_sentences(
    connection: Connection, run: Any, inventory: Inventory, lemmas: Sequence[str] = ()
) -> Iterator[TaggedSentence]:
    """In the order of the text. With `lemmas`, sentences that have none of them may be left out."""
    label_map = load_label_map(connection, run.dataset_id)
    if is_corpus(resources.by_id(connection, run.dataset_id).details):
        answered = _of_corpus(connection, run, lemmas)
    else:
        answered = _of_rows(connection, run, label_map.style == LEXICAL_SAMPLE)
    annotator = Annotator(inventory, label_map)
    for analysed, answers in answered:
        yield from annotator.sentences(analysed, answers)


def _of_corpus(
    connection: Connection, run: Any, lemmas: Sequence[str]
) -> Iterator[tuple[Analysed, Answers]]:
    if lemmas:
        numbers = passages_with(connection, run.id, lemmas)
    else:
        numbers = list(passage_sizes(connection, run.dataset_id, PARTS_OF_SPEECH))
    for start in range(0, len(numbers), PASSAGES_AT_ONCE):
        some = numbers[start : start + PASSAGES_AT_ONCE]
        answers = dict(load_chosen(connection, run.id, some))
        for analysed in load_passages(connection, run.dataset_id, some):
            yield analysed, answers.get(analysed.passage.number, {})


def _of_rows(
    connection: Connection, run: Any, is_sample: bool
) -> Iterator[tuple[Analysed, Answers]]:
    """Such a data set keeps no text, so its tokens stand for it, with a space after each."""
    rows = stream(connection, _SENTENCES, dataset_id=run.dataset_id, run_id=run.id).values
    document = 0, ""

    def document_of(row: Sequence[Any]) -> tuple[int, str]:
        nonlocal document
        number, name, item, *_ = row
        if number is not None and (number != document[0] or not document[1]):
            document = number, name if is_sample or not name.startswith(item) else item
        return document

    for (number, name), sentences in groupby(rows, document_of):
        start = 0
        for at, (*_, texts, lemmas, tags, answered) in enumerate(sentences):
            text, tokens = "", []
            for token in map(Token, texts, lemmas, tags):
                tokens.append(Tagged(len(text), len(text) + len(token.text), token, ""))
                text += f"{token.text} "
            answers = {
                (0, position): Chosen(Word(lemma, pos), *rest)
                for position, lemma, pos, *rest in answered or ()
            }
            yield Analysed(Passage(0, name, number, start, text), [tokens], at), answers
            start += len(text)

"""A passage and a run's answers, put together word by word."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from wsdbatch.datasets.labels import LabelMap
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import Word
from wsdbatch.text.instances import Tagged
from wsdbatch.text.passages import Analysed


class Chosen(NamedTuple):
    """What a run says of a target."""

    word: Word
    label: str | None
    confidence: float | None
    id: str | None = None  # in a data set that names its instances


class TaggedWord(NamedTuple):
    """The first word of a multiword expression has its sense, and all have its lemma."""

    text: str
    start: int  # in characters, from the start of the document
    end: int
    lemma: str
    pos: str
    sense: str | None = None
    synset: str | None = None
    supersense: str | None = None
    confidence: float | None = None
    expression: str | None = None


class TaggedSentence(NamedTuple):
    document: str
    document_number: int
    number: int  # in its document
    start: int
    text: str
    words: list[TaggedWord]
    tags: list[str]  # Universal ones if the input had them, or else the Penn Treebank's, if any
    tokens: list[range]  # of words: an expression is one token
    ids: Mapping[int, str]  # by token, where the data set has its own
    conllu: Sequence[str]  # the lines that it was read from, if it was

    @property
    def id(self) -> str:
        return f"d{self.document_number:03}.s{self.number:03}"


class Annotator:
    def __init__(self, inventory: Inventory, label_map: LabelMap) -> None:
        self._inventory, self._label_map = inventory, label_map
        self._meaning = lru_cache(maxsize=2**16)(self._find_meaning)

    def sentences(
        self, analysed: Analysed, answers: Mapping[tuple[int, int], Chosen]
    ) -> Iterator[TaggedSentence]:
        """`answers` are by sentence and position."""
        passage = analysed.passage
        for number, sentence in enumerate(analysed.sentences):
            chosen = [answers.get((number, position)) for position in range(len(sentence))]
            words, tags, tokens = self._words(sentence, chosen, passage.text, passage.start)
            lines = passage.parsed[number].lines if passage.parsed else ()
            rows = (line.split("\t") for line in lines if line.partition("\t")[0].isdecimal())
            for at, (_, _, _, universal_tag, *_) in enumerate(rows):
                tags[at] = tags[at] if universal_tag == "_" else universal_tag
            yield TaggedSentence(
                passage.document,
                passage.document_number,
                analysed.first_sentence + number,
                passage.start + sentence[0].start,
                passage.text[sentence[0].start : sentence[-1].stop],
                words,
                tags,
                tokens,
                {at: one.id for at, one in enumerate(chosen) if one and one.id},
                lines,
            )

    def _words(
        self, sentence: Sequence[Tagged], chosen: Sequence[Chosen | None], text: str, offset: int
    ) -> tuple[list[TaggedWord], list[str], list[range]]:
        words: list[TaggedWord] = []
        tags, tokens = [], []
        heads = {one.head for one in sentence}
        expression_of: dict[int | None, str] = {}  # by the start of its verb
        for tagged, answer in zip(sentence, chosen, strict=True):
            start, stop, (form, lemma, pos), tag, _, parts, head = tagged
            (lemma, pos), sense, confidence, _ = answer or ((lemma, pos), None, None, None)
            synset, supersense = self._meaning(lemma, pos, sense) if sense else (None, None)
            expression = expression_of.get(head)
            if parts:
                expression, (start, stop, lemma, _, tag) = lemma, parts[0]
            elif start in heads:
                expression = expression_of[start] = lemma
                lemma = lemma.partition("_")[0]
            tokens.append(range(len(words), len(words) + (len(parts) or 1)))
            # A word of CoNLL-U may have no place of its own in the text, as `el` in `del`.
            written = text[start:stop] or (lemma if parts else form)
            place = written, offset + start, offset + stop
            words.append(
                TaggedWord(*place, lemma, pos, sense, synset, supersense, confidence, expression)
            )
            tags.append(tag)
            for start, stop, lemma, pos, tag in parts[1:]:
                place = text[start:stop] or lemma, offset + start, offset + stop
                words.append(TaggedWord(*place, lemma, pos, expression=expression))
                tags.append(tag)
        return words, tags, tokens

    def _find_meaning(self, lemma: str, pos: str, label: str) -> tuple[str | None, str | None]:
        inventory = self._inventory
        if sense := inventory.sense_for(Word(lemma, pos), self._label_map.key_of(label)):
            return inventory.synset_name(sense.synset), inventory.supersense(sense.synset)
        return None, None

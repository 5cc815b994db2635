"""How a data set is cut into chunks for each unit of work, and how a chunk is loaded and divided.

A chunk's numbers count instances for the units `instance` and `word`, and otherwise sentences,
documents or passages. Those of a `whole` stage count its progress in percent.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import Connection

from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.methods.stages import Unit
from wsdbatch.queue.planning import cut, pack
from wsdbatch.store.corpora import load_passages, passage_sizes
from wsdbatch.store.datasets import document_sizes, word_ranges
from wsdbatch.store.instances import (
    load_documents,
    load_range,
    load_sentences,
    sentences_with_words,
)
from wsdbatch.text.instances import Example, Instance

PERCENT = range(100)
PASSAGE = "passage"  # in running text, it stands in for any unit that has instances
SENTENCES_IN_CHUNK = 400

_NUMBER_OF: dict[str, Callable[[Instance], int]] = {
    Unit.INSTANCE: attrgetter("number"),
    Unit.WORD: attrgetter("number"),
    Unit.SENTENCE: attrgetter("sentence_number"),
    PASSAGE: attrgetter("document"),
    Unit.DOCUMENT: attrgetter("document"),
}


class Scope(NamedTuple):
    """What a stage works through. It is stored as the stage's spec."""

    stage: str
    unit: str
    dataset_id: int  # whose instances it is given
    scored_id: int
    pos: Sequence[str]
    most_per_word: int | None = None
    may_be_incomplete: bool = False

    def spans(self, connection: Connection, size: int) -> list[range]:
        """Its chunks, which have up to about `size` instances."""
        if self.unit == Unit.WHOLE:
            return [PERCENT]
        if self.unit == PASSAGE:
            return _pack_documents(passage_sizes(connection, self.dataset_id, self.pos), size)
        if self.unit == Unit.DOCUMENT:
            return _pack_documents(document_sizes(connection, self.dataset_id, self.pos), size)
        if self.unit == Unit.SENTENCE:
            numbers = self._sentences(connection)
            groups = cut([range(len(numbers))], SENTENCES_IN_CHUNK)
            return [range(numbers[group[0]], numbers[group[-1]] + 1) for group in groups]
        whole_words = pack(word_ranges(connection, self.dataset_id, self.pos), size)
        return whole_words if self.unit == Unit.WORD else cut(whole_words, size)

    def load(self, connection: Connection, span: range, reach: int) -> list[Example]:
        """The instances of a chunk, in the order that the unit promises."""
        if self.unit == Unit.WHOLE or not span:
            return []
        if self.unit == PASSAGE:
            passages = load_passages(connection, self.dataset_id, span)
            found = (instance for passage in passages for instance in passage.instances(reach))
            return [Example(self._in_pos(one), ()) for one in found if one.word.pos in self.pos]
        if self.unit == Unit.SENTENCE:
            numbers = self._sentences(connection, span)
            return sorted(load_sentences(connection, self.dataset_id, numbers, reach), key=_in_text)
        if self.unit == Unit.DOCUMENT:
            loaded = load_documents(connection, self.dataset_id, span, self.pos, reach)
            return sorted(
                loaded, key=lambda example: (example.instance.document, _in_text(example))
            )
        return load_range(connection, self.dataset_id, span, reach)

    def units(self, instances: Sequence[Instance]) -> list[list[Instance]]:
        """The smallest groups that the stage can be given."""
        return _grouped(instances, _word if self.unit == Unit.WORD else _NUMBER_OF.get(self.unit))

    def divide(self, instances: Sequence[Instance]) -> list[list[Instance]]:
        """The next smaller groups: words where there are several, and then units."""
        if self.unit == Unit.INSTANCE and len(words := _grouped(instances, _word)) > 1:
            return words
        return self.units(instances)

    def span_of(self, instances: Sequence[Instance]) -> range:
        if self.unit == Unit.WHOLE:
            return PERCENT
        number_of = _NUMBER_OF[self.unit]
        return range(number_of(instances[0]), number_of(instances[-1]) + 1)

    def _in_pos(self, instance: Instance) -> Instance:
        """With only the readings that the run covers."""
        if len(self.pos) == len(PARTS_OF_SPEECH):
            return instance
        return replace(
            instance, readings=tuple(r for r in instance.readings if r.word.pos in self.pos)
        )

    def _sentences(self, connection: Connection, among: range | None = None) -> list[int]:
        return sentences_with_words(
            connection, self.dataset_id, self.scored_id, self.pos, self.most_per_word, among
        )


def _word(instance: Instance) -> object:
    return instance.word


def _in_text(example: Example) -> tuple[int, int]:
    return example.instance.sentence_number, example.instance.position


def _grouped(
    instances: Sequence[Instance], key: Callable[[Instance], object] | None
) -> list[list[Instance]]:
    return [list(group) for _, group in groupby(instances, key)]


def _pack_documents(sizes: dict[int, int], size: int) -> list[range]:
    """A document that is larger than `size` stays whole, by itself."""
    spans: list[range] = []
    filled = 0
    for document, instances in sizes.items():
        if spans and filled + instances <= size:
            spans[-1], filled = range(spans[-1].start, document + 1), filled + instances
        else:
            spans.append(range(document, document + 1))
            filled = instances
    return spans

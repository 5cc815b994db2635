"""Tokens, sentences, and a target in its context."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from wsdbatch.inventories.words import Word

NUMBERS_IN_PASSAGE = 2**20  # more than it can have of instances or sentences


class Token(NamedTuple):
    text: str
    lemma: str
    pos: str

    @property
    def word(self) -> Word:
        return Word(self.lemma, self.pos)


class Reading(NamedTuple):
    """One thing that a word of running text may be, as `ground` may be a noun or a past tense."""

    word: Word
    percent: int  # how likely it is, before any method has looked


class Part(NamedTuple):
    """One word of a multiword expression."""

    start: int
    stop: int
    lemma: str
    pos: str
    tag: str


class Tagged(NamedTuple):
    """A token at its place in a text. One that has readings is a target."""

    start: int
    stop: int
    token: Token  # in its likeliest reading
    tag: str  # of the Penn Treebank; empty if unknown
    readings: tuple[Reading, ...] = ()
    parts: tuple[Part, ...] = ()
    head: int | None = None  # for a particle that stands apart, where its verb starts


def stands_apart(places: Sequence[int]) -> bool:
    """Whether the words of an expression have others between them, as in `turn it off`."""
    return places[-1] - places[0] >= len(places)


class Sentence(NamedTuple):
    tokens: tuple[Token, ...]
    passage: int  # the paragraph or text that it is part of; no context reaches outside it


class Target(NamedTuple):
    """A word to disambiguate, where it stands, and its right senses."""

    id: str
    item: str  # the text or lexical item, which is the first field of a SENSEVAL key
    word: Word
    sentence: int
    position: int
    gold: tuple[str, ...] = ()


@dataclass(frozen=True)
class Instance:
    """A target as a method sees it: in its context, and without its gold senses."""

    id: str
    word: Word
    sentence: tuple[Token, ...]
    position: int
    before: tuple[tuple[Token, ...], ...] = ()
    after: tuple[tuple[Token, ...], ...] = ()
    number: int = 0  # in a stored data set, where the instances of a word are numbered in a row
    document: int = 0  # the number of its document there
    sentence_number: int = 0  # and of its sentence
    readings: tuple[Reading, ...] = ()  # in running text; `word` is the first of them
    characters: tuple[int, int] = (0, 0)  # and where it starts and stops in its passage

    @property
    def phrase(self) -> Word:
        """The word to look up. In a lexical sample, `call` may be part of `call_for`."""
        return Word(self.sentence[self.position].lemma, self.word.pos)

    @property
    def is_lower_case(self) -> bool:
        return self.sentence[self.position].text[:1].islower()

    def within(self, reach: int) -> "Instance":
        """The same with at most `reach` sentences on each side."""
        if len(self.before) <= reach and len(self.after) <= reach:
            return self
        before = self.before[max(len(self.before) - reach, 0) :]
        return replace(self, before=before, after=self.after[:reach])

    def context(self, reach: int = 0) -> tuple[list[Token], list[Token]]:
        """The tokens left and right of the target, with `reach` more sentences on each side."""
        near = self.within(reach)
        left = [token for sentence in near.before for token in sentence]
        right = [token for sentence in near.after for token in sentence]
        return (
            [*left, *self.sentence[: self.position]],
            [*self.sentence[self.position + 1 :], *right],
        )


class Example(NamedTuple):
    """An instance with its gold labels."""

    instance: Instance
    labels: tuple[str, ...]


def in_context(
    target: Target,
    sentences: Mapping[int, Sentence],
    reach: int,
    number: int = 0,
    document: int = 0,
) -> Instance:
    """The target with up to `reach` sentences of its passage on each side."""
    tokens, passage = sentences[target.sentence]

    def of_passage(numbers: Sequence[int]) -> tuple[tuple[Token, ...], ...]:
        near = (sentences[number] for number in numbers if number in sentences)
        return tuple(sentence.tokens for sentence in near if sentence.passage == passage)

    before = of_passage(range(target.sentence - reach, target.sentence))
    after = of_passage(range(target.sentence + 1, target.sentence + 1 + reach))
    return Instance(
        target.id,
        target.word,
        tokens,
        target.position,
        before,
        after,
        number,
        document,
        target.sentence,
    )


def instances_in(
    sentences: Sequence[Sequence[Tagged]],
    reach: int,
    name: Callable[[int, int], str] = "{}.{}".format,
    document: int = 0,
) -> Iterator[Instance]:
    """The targets of a passage of running text. `name` makes an id of a sentence and a position.

    Its instances and sentences are numbered from `document` times `NUMBERS_IN_PASSAGE`.
    """
    all_tokens = tuple(tuple([tagged.token for tagged in sentence]) for sentence in sentences)
    first = number = document * NUMBERS_IN_PASSAGE
    for at, (sentence, tokens) in enumerate(zip(sentences, all_tokens, strict=True)):
        before, after = all_tokens[max(at - reach, 0) : at], all_tokens[at + 1 : at + 1 + reach]
        for position, tagged in enumerate(sentence):
            if readings := tagged.readings:
                context = tokens, position, before, after
                numbers = number, document, first + at
                in_text = readings, (tagged.start, tagged.stop)
                yield Instance(name(at, position), readings[0].word, *context, *numbers, *in_text)
                number += 1

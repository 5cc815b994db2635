"""Tokens, sentences, and a target in its context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from wsdbatch.inventories.words import Word


class Token(NamedTuple):
    text: str
    lemma: str
    pos: str

    @property
    def word(self) -> Word:
        return Word(self.lemma, self.pos)


class Tagged(NamedTuple):
    """A token at its place in a document's text."""

    start: int
    stop: int
    token: Token
    tag: str  # of the Penn Treebank; empty if unknown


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

    @property
    def phrase(self) -> Word:
        """The word to look up. In a lexical sample, `call` may be part of `call_for`."""
        return Word(self.sentence[self.position].lemma, self.word.pos)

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

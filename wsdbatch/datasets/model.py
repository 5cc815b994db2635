"""What a data set is, and the part of it that a method may see."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wsdbatch.datasets.inventory import Inventory
from wsdbatch.lexicon.wordnet import WordNet
from wsdbatch.lexicon.words import Word


class Token(NamedTuple):
    text: str
    lemma: str
    pos: str

    @property
    def word(self) -> Word:
        return Word(self.lemma, self.pos)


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


class Place(NamedTuple):
    """Where a target is in a user's own text, in characters from the start of its document."""

    document: str
    start: int
    stop: int
    text: str


@dataclass(frozen=True)
class Instance:
    """A target as a method sees it: in its context, and without its gold senses."""

    id: str
    word: Word
    sentence: tuple[Token, ...]
    position: int
    before: tuple[tuple[Token, ...], ...] = ()
    after: tuple[tuple[Token, ...], ...] = ()

    @property
    def phrase(self) -> Word:
        """What to look up in WordNet. In a lexical sample, `call` may be part of `call_for`."""
        return Word(self.sentence[self.position].lemma, self.word.pos)

    def context(self, reach: int = 0) -> tuple[list[Token], list[Token]]:
        """The tokens left and right of the target, with `reach` more sentences on each side."""
        before = self.before[max(len(self.before) - reach, 0) :]
        left = [token for sentence in before for token in sentence]
        right = [token for sentence in self.after[:reach] for token in sentence]
        return (
            [*left, *self.sentence[: self.position]],
            [*self.sentence[self.position + 1 :], *right],
        )


class Example(NamedTuple):
    """An instance of a training set, with its labels."""

    instance: Instance
    labels: tuple[str, ...]


@dataclass
class Dataset:
    sentences: list[Sentence] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    inventory: Inventory = field(default_factory=Inventory)
    places: dict[str, Place] = field(default_factory=dict)  # by id, in own text

    def instances(self, reach: int = 0) -> Iterator[Instance]:
        sentences = dict(enumerate(self.sentences))
        return (in_context(target, sentences, reach) for target in self.targets)

    def candidates(self, wordnet: WordNet) -> Iterator[list[str]]:
        """Each target's senses in WordNet, in the data set's spelling."""
        for instance in self.instances():
            yield [self.inventory.spell(sense.key) for sense in wordnet.senses(instance.phrase)]

    def summary(self, wordnet: WordNet) -> dict[str, int]:
        """Sizes, and the gold keys and instances that no sense of the target in WordNet matches."""
        pairs = zip(self.targets, self.candidates(wordnet), strict=True)
        reached = [[key in senses for key in target.gold] for target, senses in pairs]
        return {
            "instances": len(self.targets),
            "words": len({target.word for target in self.targets}),
            "unreachable_keys": sum(keys.count(False) for keys in reached),
            "unreachable_instances": sum(not any(keys) for keys in reached if keys),
        }


def in_context(target: Target, sentences: Mapping[int, Sentence], reach: int) -> Instance:
    own = sentences[target.sentence]

    def of_passage(numbers: Sequence[int]) -> tuple[tuple[Token, ...], ...]:
        near = (sentences[number] for number in numbers if number in sentences)
        return tuple(sentence.tokens for sentence in near if sentence.passage == own.passage)

    before = of_passage(range(target.sentence - reach, target.sentence))
    after = of_passage(range(target.sentence + 1, target.sentence + 1 + reach))
    return Instance(target.id, target.word, own.tokens, target.position, before, after)

"""What a sense inventory is. The rest of the package knows inventories only through this."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from wsdbatch.inventories.relations import HYPERNYMS
from wsdbatch.inventories.words import Word

_BETWEEN_WORDS = re.compile("[_'-]")


class Feature(StrEnum):
    """What an inventory may have besides its lists of senses, and a method may need."""

    GLOSSES = "glosses"
    GRAPH = "relations between senses"
    FREQUENCIES = "sense frequencies"
    SENSE_ORDER = "sense order"


class Sense(NamedTuple):
    key: str  # its label, which no other sense of the inventory has
    word: Word
    synset: int
    number: int  # its rank among the senses of its word, from 1
    frequency: int


class Pointer(NamedTuple):
    """A relation from one synset to another."""

    relation: str
    target: int
    # The lemmas that it joins, counted from 1; both 0 if it joins the synsets as wholes.
    source_lemma: int = 0
    target_lemma: int = 0


class Synset(NamedTuple):
    """A meaning, with the lemmas that share it."""

    id: int  # any number below 2**31; it means something only to its own inventory
    pos: str
    lemmas: tuple[str, ...]
    pointers: tuple[Pointer, ...]
    gloss: str  # the definition, and then any examples in double quotes
    category: int = 0  # a broad class such as animals: in WordNet, the lexicographer file

    @property
    def definition(self) -> str:
        return self.gloss.partition('"')[0].rstrip("; ")

    @property
    def examples(self) -> list[str]:
        return self.gloss.split('"')[1:-1:2]

    def targets(self, *relations: str) -> list[int]:
        """The distinct synsets that these relations lead to."""
        found = (pointer.target for pointer in self.pointers if pointer.relation in relations)
        return list(dict.fromkeys(found))


class Inventory(ABC):
    """A subclass gives the five abstract methods. It may override the others to be quicker."""

    def __init__(self, name: str, language: str, features: Iterable[Feature]) -> None:
        self.name = name
        self.language = language  # of its lemmas, as a code such as `en`
        self.features = frozenset(features)
        self.synsets_of = lru_cache(maxsize=2**18)(self._find_synsets)

    @abstractmethod
    def senses(self, word: Word) -> Sequence[Sense]:
        """A word's senses by sense number; those of every part of speech if it names none."""

    @abstractmethod
    def sense(self, label: str) -> Sense | None:
        """The sense with this label, if there is one."""

    @abstractmethod
    def synset(self, synset: int) -> Synset: ...

    @abstractmethod
    def all_senses(self) -> Iterator[Sense]: ...

    @abstractmethod
    def all_synsets(self) -> Iterator[Synset]:
        """In order of id."""

    def keys(self, word: Word) -> list[str]:
        """The labels of a word's senses, by sense number."""
        return [sense.key for sense in self.senses(word)]

    def polysemy(self, lemma: str, pos: str) -> int:
        """How many senses a lemma has in one part of speech."""
        return len(self.senses(Word(lemma, pos))) if pos else 0

    def lemmas(self) -> Iterable[str]:
        return {sense.word.lemma for sense in self.all_senses()}

    def word_of(self, label: str) -> Word | None:
        """The word that a label is a sense of; None for a label from outside the inventory."""
        sense = self.sense(label)
        return sense.word if sense else None

    def standard_label(self, label: str) -> str:
        """A label as the inventory writes it, where files have several ways to."""
        return label

    def gloss_of(self, label: str) -> str | None:
        sense = self.sense(label)
        return self.synset(sense.synset).gloss if sense else None

    def irregular_forms(self) -> Mapping[Word, Sequence[str]]:
        """The lemmas of inflected forms that no rule gives, such as `geese`."""
        return {}

    def synset_name(self, synset: int) -> str:
        """How users know the synset."""
        return str(synset)

    def starts_phrase(self, *words: str) -> bool:
        """Whether a lemma of several words begins as one of these does."""
        return any(_BETWEEN_WORDS.split(word)[0] in self._first_words for word in words)

    def ancestors(self, synset: int) -> list[int]:
        """Every hypernym up to the top, nearest first, each once even in a loop."""
        found = [synset]
        for ancestor in found:
            parents = self.synset(ancestor).targets(*HYPERNYMS)
            found += [parent for parent in parents if parent not in found]
        return found[1:]

    def taxonomy_counts(self) -> tuple[Mapping[int, int], Sequence[int]]:
        """How often each synset or one below it is tagged, and the synsets at the top."""
        counts: Counter[int] = Counter()
        for sense in self.all_senses():
            for synset in sense.synset, *self.ancestors(sense.synset):
                counts[synset] += sense.frequency
        return counts, [synset for synset in counts if not self.ancestors(synset)]

    def _find_synsets(self, word: Word) -> tuple[int, ...]:
        return tuple(sense.synset for sense in self.senses(word))

    @cached_property
    def _first_words(self) -> frozenset[str]:
        split_lemmas = map(_BETWEEN_WORDS.split, self.lemmas())
        return frozenset(words[0] for words in split_lemmas if len(words) > 1)

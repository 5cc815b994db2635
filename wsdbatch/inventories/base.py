"""What a sense inventory is. The rest of the package knows inventories only through this."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from wsdbatch.errors import UsageError
from wsdbatch.inventories.relations import HYPERNYMS
from wsdbatch.inventories.words import Word

_BETWEEN_WORDS = re.compile("[_'-]")


class Feature(StrEnum):
    """What an inventory may have besides its lists of senses, and a method may need."""

    GLOSSES = "glosses"
    GRAPH = "relations between senses"
    FREQUENCIES = "sense frequencies"
    SENSE_ORDER = "sense order"
    SYNSET_COUNTS = "counts of synsets in tagged text"
    VOCABULARY = "the words of a whole language"
    LINKS = "links to WordNet 3.0"


class Sense(NamedTuple):
    key: str  # its label, which no other sense of its word has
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


def join_gloss(definition: str, examples: Iterable[str]) -> str:
    """Double quotes mark the examples, so any in the text become single ones."""
    definition, *examples = (text.strip().replace('"', "'") for text in (definition, *examples))
    return "; ".join(filter(None, [definition, *(f'"{example}"' for example in examples)]))


class Inventory(ABC):
    """A subclass gives the five abstract methods. It may override the others to be quicker."""

    is_dictionary = False  # whether it has only some chosen words, with labels of the user's own
    borrows = False  # whether it lists its words for the synsets of WordNet 3.0
    has_own_synsets = True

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
        """A sense with this label, if the label stands for one meaning alone."""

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

    def sense_for(self, word: Word, label: str) -> Sense | None:
        """A label may mean something only with its word, as a dictionary's `1` does."""
        own = next((sense for sense in self.senses(word) if sense.key == label), None)
        return own or (None if self.is_dictionary else self.sense(label))

    def gloss_of(self, label: str, word: Word | None = None) -> str | None:
        sense = self.sense_for(word, label) if word else self.sense(label)
        return self.synset(sense.synset).gloss if sense else None

    def irregular_forms(self) -> Mapping[Word, Sequence[str]]:
        """The lemmas of inflected forms that no rule gives, such as `geese`."""
        return {}

    def words_for(self, synset: int) -> Sequence[str]:
        """Its lemmas in the inventory's own language. A borrowed synset lists the English ones."""
        return self.synset(synset).lemmas

    def synset_count(self, synset: int) -> int:
        """How often it is tagged, under any of its lemmas."""
        found = self.synset(synset)
        words = {Word(lemma.lower(), found.pos) for lemma in found.lemmas}
        return sum(one.frequency for w in words for one in self.senses(w) if one.synset == synset)

    def synset_name(self, synset: int) -> str:
        """How users know the synset."""
        return str(synset)

    def supersense(self, synset: int) -> str | None:
        """WordNet's broad class, such as `noun.animal`."""
        return None

    def synset_named(self, name: str) -> int | None:
        """By that name, or by its interlingual id."""
        return None

    def interlingual_id(self, synset: int) -> str | None:
        """Its id in the Collaborative Interlingual Index, such as `i50815`."""
        return None

    def link(self, synset: int) -> int | None:
        """The synset of WordNet 3.0 that has the same meaning."""
        return None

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


def require_needs(needs: set[Feature], name: str, inventory: Inventory) -> None:
    """`name` is that of a method or a measure."""
    if lacking := sorted(needs - inventory.features):
        problem = f"as it is set, {name} needs {' and '.join(lacking)}"
        raise UsageError(f"{problem}, which the inventory {inventory.name} does not have")

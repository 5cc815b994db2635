"""An inventory that has been imported. Whatever its format was, it is kept in this one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from wsdbatch.inventories.base import Feature, Inventory, Sense, Synset
from wsdbatch.inventories.offsets import offset_name, parse_offset
from wsdbatch.inventories.sense_keys import standard_key
from wsdbatch.inventories.words import UNKNOWN_POS, Word

DESCRIPTION, _SENSES, _SYNSETS, _LINKS = "inventory.json", "senses", "synsets", "links"
BORROWED_FEATURES = [Feature.GLOSSES, Feature.GRAPH, Feature.SYNSET_COUNTS]


class Description(msgspec.Struct, kw_only=True):
    language: str
    features: list[Feature]
    borrows: bool = False  # whether WordNet 3.0's synsets are among its own, under the same ids
    has_own_synsets: bool = True
    is_dictionary: bool = False
    irregular_forms: list[tuple[Word, list[str]]] = []


class Links(msgspec.Struct):
    """What the synsets that are its own are called, here and elsewhere."""

    names: dict[int, str] = {}
    to_wordnet: dict[int, int] = {}
    interlingual_ids: dict[int, str] = {}


class Contents(NamedTuple):
    """What the reader of a format gives."""

    description: Description
    senses: Sequence[Sense]
    synsets: Sequence[Synset] = ()  # in order of id, without any that are borrowed
    links: Links | None = None

    def write(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_bytes(msgspec.json.encode(self.description))
        parts = {_SENSES: self.senses, _SYNSETS: self.synsets, _LINKS: self.links or Links()}
        for name, part in parts.items():
            (folder / name).write_bytes(msgspec.msgpack.encode(part))


def numbered(senses: Iterable[tuple[str, Word, int, int]]) -> list[Sense]:
    """From each sense's key, word, synset and frequency. A word has a synset only once."""
    of_word: dict[Word, dict[int, Sense]] = defaultdict(dict)
    for key, word, synset, frequency in senses:
        earlier = of_word[word]
        earlier.setdefault(synset, Sense(key, word, synset, len(earlier) + 1, frequency))
    return [sense for word in sorted(of_word) for sense in of_word[word].values()]


class ImportedInventory(Inventory):
    """`wordnet` is WordNet 3.0. Each file is read when it is first needed."""

    def __init__(self, name: str, folder: Path, wordnet: Inventory) -> None:
        description = msgspec.json.decode((folder / DESCRIPTION).read_bytes(), type=Description)
        vocabulary = [] if description.is_dictionary else [Feature.VOCABULARY]
        super().__init__(name, description.language, description.features + vocabulary)
        self.is_dictionary = description.is_dictionary
        self.borrows = description.borrows
        self.has_own_synsets = description.has_own_synsets
        self._description, self._folder, self._wordnet = description, folder, wordnet

    def senses(self, word: Word) -> Sequence[Sense]:
        """A dictionary need not give parts of speech. Such a sense is then one of each."""
        of_lemma = self._senses_of_lemma.get(word.lemma, ())
        return [one for one in of_lemma if not word.pos or one.word.pos in (word.pos, UNKNOWN_POS)]

    def sense(self, label: str) -> Sense | None:
        return self._sense_of_key.get(label) or self._sense_of_key.get(self.standard_label(label))

    def synset(self, synset: int) -> Synset:
        return self._wordnet.synset(synset) if self._is_borrowed(synset) else self._synsets[synset]

    def all_senses(self) -> Iterator[Sense]:
        return iter(self._senses)

    def all_synsets(self) -> Iterator[Synset]:
        return chain(self._synsets.values(), self._wordnet.all_synsets() if self.borrows else ())

    def lemmas(self) -> Iterable[str]:
        return self._senses_of_lemma

    def standard_label(self, label: str) -> str:
        if self.is_dictionary:
            return label
        synset = parse_offset(label) if self.borrows else None
        return offset_name(synset) if synset else standard_key(label)

    def irregular_forms(self) -> Mapping[Word, Sequence[str]]:
        return dict(self._description.irregular_forms)

    def words_for(self, synset: int) -> Sequence[str]:
        return self._lemmas_of_synset.get(synset, ()) if self.borrows else super().words_for(synset)

    def synset_name(self, synset: int) -> str:
        return offset_name(synset) if self._is_borrowed(synset) else self._links.names[synset]

    def supersense(self, synset: int) -> str | None:
        """That of the synset in WordNet 3.0, or of its nearest hypernym that is there."""
        link = self.link(synset) or next(filter(None, map(self.link, self.ancestors(synset))), None)
        return self._wordnet.supersense(link) if link else None

    def synset_named(self, name: str) -> int | None:
        offset = parse_offset(name)
        own = self._synset_of_name.get(offset_name(offset) if offset else name)
        return self._wordnet.synset_named(name) if own is None and self.borrows else own

    def interlingual_id(self, synset: int) -> str | None:
        link = self.link(synset)
        by_link = self._wordnet.interlingual_id(link) if link else None
        return self._links.interlingual_ids.get(synset, by_link)

    def link(self, synset: int) -> int | None:
        return synset if self._is_borrowed(synset) else self._links.to_wordnet.get(synset)

    def taxonomy_counts(self) -> tuple[Mapping[int, int], Sequence[int]]:
        return self._wordnet.taxonomy_counts() if self.borrows else super().taxonomy_counts()

    def _is_borrowed(self, synset: int) -> bool:
        return self.borrows and synset not in self._links.names

    @cached_property
    def _senses(self) -> list[Sense]:
        return msgspec.msgpack.decode((self._folder / _SENSES).read_bytes(), type=list[Sense])

    @cached_property
    def _synsets(self) -> dict[int, Synset]:
        synsets = msgspec.msgpack.decode((self._folder / _SYNSETS).read_bytes(), type=list[Synset])
        return {synset.id: synset for synset in synsets}

    @cached_property
    def _links(self) -> Links:
        return msgspec.msgpack.decode((self._folder / _LINKS).read_bytes(), type=Links)

    @cached_property
    def _senses_of_lemma(self) -> Mapping[str, list[Sense]]:
        of_lemma = defaultdict(list)
        for sense in self._senses:
            of_lemma[sense.word.lemma].append(sense)
        return dict(of_lemma)

    @cached_property
    def _lemmas_of_synset(self) -> Mapping[int, list[str]]:
        lemmas = defaultdict(list)
        for sense in self._senses:
            lemmas[sense.synset].append(sense.word.lemma)
        return lemmas

    @cached_property
    def _sense_of_key(self) -> dict[str, Sense]:
        """Without any key that stands for different synsets, as a dictionary's `1` does."""
        first = {sense.key: sense for sense in reversed(self._senses)}
        unclear = {one.key for one in self._senses if one.synset != first[one.key].synset}
        return {key: sense for key, sense in first.items() if key not in unclear}

    @cached_property
    def _synset_of_name(self) -> dict[str, int]:
        names = chain(self._links.names.items(), self._links.interlingual_ids.items())
        return {name: synset for synset, name in names}

"""An inventory in WNDB, the format of Princeton WordNet's database files.

The files are held in memory and parsed on demand, so it opens in milliseconds and, having no file
position, is safe in threads and forked workers. NLTK's reader is neither.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from wsdbatch.inventories.base import Feature, Inventory, Pointer, Sense, Synset
from wsdbatch.inventories.sense_keys import (
    POSITION_MARKER,
    is_sense_key,
    standard_key,
    word_of_key,
)
from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word

OFFSETS = 10**8  # a synset's offset in its file has eight digits
_FILE_SUFFIXES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_KEY_TYPES = {"n": "%1", "v": "%2", "a": "%3", "r": "%4"}
_RELATIONS = {
    "!": "antonym",
    "@": "hypernym",
    "@i": "instance_hypernym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "#m": "holo_member",
    "#s": "holo_substance",
    "#p": "holo_part",
    "%m": "mero_member",
    "%s": "mero_substance",
    "%p": "mero_part",
    "=": "attribute",
    "+": "derivation",
    ";c": "domain_topic",
    "-c": "has_domain_topic",
    ";r": "domain_region",
    "-r": "has_domain_region",
    ";u": "exemplifies",
    "-u": "is_exemplified_by",
    "*": "entails",
    ">": "causes",
    "^": "also",
    "$": "verb_group",
    "&": "similar",
    "<": "participle",
    "\\": "pertainym",
}


def synset_id(pos: str, offset: int) -> int:
    """A digit for the part of speech, then the eight of the offset. Satellites are adjectives."""
    return (PARTS_OF_SPEECH.index("a" if pos == "s" else pos) + 1) * OFFSETS + offset


class WndbInventory(Inventory):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name, "en", Feature)
        self._folder = folder
        self._cached_senses = lru_cache(maxsize=2**18)(self._find_senses)
        self._cached_synset = lru_cache(maxsize=2**17)(self._read_synset)

    def senses(self, word: Word) -> Sequence[Sense]:
        return self._cached_senses(word)

    def sense(self, label: str) -> Sense | None:
        return next(self._senses_starting_with(f"{standard_key(label)} "), None)

    def synset(self, synset: int) -> Synset:
        return self._cached_synset(synset)

    def all_senses(self) -> Iterator[Sense]:
        return map(_parse_sense, self._index)

    def all_synsets(self) -> Iterator[Synset]:
        for data in self._data.values():
            # The licence's lines start with a space.
            yield from (_parse_synset(line) for line in data.splitlines() if line[0] != " ")

    def polysemy(self, lemma: str, pos: str) -> int:
        return self._senses_by_key_start.get(lemma + _KEY_TYPES.get(pos, "%"), 0)

    def lemmas(self) -> Iterable[str]:
        return (key_start[:-2] for key_start in self._senses_by_key_start)

    def word_of(self, label: str) -> Word | None:
        """A key names its word even if this version of WordNet lacks the sense."""
        return word_of_key(label) if is_sense_key(label) else None

    def standard_label(self, label: str) -> str:
        return standard_key(label)

    def synset_name(self, synset: int) -> str:
        return f"{synset % OFFSETS:08}-{_pos_of_synset(synset)}"

    def taxonomy_counts(self) -> tuple[Mapping[int, int], Sequence[int]]:
        """WordNet::Similarity's counts from SemCor, so that scores can be set beside its own."""
        counts, roots = {}, []
        for line in self._read("ic-semcor.dat").splitlines()[1:]:
            name, count, *root_mark = line.split()
            synset = synset_id(name[-1], int(name[:-1]))
            counts[synset] = int(count)
            if root_mark:
                roots.append(synset)
        return counts, roots

    def irregular_forms(self) -> Mapping[Word, Sequence[str]]:
        lemmas: dict[Word, list[str]] = {}
        for pos, suffix in _FILE_SUFFIXES.items():
            for line in self._read(f"{suffix}.exc").splitlines():
                form, *bases = line.split()
                lemmas.setdefault(Word(form, pos), []).extend(bases)
        return lemmas

    def _read(self, name: str) -> str:
        return (self._folder / name).read_text("ascii")

    @cached_property
    def _index(self) -> list[str]:
        """A line for each sense, in order of key."""
        return self._read("index.sense").splitlines()

    @cached_property
    def _data(self) -> dict[str, str]:
        return {pos: self._read(f"data.{suffix}") for pos, suffix in _FILE_SUFFIXES.items()}

    @cached_property
    def _senses_by_key_start(self) -> Counter[str]:
        """How many keys begin with, say, `dog%1`. Counting is far quicker than parsing them."""
        return Counter(line[: line.index("%") + 2].replace("%5", "%3") for line in self._index)

    def _find_senses(self, word: Word) -> tuple[Sense, ...]:
        senses = self._senses_starting_with(f"{word.lemma}%")
        wanted = (sense for sense in senses if not word.pos or sense.word.pos == word.pos)
        return tuple(sorted(wanted, key=lambda sense: sense.number))

    def _senses_starting_with(self, prefix: str) -> Iterator[Sense]:
        for position in range(bisect_left(self._index, prefix), len(self._index)):
            if not self._index[position].startswith(prefix):
                break
            yield _parse_sense(self._index[position])

    def _read_synset(self, synset: int) -> Synset:
        data, offset = self._data[_pos_of_synset(synset)], synset % OFFSETS
        return _parse_synset(data[offset : data.index("\n", offset)])


def _pos_of_synset(synset: int) -> str:
    return PARTS_OF_SPEECH[synset // OFFSETS - 1]


def _parse_sense(line: str) -> Sense:
    key, offset, number, frequency = line.split()
    word = word_of_key(key)
    return Sense(key, word, synset_id(word.pos, int(offset)), int(number), int(frequency))


def _parse_pointer(symbol: str, offset: str, pos: str, lemma_numbers: str) -> Pointer:
    source_lemma, target_lemma = divmod(int(lemma_numbers, 16), 256)
    return Pointer(_RELATIONS[symbol], synset_id(pos, int(offset)), source_lemma, target_lemma)


def _parse_synset(line: str) -> Synset:
    """After four fields come pairs for the lemmas, a count, and four fields for each pointer."""
    columns, _, gloss = line.partition("|")
    offset, category, pos, lemma_count, *fields = columns.split()
    lemmas_end = 2 * int(lemma_count, 16)
    lemmas = tuple(POSITION_MARKER.sub("", lemma) for lemma in fields[:lemmas_end:2])
    pointers_end = lemmas_end + 1 + 4 * int(fields[lemmas_end])
    pointers = tuple(
        _parse_pointer(*fields[start : start + 4])
        for start in range(lemmas_end + 1, pointers_end, 4)
    )
    synset = synset_id(pos, int(offset))
    return Synset(synset, _pos_of_synset(synset), lemmas, pointers, gloss.strip(), int(category))

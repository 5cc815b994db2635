"""An inventory in WNDB, the format of Princeton WordNet's database files.

The files are held in memory and parsed on demand, so it opens in milliseconds and, having no file
position, is safe in threads and forked workers. NLTK's reader is neither.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import numbered_lines
from wsdbatch.inventories.base import Feature, Inventory, Pointer, Sense, Synset
from wsdbatch.inventories.language_codes import ENGLISH
from wsdbatch.inventories.offsets import (
    OFFSETS,
    offset_name,
    parse_offset,
    pos_of_synset,
    synset_id,
)
from wsdbatch.inventories.sense_keys import (
    POSITION_MARKER,
    is_sense_key,
    standard_key,
    word_of_key,
)
from wsdbatch.inventories.supersenses import SUPERSENSES
from wsdbatch.inventories.words import Word

_INDEXED_ORDER = (
    "arvn"  # the interlingual index numbered WordNet 3.0's synsets from 1, file by file
)
_OFFSET_AT_START = re.compile(r"\n(\d{8})")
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


class WndbInventory(Inventory):
    """Only WordNet 3.0 is used as it is. Other versions are read through once, to import them."""

    def __init__(self, name: str, folder: Path, encoding: str = "ascii") -> None:
        super().__init__(name, ENGLISH, Feature)
        self._folder, self._encoding = folder, encoding
        self._cached_senses = lru_cache(maxsize=2**18)(self._find_senses)
        self._cached_synset = lru_cache(maxsize=2**17)(self._read_synset)

    def senses(self, word: Word) -> Sequence[Sense]:
        return self._cached_senses(word)

    def sense(self, label: str) -> Sense | None:
        return next(self._senses_starting_with(f"{standard_key(label)} "), None)

    def synset(self, synset: int) -> Synset:
        return self._cached_synset(synset)

    def all_senses(self) -> Iterator[Sense]:
        return map(_parse_sense, filter(_is_entry, self._index))

    def all_synsets(self) -> Iterator[Synset]:
        for data in self._data.values():
            yield from map(_parse_synset, filter(_is_entry, data.split("\n")))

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
        return offset_name(synset)

    def supersense(self, synset: int) -> str | None:
        data, offset = self._data[pos_of_synset(synset)], synset % OFFSETS
        return SUPERSENSES[int(data[offset + 9 : offset + 11])]  # far quicker than parsing it all

    def synset_named(self, name: str) -> int | None:
        if name[:1] == "i" and name[1:].isdecimal() and len(name) < 10:
            number = int(name[1:])
            return self._indexed[number - 1] if 1 <= number <= len(self._indexed) else None
        if not (synset := parse_offset(name)):
            return None
        data, offset = self._data[pos_of_synset(synset)], synset % OFFSETS
        return synset if data.startswith(f"\n{offset:08} ", offset - 1) else None

    def interlingual_id(self, synset: int) -> str | None:
        return f"i{self._interlingual_numbers[synset]}"

    def link(self, synset: int) -> int | None:
        return synset

    def check_files(self) -> None:
        """Raises an error that names the first line which is damaged, or leads nowhere."""
        files = {f"data.{suffix}": _synsets_in_data for suffix in _FILE_SUFFIXES.values()}
        named = {}  # the synsets on each line, its own first
        for name, synsets_in in (files | {"index.sense": _synsets_in_index}).items():
            for number, line in numbered_lines(path := self._folder / name, self._encoding):
                try:
                    named[path, number] = synsets_in(line) if _is_entry(line) else []
                except (ValueError, LookupError):
                    raise FileFormatError(path, number, "not a line of WNDB") from None
        defined = {ids[0] for (path, _), ids in named.items() if ids and path.name in files}
        for place, synsets in named.items():
            if missing := set(synsets) - defined:
                raise FileFormatError(*place, f"there is no synset {offset_name(min(missing))}")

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
            is_there = (self._folder / f"{suffix}.exc").exists()
            for line in filter(
                _is_entry, self._read(f"{suffix}.exc").splitlines() if is_there else ()
            ):
                form, *bases = line.split()
                lemmas.setdefault(Word(form, pos), []).extend(bases)
        return lemmas

    def _read(self, name: str) -> str:
        return (self._folder / name).read_text(self._encoding)

    @cached_property
    def _index(self) -> list[str]:
        """A line for each sense, in order of key."""
        return self._read("index.sense").splitlines()

    @cached_property
    def _data(self) -> dict[str, str]:
        return {pos: self._read(f"data.{suffix}") for pos, suffix in _FILE_SUFFIXES.items()}

    @cached_property
    def _indexed(self) -> list[int]:
        offsets = ((pos, _OFFSET_AT_START.findall(self._data[pos])) for pos in _INDEXED_ORDER)
        return [synset_id(pos, int(offset)) for pos, of_pos in offsets for offset in of_pos]

    @cached_property
    def _interlingual_numbers(self) -> dict[int, int]:
        return {synset: number for number, synset in enumerate(self._indexed, 1)}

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
        data, offset = self._data[pos_of_synset(synset)], synset % OFFSETS
        return _parse_synset(data[offset : data.index("\n", offset)])


def _is_entry(line: str) -> bool:
    """The licence's lines start with a space."""
    return line[:1] not in ("", " ")


def _synsets_in_data(line: str) -> list[int]:
    synset = _parse_synset(line)
    return [synset.id, *(pointer.target for pointer in synset.pointers)]


def _synsets_in_index(line: str) -> list[int]:
    return [_parse_sense(line).synset]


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
    return Synset(synset, pos_of_synset(synset), lemmas, pointers, gloss.strip(), int(category))

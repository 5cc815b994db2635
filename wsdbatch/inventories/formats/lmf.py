"""WN-LMF, the Global WordNet Association's XML, as the `wn` library reads it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import wn.lmf
from wn.compat.sensekey import unescape

from wsdbatch.errors import FileFormatError, UsageError
from wsdbatch.files.archives import unpacked
from wsdbatch.files.reading import first_bytes
from wsdbatch.inventories.base import Feature, Inventory, Pointer, Sense, Synset, join_gloss
from wsdbatch.inventories.conversion import links_by_keys
from wsdbatch.inventories.imported import BORROWED_FEATURES, Contents, Description, Links, numbered
from wsdbatch.inventories.language_codes import ENGLISH, language_code
from wsdbatch.inventories.offsets import offset_name, parse_offset
from wsdbatch.inventories.sense_keys import is_sense_key, standard_key
from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word, as_lemma, pos_of_tag

Element = Mapping[str, Any]  # as `wn.lmf` gives one
_PROPOSED = "in"  # stands for an interlingual id that has not been given yet


def read_lmf(paths: Sequence[Path], wordnet: Inventory, language: str | None) -> Contents:
    """Of several wordnets, `language` chooses one."""
    found = [(path, lexicon) for path in paths for lexicon in _lexicons(path, language)]
    if len(found) > 1:
        listed = ", ".join(f"{lexicon['id']} ({lexicon['language']})" for _, lexicon in found)
        advice = "import each by itself" if language else "choose one with --language"
        raise UsageError(f"there are several wordnets here, {listed}; {advice}")
    if not found:
        raise FileFormatError(paths[0], None, f"it has no wordnet in {language or 'WN-LMF'}")
    path, lexicon = found[0]
    if "extends" in lexicon:
        raise FileFormatError(path, None, "it only extends another wordnet, and is no whole one")
    try:
        return _Converter(lexicon, wordnet).contents()
    except KeyError as error:
        raise FileFormatError(path, None, f"it refers to {error}, which it lacks") from None


def _lexicons(path: Path, language: str | None) -> Iterator[Element]:
    with unpacked(path) as files:
        for file in files:
            if b"<LexicalResource" in first_bytes(file):
                lexicons = _load(file, path)["lexicons"]
                yield from (
                    lexicon
                    for lexicon in lexicons
                    if language in (None, language_code(lexicon["language"]))
                )


def _load(file: Path, shown_as: Path) -> Any:
    try:
        return wn.lmf.load(file, progress_handler=None)
    except (wn.Error, AssertionError, KeyError, ValueError) as error:
        line = error.__cause__.lineno if isinstance(error.__cause__, ExpatError) else None
        cause = str(error) or "an element lacks a part that it must have"
        raise FileFormatError(shown_as, line, f"not valid WN-LMF: {cause}") from None


class _Converter:
    """A wordnet that defines few of its synsets borrows those of WordNet 3.0 that it links to."""

    def __init__(self, lexicon: Element, wordnet: Inventory) -> None:
        self._wordnet = wordnet
        self._prefix = f"{lexicon['id']}-"
        self._language = language_code(lexicon["language"])
        self._elements: list[Element] = lexicon.get("synsets", [])
        entries = [one for one in lexicon.get("entries", []) if _word(one).pos in PARTS_OF_SPEECH]
        # `Man`, the island, has an entry of its own, which must not come before that of `man`.
        self._entries = sorted(entries, key=lambda one: not one["lemma"]["writtenForm"].islower())

        links = {one["id"]: wordnet.synset_named(_interlingual_id(one)) for one in self._elements}
        defined = sum(bool(_definition(element)) for element in self._elements)
        self._borrows = 2 * defined < len(links) and any(links.values())
        self._ids = {
            name: link if link and self._borrows else number
            for number, (name, link) in enumerate(links.items(), 1)
        }
        self._own = [one for one in self._elements if not (self._borrows and links[one["id"]])]
        self._links = {self._ids[one["id"]]: links[one["id"]] for one in self._own}

    def contents(self) -> Contents:
        senses, synsets = self._senses(), self._synsets()
        by_id = {synset: link for synset, link in self._links.items() if link}
        links = Links(
            {self._ids[one["id"]]: self._name(one["id"]) for one in self._own},
            by_id if self._borrows else links_by_keys(senses, self._wordnet) | by_id,
            {self._ids[one["id"]]: ili for one in self._own if (ili := _interlingual_id(one))},
        )
        has_counts = any(sense.frequency for sense in senses)
        # Nothing in the format says that senses are in order, but Princeton's and its heirs' are.
        is_princetons = self._language == ENGLISH and any(is_sense_key(s.key) for s in senses)
        has_feature = {
            Feature.GLOSSES: any(synset.gloss for synset in synsets),
            Feature.GRAPH: any(synset.pointers for synset in synsets),
            Feature.FREQUENCIES: has_counts,
            Feature.SYNSET_COUNTS: has_counts,
            Feature.SENSE_ORDER: has_counts or is_princetons,
            Feature.LINKS: self._borrows or bool(links.to_wordnet),
        } | (dict.fromkeys(BORROWED_FEATURES, True) if self._borrows else {})
        description = Description(
            language=self._language,
            features=[feature for feature, is_there in has_feature.items() if is_there],
            borrows=self._borrows,
            has_own_synsets=bool(synsets),
            irregular_forms=self._irregular_forms(),
        )
        return Contents(description, senses, synsets, links)

    def _senses(self) -> list[Sense]:
        senses = [
            (self._key(sense), _word(entry), self._ids[sense["synset"]], _count(sense))
            for entry in self._entries
            for sense in sorted(entry.get("senses", []), key=lambda sense: sense.get("n", 0))
        ]
        if not any(is_sense_key(key) for key, *_ in senses):
            senses.sort(key=lambda sense: -sense[3])
        return numbered(senses)

    def _key(self, sense: Element) -> str:
        """Princeton's sense key if it has one, or else the name of its synset."""
        stated = (sense.get("meta") or {}).get("identifier")
        key = standard_key(stated or unescape(sense["id"].removeprefix(self._prefix)))
        if is_sense_key(key):
            return key
        synset = self._ids[sense["synset"]]
        return self._name(sense["synset"]) if synset in self._links else offset_name(synset)

    def _name(self, synset: str) -> str:
        """`oewn-02828884-n` is known as `02828884-n`, unless WordNet 3.0's offsets are in use."""
        offset = parse_offset(synset.removeprefix(self._prefix))
        return offset_name(offset) if offset and not self._borrows else synset

    def _synsets(self) -> list[Synset]:
        lemmas: dict[str, list[str]] = defaultdict(list)
        pos_of: dict[str, str] = {}
        places = {}  # each sense's synset, and its lemma's number there
        members = {one["id"]: one.get("members", []) for one in self._elements}
        for entry, sense in _in_order_of_members(self._entries, members):
            synset = sense["synset"]
            lemmas[synset].append("_".join(entry["lemma"]["writtenForm"].split()))
            pos_of[synset] = _word(entry).pos
            places[sense["id"]] = self._ids[synset], len(lemmas[synset])

        between_senses = defaultdict(list)
        for sense in (sense for entry in self._entries for sense in entry.get("senses", [])):
            for relation in sense.get("relations", []):
                if place := places.get(relation["target"]):
                    pointer = Pointer(
                        relation["relType"], place[0], places[sense["id"]][1], place[1]
                    )
                    between_senses[sense["synset"]].append(pointer)

        categories = sorted({one.get("lexfile", "") for one in self._own})
        synsets = []
        for element in self._own:
            name, pos = element["id"], pos_of_tag(element.get("partOfSpeech", ""))
            pointers = [
                Pointer(relation["relType"], self._ids[relation["target"]])
                for relation in element.get("relations", [])
                if relation["target"] in self._ids
            ]
            examples = [example["text"] for example in element.get("examples", [])]
            synset = Synset(
                self._ids[name],
                pos if pos in PARTS_OF_SPEECH else pos_of.get(name, "n"),
                tuple(lemmas[name] or [name]),
                (*pointers, *between_senses[name]),
                join_gloss(_definition(element), examples),
                categories.index(element.get("lexfile", "")),
            )
            synsets.append(synset)
        return synsets

    def _irregular_forms(self) -> list[tuple[Word, list[str]]]:
        lemmas = defaultdict(list)
        for entry in self._entries:
            lemma, pos = _word(entry)
            for form in entry.get("forms", []):
                lemmas[Word(as_lemma(form["writtenForm"]), pos)].append(lemma)
        return list(lemmas.items())


def _in_order_of_members(
    entries: Sequence[Element], members: Mapping[str, list[str]]
) -> list[tuple[Element, Element]]:
    """Every entry with each of its senses. A synset may list either, its usual word first."""

    def rank(pair: tuple[Element, Element]) -> int:
        listed = members[pair[1]["synset"]]
        return next((listed.index(one["id"]) for one in pair if one["id"] in listed), len(listed))

    pairs = ((entry, sense) for entry in entries for sense in entry.get("senses", []))
    return sorted(pairs, key=rank)


def _word(entry: Element) -> Word:
    lemma = entry["lemma"]
    return Word(as_lemma(lemma["writtenForm"]), pos_of_tag(lemma["partOfSpeech"]))


def _count(sense: Element) -> int:
    return sum(count["value"] for count in sense.get("counts", []))


def _definition(synset: Element) -> str:
    return next((one["text"] for one in synset.get("definitions", [])), "")


def _interlingual_id(synset: Element) -> str:
    return "" if (ili := synset.get("ili", "")) == _PROPOSED else str(ili)

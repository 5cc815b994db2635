"""English: WordNet's morphology, NLTK's tagger, and two lists of stop words."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from wsdbatch.common.arrays import pack_words, unpack_words
from wsdbatch.files.derived import derived
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import OTHER_POS, Word, as_lemma
from wsdbatch.text.english import features
from wsdbatch.text.english.morphology import Morphology
from wsdbatch.text.english.perceptron import Perceptron, weight_arrays
from wsdbatch.text.english.readings import Reader, may_be_target
from wsdbatch.text.instances import Tagged, stands_apart
from wsdbatch.text.language import (
    ACCENTS,
    ADDRESS,
    APOSTROPHE,
    HYPHEN,
    LETTER,
    Analysis,
    Language,
    Tagging,
    is_address,
)

# Clitics are split off as in the Penn Treebank, on which the tagger was trained.
TOKEN = re.compile(
    rf"\w+(?=n{APOSTROPHE}t\b)|n{APOSTROPHE}t\b|{APOSTROPHE}(?:s|re|ve|ll|d|m)\b"
    r"|\w+(?:[-.]\w+)*|\S",
    re.IGNORECASE,
)
_WRITTEN = TOKEN.pattern.replace("[-.]", f"(?:{HYPHEN}|[.])").replace(r"\w", LETTER)
_COMPOUND = re.compile(r"[^\W\d](?:-\s*|\s+)[^\W\d]{2}|[^\W\d]{3}\.[^\W\d]{2}")
_QUOTES = frozenset('"“”')
_ACCENT = re.compile(f"[{ACCENTS}]")
_PARTICLES = frozenset("apart around aside away back down in off on out over up".split())  # noqa: SIM905
_IN_OBJECT = ("DT", "PR", "JJ", "NN", "CD", "PO")  # the tags of a noun phrase begin so
LONGEST_OBJECT = 4  # words between a verb and its particle


def _as_in_treebank(forms: Sequence[str]) -> Sequence[str]:
    """The tagger knows no other quotes, and takes every word in capitals for a name."""
    if " ".join(forms).isupper():
        forms = [form.lower() for form in forms]
    if _QUOTES.isdisjoint(forms):
        return forms
    spelt, is_open = list(forms), False
    for at, form in enumerate(forms):
        if form in _QUOTES:
            is_open = form == "“" or (form == '"' and not is_open and at < len(forms) - 1)
            spelt[at] = "``" if is_open else "''"
    return spelt


class English(Language):
    """`folder` has the stop lists and the tagger's weights.

    It knows the words of WordNet as well as the inventory's, which may be a few.
    """

    # The first alternative is only a quick way to most words.
    word_pattern = re.compile(rf"[a-z]++(?=[ ,])|{ADDRESS}|{_WRITTEN}", re.IGNORECASE)
    part_pattern = re.compile(rf"{LETTER}+|\S")

    def __init__(self, inventory: Inventory, wordnet: Inventory, folder: Path) -> None:
        self._inventory, self._wordnet, self._folder = inventory, wordnet, folder
        # Cross-validation and sweeps tag the same words again and again.
        self._tags = lru_cache(maxsize=2**15)(lambda forms: self._perceptron([forms]).tags)

    @cached_property
    def gloss_stop_words(self) -> frozenset[str]:
        """The stop list of WordNet::Similarity."""
        return self._word_list("stoplist.txt")

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """That list and NLTK's English one together."""
        # NLTK's releases differ in the contractions that they list; the parts are in all of them.
        plain = {word for word in self._word_list("english") if "'" not in word}
        return self.gloss_stop_words | plain

    def lemmas(self, form: str, pos: str) -> list[str]:
        return self._morphology.lemmas(form, pos)

    def words(self, form: str) -> Sequence[Word]:
        return self._morphology.words(form)

    def lemma(self, form: str, pos: str = "") -> str:
        return self._morphology.lemma(form, pos)

    def tags(self, forms: Sequence[str]) -> Sequence[str]:
        return self._tags(tuple(form or "-" for form in forms))

    def tag_sentences(self, sentences: Sequence[Sequence[str]]) -> Tagging:
        return self._perceptron(list(map(_as_in_treebank, sentences)))

    def forms_in(self, text: str) -> list[str]:
        return TOKEN.findall(text)

    def plain_form(self, written: str) -> str:
        """WordNet has no accents, so they stay only where the inventory has the word with them."""
        form = super().plain_form(written)
        if form.isascii() or self.words(form):
            return form
        return _ACCENT.sub("", unicodedata.normalize("NFKD", form)) or written

    def is_compound(self, form: str) -> bool:
        return bool(_COMPOUND.search(form)) and not is_address(form)

    def analyse(
        self, forms: Sequence[str], tags: Sequence[str], margins: Sequence[Sequence[float]]
    ) -> Iterator[Analysis]:
        return self.reader.analyse(forms, tags, margins)

    def verbs_with_particles(self, sentence: Sequence[Tagged]) -> Mapping[int, int]:
        """A particle follows its verb's object, and has no object of its own."""
        particles = {}
        for at in [at for at, word in enumerate(sentence) if word.token.text.lower() in _PARTICLES]:
            has_object = any(one.tag[:2] in _IN_OBJECT for one in sentence[at + 1 : at + 2])
            verb = at - 1
            while (
                verb > max(at - 1 - LONGEST_OBJECT, 0)
                and sentence[verb].tag[:2] in _IN_OBJECT
                and sentence[verb].token.pos != "v"
            ):
                verb -= 1
            if (
                verb < at - 1
                and sentence[verb].token.pos == "v"
                and not (has_object and sentence[at].tag == "IN")
            ):
                particles[verb] = at
        return particles

    def expression_odds(
        self, word: Word, places: Sequence[int], sentence: Sequence[Tagged]
    ) -> float:
        if self._inventory.is_dictionary:  # its maker chose each expression, to have it found
            return 1 + (word.pos == sentence[places[0]].token.pos)
        if stands_apart(places):  # SemCor seldom marks these, so they cannot be learnt from it
            return 1
        if "._" in word.lemma and any(sentence[at].token.text == "." for at in places):
            return 1  # nor these, and the dot of `Mt. Everest` leaves no doubt
        facts = features.facts_of(word, self._wordnet)
        if not facts.frequency and sentence[places[0]].token.pos == OTHER_POS and len(places) <= 3:
            return -1  # `on the table` and `the city` are seldom the idioms that they spell
        return features.score(features.of_expression(word, places, sentence, facts))

    def may_be_target(self, lemma: str) -> bool:
        return may_be_target(lemma)

    def is_form_of(self, form: str, lemma: str) -> bool:
        return super().is_form_of(form, lemma) or self._morphology.inflects(as_lemma(form), lemma)

    @cached_property
    def _morphology(self) -> Morphology:
        return Morphology(self._inventory, self._wordnet)

    @cached_property
    def reader(self) -> Reader:
        function_words = frozenset(one for one in self._word_list("english") if "'" not in one)
        (names,) = derived(
            self._folder, "first names", lambda: [pack_words(features.first_names(self._wordnet))]
        )
        return Reader(
            self._morphology,
            self._inventory,
            self._wordnet,
            function_words,
            frozenset(unpack_words(names)),
        )

    @cached_property
    def _perceptron(self) -> Perceptron:
        source = self._folder / "tagger.json"
        return Perceptron(derived(self._folder, "perceptron", lambda: weight_arrays(source)))

    def _word_list(self, name: str) -> frozenset[str]:
        return frozenset((self._folder / name).read_text("utf-8").split())

"""English: WordNet's morphology, NLTK's tagger, and two lists of stop words."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import OTHER_POS, PARTS_OF_SPEECH, Word, as_lemma, pos_of_tag
from wsdbatch.text.english.expressions import AUXILIARIES, is_meant
from wsdbatch.text.english.morphology import Morphology
from wsdbatch.text.instances import Tagged, Token
from wsdbatch.text.language import ACCENTS, APOSTROPHE, LETTER, Language

# Clitics are split off as in the Penn Treebank, on which the tagger was trained.
TOKEN = re.compile(
    rf"\w+(?=n{APOSTROPHE}t\b)|n{APOSTROPHE}t\b|{APOSTROPHE}(?:s|re|ve|ll|d|m)\b"
    r"|\w+(?:[-.]\w+)*|\S",
    re.IGNORECASE,
)
_CLITICS = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "n't": "not"}
_ACCENT = re.compile(f"[{ACCENTS}]")
_BEFORE_MAIN_VERB = ("RB", "PRP")  # as in "did you not go"
_NOT_CONTENT = ("not", "as", "so", "too")


def in_full(form: str) -> str:
    return _CLITICS.get(form.lower(), form)


class English(Language):
    """`folder` has the stop lists and the tagger's weights.

    It knows the words of WordNet as well as the inventory's, which may be a few.
    """

    word_pattern = re.compile(TOKEN.pattern.replace(r"\w", LETTER), TOKEN.flags)
    compound_pattern = re.compile(r"[^\W\d]{3}[-.][^\W\d]{2}")
    part_pattern = re.compile(rf"{LETTER}+|\S")

    def __init__(self, inventory: Inventory, wordnet: Inventory, folder: Path) -> None:
        self._inventory, self._wordnet, self._folder = inventory, wordnet, folder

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

    def lemma(self, form: str, pos: str = "") -> str:
        return self._morphology.lemma(form, pos)

    def tags(self, forms: Sequence[str]) -> Sequence[str]:
        return self._tagger(tuple(form or "-" for form in forms))

    def forms_in(self, text: str) -> list[str]:
        return TOKEN.findall(text)

    def plain_form(self, written: str) -> str:
        """WordNet has no accents, so they stay only where the inventory has the word with them."""
        form = super().plain_form(written)
        if form.isascii() or any(self.lemmas(form, pos) for pos in PARTS_OF_SPEECH):
            return form
        return _ACCENT.sub("", unicodedata.normalize("NFKD", form)) or written

    def token(self, forms: Sequence[str], tags: Sequence[str], at: int) -> Token:
        form, pos = in_full(forms[at]), pos_of_tag(tags[at])
        if forms[at + 1 : at + 2] == ["n't"]:  # as in ai n't and wo n't
            return Token(forms[at], form.lower(), OTHER_POS)
        if "." in form and self.lemmas(f"{form}.", "n"):
            form, pos = f"{form}.", "n"
        if pos != OTHER_POS and form.lower() not in self.stop_words:
            pos = self.known_pos(form, pos)
        # `found` and `lay` are verbs of their own, which only the tag can tell.
        is_base = tags[at] in ("VB", "VBP") and self._morphology.polysemy(form.lower(), pos)
        lemma = form.lower() if is_base else self.lemma(form, pos)
        following = next((tag for tag in tags[at + 1 :] if tag not in _BEFORE_MAIN_VERB), "")
        is_auxiliary = pos == "v" and following in AUXILIARIES.get(lemma, ())
        return Token(forms[at], lemma, OTHER_POS if is_auxiliary else pos)

    def is_expression(self, phrase: Word, parts: Sequence[Tagged]) -> bool:
        if self._inventory.is_dictionary:  # its maker chose each expression, to have it found
            return True
        frequency = sum(sense.frequency for sense in self._wordnet.senses(phrase))
        return is_meant(phrase, frequency, parts)

    def may_be_target(self, lemma: str) -> bool:
        return super().may_be_target(lemma) and lemma not in _NOT_CONTENT

    def is_form_of(self, form: str, lemma: str) -> bool:
        return super().is_form_of(form, lemma) or self._morphology.inflects(as_lemma(form), lemma)

    @cached_property
    def _morphology(self) -> Morphology:
        return Morphology(self._inventory, self._wordnet)

    @cached_property
    def _tagger(self) -> Callable[[tuple[str, ...]], list[str]]:
        from nltk.tag import PerceptronTagger  # slow to import

        weights = json.loads((self._folder / "tagger.json").read_bytes())
        tagger = PerceptronTagger.decode_json_obj(weights)
        # Cross-validation and sweeps tag the same words again and again.
        return lru_cache(maxsize=2**15)(lambda forms: [tag for _, tag in tagger.tag(list(forms))])

    def _word_list(self, name: str) -> frozenset[str]:
        return frozenset((self._folder / name).read_text("utf-8").split())

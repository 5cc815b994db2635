"""What the package needs to know about a language."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence

from wsdbatch.inventories.words import OTHER_POS, PARTS_OF_SPEECH, Word, as_lemma, pos_of_tag
from wsdbatch.text.instances import Tagged, Token

SOFT_HYPHEN = "\N{SOFT HYPHEN}"
ACCENTS = "\u0300-\u036f"  # where they are written apart from their letters
LETTER = rf"(?:[^\W_]|[{ACCENTS}{SOFT_HYPHEN}])"  # Markdown's underscores are no part of a word
APOSTROPHE = "['\N{RIGHT SINGLE QUOTATION MARK}]"


class Language(ABC):
    """It finds lemmas in one inventory, which it is given when it is made."""

    # A word in running text; a word that is taken apart unless it is a lemma; and its parts.
    word_pattern = re.compile(rf"{LETTER}+(?:(?:[-.]|{APOSTROPHE}){LETTER}+)*|\S")
    compound_pattern = re.compile(r"[^\W\d](?:[-']|[^\W\d]{2}\.)[^\W\d]")
    part_pattern = re.compile(rf"{LETTER}+{APOSTROPHE}?|\S")

    @property
    @abstractmethod
    def stop_words(self) -> frozenset[str]: ...

    @property
    def gloss_stop_words(self) -> frozenset[str]:
        """Those that the measure `lesk` leaves out of glosses."""
        return self.stop_words

    @abstractmethod
    def lemmas(self, form: str, pos: str) -> list[str]:
        """Every known lemma that a word or phrase may be a form of."""

    @abstractmethod
    def lemma(self, form: str, pos: str = "") -> str:
        """The likeliest lemma of a form, or the form itself where none is known."""

    @abstractmethod
    def tags(self, forms: Sequence[str]) -> Sequence[str]:
        """The Penn Treebank tag of each word of a sentence."""

    def forms_in(self, text: str) -> list[str]:
        """The words of text that a data set has left uncut."""
        return self.word_pattern.findall(text)

    def plain_form(self, written: str) -> str:
        """A word as inventories spell it: with a straight apostrophe, and no soft hyphens."""
        straight = re.sub(APOSTROPHE, "'", written).replace(SOFT_HYPHEN, "")
        return unicodedata.normalize("NFKC", straight) or written

    def token(self, forms: Sequence[str], tags: Sequence[str], at: int) -> Token:
        """One word of a tagged sentence, with its lemma and part of speech."""
        pos = pos_of_tag(tags[at])
        return Token(forms[at], self.lemma(forms[at], pos), pos)

    def is_expression(self, phrase: Word, parts: Sequence[Tagged]) -> bool:
        """Whether words that spell a lemma are meant as it. Function words often do by chance."""
        return OTHER_POS not in (parts[0].token.pos, parts[-1].token.pos)

    def may_be_target(self, lemma: str) -> bool:
        return len(lemma) > 1 and any(map(str.isalpha, lemma))

    def is_form_of(self, form: str, lemma: str) -> bool:
        """The lemma need not be a known one."""
        found = (self.lemmas(form, pos) for pos in PARTS_OF_SPEECH)
        return lemma in (as_lemma(form), self.lemma(form)) or any(lemma in one for one in found)

    def knows(self, form: str) -> bool:
        """Whether a form in lower case is a word of this language."""
        return form in self.stop_words or any(self.lemmas(form, pos) for pos in PARTS_OF_SPEECH)

    def content_lemma(self, form: str) -> str | None:
        """The lemma of a word of untagged text, in lower case; None for a stop word."""
        lemma = self.lemma(form)
        is_content = len(form) > 1 and form not in self.stop_words and lemma not in self.stop_words
        return lemma if is_content else None

    def known_pos(self, form: str, tagged: str) -> str:
        """The tagger's part of speech if the word is known with it, or else one that it has."""
        choices = likely_parts_of_speech(tagged)
        return next((pos for pos in choices if self.lemmas(form, pos)), choices[0])


def likely_parts_of_speech(tagged: str) -> list[str]:
    # A participle or a word in a compound that is no verb or noun is most often an adjective.
    return [pos for pos in dict.fromkeys([tagged, *"anvr"]) if pos != OTHER_POS]

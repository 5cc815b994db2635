"""What the package needs to know about a language."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from math import exp
from typing import NamedTuple

from wsdbatch.inventories.words import OTHER_POS, PARTS_OF_SPEECH, Word, as_lemma, pos_of_tag
from wsdbatch.text.instances import Reading, Tagged, Token

SOFT_HYPHEN = "\N{SOFT HYPHEN}"
ACCENTS = "\u0300-\u036f"  # where they are written apart from their letters
# Those, and the vowel signs of Arabic, Hebrew and the Indian scripts.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1100)) if unicodedata.category(c)[0] == "M")
LETTER = rf"(?:[^\W_]|[{_MARKS}{SOFT_HYPHEN}])"  # Markdown's underscores are no part of a word
APOSTROPHE = "['\N{RIGHT SINGLE QUOTATION MARK}]"
HYPHEN = rf"[-{SOFT_HYPHEN}](?:[^\S\n]*\n[^\S\n]*)?"  # perhaps at the end of a line
# On the web, or for mail. Punctuation at its end belongs to the sentence.
ADDRESS = (
    r"(?:(?:https?|ftp)://|www\.|[\w.+-]{1,64}@(?=\w)|"
    r"(?:[\w-]{1,63}\.){1,4}(?:(?:com|org|net|edu|gov|uk)\b|[a-z]{2,6}/))"
    r"(?:[^\s<>\"]*[^\s<>\".,;:!?')\]])?"
)
LEAST_PERCENT = 1  # that a reading is given, so that a method can still choose it
_COMPOUND = re.compile(r"[^\W\d](?:-\s*|\s+|'|[^\W\d]{2}\.)[^\W\d]")
_HYPHEN = re.compile(r"[-\s]+")

is_address = re.compile(ADDRESS, re.IGNORECASE).match
Analysis = tuple[Token, str, tuple[Reading, ...]]  # a word, its tag, and its readings


class Tagging(NamedTuple):
    """For each word of some sentences, end to end."""

    tags: Sequence[str]
    margins: Sequence[Sequence[float]]  # by which each part of speech lost, if that is known


def weighed(scores: Mapping[Word, float]) -> tuple[Reading, ...]:
    """From scores on the scale of logarithms, and likeliest first."""
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    weights = [exp(scores[word] - scores[ranked[0]]) for word in ranked]
    total = sum(weights)
    percents = [max(round(100 * weight / total), LEAST_PERCENT) for weight in weights]
    return tuple(map(Reading, ranked, percents))


class Language(ABC):
    """It finds lemmas in one inventory, which it is given when it is made."""

    # A word in running text, and the parts of one that is a compound.
    word_pattern = re.compile(
        rf"{ADDRESS}|{LETTER}+(?:(?:{HYPHEN}|[.]|{APOSTROPHE}){LETTER}+)*|\S", re.IGNORECASE
    )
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

    def words(self, form: str) -> Sequence[Word]:
        """The same as `lemmas`, in every part of speech."""
        return [Word(lemma, pos) for pos in PARTS_OF_SPEECH for lemma in self.lemmas(form, pos)]

    def forms_in(self, text: str) -> list[str]:
        """The words of text that a data set has left uncut."""
        return self.word_pattern.findall(text)

    def plain_form(self, written: str) -> str:
        """A word as inventories spell it: with a straight apostrophe, and no soft hyphens."""
        straight = re.sub(APOSTROPHE, "'", written).replace(SOFT_HYPHEN, "")
        return unicodedata.normalize("NFKC", straight) or written

    def is_compound(self, form: str) -> bool:
        """Whether it is to be taken apart, unless it is a lemma."""
        return bool(_COMPOUND.search(form)) and not is_address(form)

    def whole_forms(self, compound: str) -> Sequence[str]:
        """What a compound may be as one word. Its hyphen may be there only to break a line."""
        is_repeated = re.match(r"re-\S", compound, re.IGNORECASE)  # `re-sign` is not `resign`
        return ["".join(compound.split()), *([] if is_repeated else [_HYPHEN.sub("", compound)])]

    def tag_sentences(self, sentences: Sequence[Sequence[str]]) -> Tagging:
        tags = [tag for forms in sentences for tag in self.tags(forms)]
        return Tagging(tags, [()] * len(tags))

    def analyse(
        self, forms: Sequence[str], tags: Sequence[str], margins: Sequence[Sequence[float]]
    ) -> Iterator[Analysis]:
        """For each word of a sentence. Tags that only stand for a part of speech are not kept."""
        for form, tag in zip(forms, tags, strict=True):
            pos = pos_of_tag(tag)
            token = Token(form, self.lemma(form, pos), pos)
            is_target = pos != OTHER_POS and self.may_be_target(token.lemma)
            yield token, "", self.readings(form) if is_target else ()

    def readings(self, form: str) -> tuple[Reading, ...]:
        """Those of a content word, whatever its context."""
        return weighed(dict.fromkeys(self.words(form), 0))

    def verbs_with_particles(self, sentence: Sequence[Tagged]) -> Mapping[int, int]:
        """From the place of a verb to that of a word which may belong to it, though it is apart."""
        return {}

    def expression_odds(
        self, word: Word, places: Sequence[int], sentence: Sequence[Tagged]
    ) -> float:
        """The log odds that words which spell a lemma are meant as it, and not by chance."""
        ends = sentence[places[0]].token.pos, sentence[places[-1]].token.pos
        return -1 if OTHER_POS in ends else 1

    def may_be_target(self, lemma: str) -> bool:
        return len(lemma) > 1 and any(map(str.isalpha, lemma))

    def is_form_of(self, form: str, lemma: str) -> bool:
        """The lemma need not be a known one."""
        return lemma in (as_lemma(form), self.lemma(form), *(one.lemma for one in self.words(form)))

    def knows(self, form: str) -> bool:
        """Whether a form in lower case is a word of this language."""
        return form in self.stop_words or bool(self.words(form))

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

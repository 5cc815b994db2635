"""From the inflected forms of English to an inventory's lemmas."""

import re
from functools import lru_cache
from itertools import product

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word, as_lemma

# WordNet's rules of detachment, as ending:replacement.
_RULES = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_ENDINGS = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _RULES.items()}
_INFLECTED = tuple({old for rules in _ENDINGS.values() for old, _ in rules})
_DOUBLES = re.compile("(^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")  # its last letter, before an ending
_DOUBLED = re.compile(r"(.*[aeiou]([^aeiou]))\2(?:ing|ed|er|est)")
_TAKES_ES = re.compile("([sxzo]|[cs]h)$")
_LONGEST_LEMMA = 9  # words


class Morphology:
    def __init__(self, inventory: Inventory, wordnet: Inventory) -> None:
        self._inventory, self._wordnet = inventory, wordnet
        self.polysemy = inventory.polysemy if inventory is wordnet else self._polysemy_in_either
        self._irregular = dict(wordnet.irregular_forms())
        if inventory is not wordnet:
            self._irregular |= inventory.irregular_forms()
        self._irregular_forms = {word.lemma for word in self._irregular}
        self.words = lru_cache(maxsize=2**17)(self._find_words)
        self.lemma = lru_cache(maxsize=2**19)(self._best_lemma)

    def lemmas(self, form: str, pos: str) -> list[str]:
        """Every lemma that a word or phrase may be a form of, itself first."""
        form = as_lemma(form)
        guesses = self._guesses(form, pos)
        if "-" in form or "_" in form:
            guesses += self._phrase_guesses(form.replace("-", "_").split("_"), pos)
        if self._inventory.is_dictionary and (doubled := _DOUBLED.fullmatch(form)) and pos != "n":
            guesses.append(doubled[1])  # WordNet lists such forms, but only of its own words
        return [guess for guess in dict.fromkeys(guesses) if self.polysemy(guess, pos)]

    def _find_words(self, form: str) -> tuple[Word, ...]:
        """The same in every part of speech."""
        plain = form.lower()
        if plain.isascii() and plain.isalnum() and not self._may_be_inflected(plain):  # as most are
            return tuple([Word(plain, pos) for pos in PARTS_OF_SPEECH if self.polysemy(plain, pos)])
        return tuple([Word(one, pos) for pos in PARTS_OF_SPEECH for one in self.lemmas(form, pos)])

    def _may_be_inflected(self, form: str) -> bool:
        return form.endswith(_INFLECTED) or form in self._irregular_forms

    def inflects(self, form: str, lemma: str) -> bool:
        """Whether any rule leads from the form to a lemma, which may be a new word."""
        words, lemma_words = form.split("_"), lemma.split("_")
        return len(words) == len(lemma_words) and all(
            any(wanted in self._guesses(word, pos) for pos in PARTS_OF_SPEECH)
            or _DOUBLED.sub(r"\1", word) == wanted
            for word, wanted in zip(words, lemma_words, strict=True)
        )

    def _polysemy_in_either(self, lemma: str, pos: str) -> int:
        return max(self._inventory.polysemy(lemma, pos), self._wordnet.polysemy(lemma, pos))

    def _best_lemma(self, form: str, pos: str = "") -> str:
        """The likeliest lemma of a form, or the form itself where the inventory has none.

        The lemma with most senses wins, which follows frequency but needs no tagged text.
        With no part of speech, the first that fits is taken: noun, verb, adjective, adverb.
        """
        form = as_lemma(form)
        if form.isalpha() and not self._may_be_inflected(form):
            return form
        if not pos and self._is_past_form(form):
            pos = "v"
        for tried in PARTS_OF_SPEECH:
            if pos in ("", tried) and (lemmas := self.lemmas(form, tried)):
                if tried == "n":  # a dictionary that has `glasses` may well lack `glass`
                    lemmas = [one for one in lemmas if self._inventory.polysemy(one, "n")] or lemmas
                return max(lemmas, key=lambda lemma: self.polysemy(lemma, tried))
        return form

    def _is_past_form(self, form: str) -> bool:
        """`ate` and `found` are nouns too, but with one sense; `ground` and `shot` have many."""
        irregular = Word(form, "v") in self._irregular and not form.endswith(("ing", "s"))
        return irregular and self.polysemy(form, "n") <= 1

    def _phrase_guesses(self, words: list[str], pos: str) -> list[str]:
        if len(words) > _LONGEST_LEMMA or not self._inventory.starts_phrase(
            *self._guesses(words[0], pos)
        ):
            return []
        choices = product(*(dict.fromkeys(self._guesses(word, pos)) for word in words))
        return [mark.join(choice) for choice in choices for mark in "_-"]

    def _guesses(self, form: str, pos: str) -> list[str]:
        if irregular := self._irregular.get(Word(form, pos)):
            return [form, *irregular]
        if len(form) <= 2 or form.endswith("ss") or not form.endswith(_INFLECTED):
            return [form]
        rules = ((old, new) for old, new in _ENDINGS[pos] if form.endswith(old))
        guesses = {form.removesuffix(old) + new: old for old, new in rules}
        return [form, *(stem for stem, old in guesses.items() if not self._lost_e(stem, old, pos))]

    def _lost_e(self, stem: str, ending: str, pos: str) -> bool:
        """Whether the stem with an e is meant: `hop` gives `hops` and `hopped`, not `hoped`."""
        if pos == "n" or not self.polysemy(f"{stem}e", pos):
            return False
        return not _TAKES_ES.search(stem) if ending == "es" else bool(_DOUBLES.search(stem))

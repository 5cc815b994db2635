"""Any language but English: Simplemma's lemmas, and the parts of speech that the inventory has."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from math import log

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import OTHER_POS, PARTS_OF_SPEECH, UNKNOWN_POS, Word, as_lemma
from wsdbatch.text.instances import Reading, Tagged
from wsdbatch.text.language import Language, is_address, weighed

_PENN_TAGS = {"n": "NN", "v": "VB", "a": "JJ", "r": "RB", OTHER_POS: "IN"}
_SIMPLEMMA_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "no": "nb"}
_LONGEST_INFLECTED = 4  # words of a phrase
COMMON = 5  # times that WordNet counts a meaning
_SHORTEST_STEM = 3  # letters


class OtherLanguage(Language):
    """There is no tagger, so a form has the same lemma and part of speech wherever it stands."""

    def __init__(
        self,
        code: str,
        stop_words: Iterable[str],
        inventory: Inventory | None = None,
        wordnet: Inventory | None = None,
    ) -> None:
        """With no inventory, it gives Simplemma's lemmas as they are."""
        code = _SIMPLEMMA_CODES.get(code, code)
        self._code = code if code in SUPPORTED_LANGUAGES else None
        self._stop_words = frozenset(stop_words)
        self._inventory, self._wordnet = inventory, wordnet
        self._polysemy = inventory.polysemy if inventory else lambda _lemma, _pos: 0
        self._irregular = inventory.irregular_forms() if inventory else {}
        self._likeliest = lru_cache(maxsize=2**18)(self._find_likeliest)
        self._readings = lru_cache(maxsize=2**18)(self._weigh_readings)
        self._frequency = lru_cache(maxsize=2**16)(self._count_meanings)
        self._guesses = lru_cache(maxsize=2**18)(self._guess_lemmas)

    @property
    def stop_words(self) -> frozenset[str]:
        return self._stop_words

    def lemmas(self, form: str, pos: str) -> list[str]:
        return [guess for guess in self._guesses(form) if self._polysemy(guess, pos)]

    def lemma(self, form: str, pos: str = "") -> str:
        if pos == OTHER_POS:
            return as_lemma(form)
        word = self._likeliest(form, pos)
        return word.lemma if word else self._guesses(form)[0]

    def tags(self, forms: Sequence[str]) -> Sequence[str]:
        return [_PENN_TAGS[self._pos(form)] for form in forms]

    def readings(self, form: str) -> tuple[Reading, ...]:
        return self._readings(form)

    def expression_odds(
        self, word: Word, places: Sequence[int], sentence: Sequence[Tagged]
    ) -> float:
        """One that opens with a function word needs a common meaning, as `sin embargo` has."""
        frequency = self._frequency(word)
        is_meant = (
            super().expression_odds(word, places, sentence) > 0
            or (self._inventory and self._inventory.is_dictionary)
            or (word.pos == "r" and frequency >= COMMON)
        )
        return log(frequency + 2) if is_meant else -1

    def is_form_of(self, form: str, lemma: str) -> bool:
        """Simplemma knows no new words, and takes many a verb's form for a noun. Stems stay."""
        stem = lemma[: max(len(lemma) - 2, _SHORTEST_STEM)]
        has_stem = as_lemma(form).startswith(stem) and len(form) <= len(lemma) + 3
        is_other_word = self.knows(form.lower()) and not self._polysemy(lemma, "v")
        return lemma in self._guesses(form) or (has_stem and "_" not in lemma and not is_other_word)

    def knows(self, form: str) -> bool:
        return super().knows(form) or bool(self._code and simplemma.is_known(form, self._code))

    def _pos(self, form: str) -> str:
        if (
            form.lower() in self.stop_words
            or form.endswith("'")
            or not form[:1].isalpha()
            or is_address(form)
        ):
            return OTHER_POS
        word = self._likeliest(form, UNKNOWN_POS)
        return word.pos if word else "n"

    def _find_likeliest(self, form: str, pos: str) -> Word | None:
        """The best guess that the inventory has, in its commonest part of speech."""
        for lemma in self._guesses(form):
            tried = (Word(lemma, one) for one in ([pos] if pos else PARTS_OF_SPEECH))
            if words := [word for word in tried if self._polysemy(*word)]:
                return max(words, key=self._frequency) if words[1:] else words[0]
        return None

    def _weigh_readings(self, form: str) -> tuple[Reading, ...]:
        """The likeliest has twice the weight of any other."""
        best, words = self._likeliest(form, UNKNOWN_POS), super().readings(form)
        return weighed({word: log(2) * (word == best) for word, _ in words})

    def _count_meanings(self, word: Word) -> int:
        """How often WordNet counts the word's meanings, under their English words."""
        if not (self._inventory and self._wordnet):
            return 0
        links = set(filter(None, map(self._inventory.link, self._inventory.synsets_of(word))))
        lemmas = {lemma.lower() for link in links for lemma in self._wordnet.synset(link).lemmas}
        senses = (one for lemma in lemmas for one in self._wordnet.senses(Word(lemma, word.pos)))
        return sum(sense.frequency for sense in senses if sense.synset in links)

    def _guess_lemmas(self, form: str) -> list[str]:
        """Best first. Any word of a phrase may be inflected."""
        plain, words = as_lemma(form), form.replace("_", " ").split()
        if "'" in form or not (self._code and 0 < len(words) <= _LONGEST_INFLECTED):
            return [plain]
        choices = ([simplemma.lemmatize(word, self._code), word] for word in words)
        guesses = [as_lemma(" ".join(choice)) for choice in product(*choices)]
        listed = (
            one for pos in PARTS_OF_SPEECH for one in self._irregular.get(Word(plain, pos), ())
        )
        return list(dict.fromkeys([*listed, *(guesses if len(words) == 1 else guesses[::-1])]))

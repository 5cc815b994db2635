"""Finds the places where some words spell a lemma of several, in any of their forms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word
from wsdbatch.text.instances import Tagged
from wsdbatch.text.lexicon import Lexicon

LONGEST_PHRASE = 7  # words
_PART = re.compile(r"'?[^-_.']+")  # so a hyphen, a space and a dot are alike


class Match(NamedTuple):
    word: Word
    places: tuple[int, ...]  # of its words in the sentence


class PhraseFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._lemmas: dict[str, list[str]] = defaultdict(list)  # by their parts, with spaces
        self._followers: dict[str, set[str]] = defaultdict(set)  # of the parts that begin one
        for lemma in sorted({one for one in lexicon.inventory.lemmas() if not one.isalnum()}):
            if len(parts := _PART.findall(lemma)) > 1:
                self._lemmas[" ".join(parts)].append(lemma)
                for end in range(1, len(parts)):
                    followers = self._followers[" ".join(parts[:end])]
                    followers.update(
                        " ".join(parts[end:last]) for last in range(end + 1, len(parts) + 1)
                    )
        self._spellings = lru_cache(maxsize=2**16)(self._find_spellings)

    def __call__(self, sentence: Sequence[Tagged]) -> Iterator[list[Match]]:
        """Those that begin with each word. A verb may stand apart from its particle."""
        forms = [word.token.text for word in sentence]
        goes_on = map(self._goes_on, forms, forms[1:])
        particles = self._lexicon.language.verbs_with_particles(sentence)
        for start in sorted({at for at, is_so in enumerate(goes_on) if is_so}.union(particles)):
            if matches := list(self._matches(sentence, start, particles.get(start))):
                yield matches

    def _matches(
        self, sentence: Sequence[Tagged], start: int, particle: int | None
    ) -> Iterator[Match]:
        first_words = begun = self._spellings(sentence[start].token.text)[1]
        for at in range(start + 1, min(start + LONGEST_PHRASE, len(sentence))):
            if not begun:
                break
            if not _joins_words(sentence, at):
                spelt = self._continued(begun, sentence[at])
                yield from self._known(spelt, tuple(range(start, at + 1)), PARTS_OF_SPEECH)
                begun = [one for one in spelt if one in self._followers]
        if particle:
            spelt = self._continued(first_words, sentence[particle])
            yield from self._known(spelt, (start, particle), ["v"])

    def _goes_on(self, first: str, second: str) -> bool:
        spellings, begun = self._spellings(second)[0], self._spellings(first)[1]
        return bool(begun) and (
            not spellings or any(not self._followers[one].isdisjoint(spellings) for one in begun)
        )

    def _continued(self, begun: Sequence[str], word: Tagged) -> list[str]:
        return [f"{one} {more}" for one in begun for more in self._spellings(word.token.text)[0]]

    def _known(
        self, spellings: Sequence[str], places: tuple[int, ...], parts_of_speech: Sequence[str]
    ) -> Iterator[Match]:
        polysemy = self._lexicon.inventory.polysemy
        for spelt in spellings:
            for lemma in self._lemmas.get(spelt, ()):
                words = (Word(lemma, pos) for pos in parts_of_speech)
                yield from (Match(word, places) for word in words if polysemy(*word))

    def _find_spellings(self, form: str) -> tuple[list[str], list[str]]:
        """All that a form may stand for in a lemma, and those of them that begin one."""
        lemmas = (word.lemma for word in self._lexicon.language.words(form))
        spellings = (" ".join(_PART.findall(one)) for one in [form.lower(), *lemmas])
        distinct = list(dict.fromkeys(filter(None, spellings)))
        return distinct, [one for one in distinct if one in self._followers]


def _joins_words(sentence: Sequence[Tagged], at: int) -> bool:
    """Whether it is a hyphen, a dot or an apostrophe that is written on to the word before."""
    return sentence[at].token.text in "-.'" and sentence[at].start == sentence[at - 1].stop


phrase_finder = lru_cache(maxsize=4)(PhraseFinder)

"""The readings of each word of an English sentence, likeliest first."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import OTHER_POS, Word, pos_of_tag
from wsdbatch.text.english import features
from wsdbatch.text.english.morphology import Morphology
from wsdbatch.text.instances import Reading, Token
from wsdbatch.text.language import Analysis, weighed

_ARTICLES = ("a", "an", "the", "my", "your", "his", "its", "our", "their")
_NOUN_AFTER_ARTICLE = ("MD", "IN", "RP", "RB")
COMMON = 10  # times that WordNet counts a word
_CLITICS = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "n't": "not"}
_AUXILIARIES = {"be": ("VBN", "VBG"), "have": ("VBN",), "do": ("VB", "VBP")}  # and what follows
_BEFORE_MAIN_VERB = ("RB", "PRP")  # as in "did you not go"
_NOT_CONTENT = ("not", "as", "so", "too")
_NEVER_CONTENT = ("MD", "POS")  # tags of words that are no stop words


def _is_after_article(before: str, tag: str, after: str) -> bool:
    """As in `a can of soup` and `her will`, which the tagger knows only as function words."""
    if tag == "MD":
        return before.lower() in (*_ARTICLES, "her")
    return before.lower() in _ARTICLES and after[:2] not in (
        "NN",
        "JJ",
        "CD",
        "VB",
        "RB",
        ":",
        "DT",
    )


def in_full(form: str) -> str:
    return _CLITICS.get(form.lower(), form)


def may_be_target(lemma: str) -> bool:
    return len(lemma) > 1 and any(map(str.isalpha, lemma)) and lemma not in _NOT_CONTENT


class Reader:
    """Readings are weighed among all the words of English, and then those of the inventory kept."""

    def __init__(
        self,
        morphology: Morphology,
        inventory: Inventory,
        wordnet: Inventory,
        stop_words: frozenset[str],
        first_names: frozenset[str],
    ) -> None:
        self._morphology, self._stop_words = morphology, stop_words
        self._first_names = first_names
        self._inventory, self._wordnet = inventory, wordnet
        self.kind_of_name = lru_cache(maxsize=2**15)(self._find_kind_of_name)
        self._scored = lru_cache(maxsize=2**17)(self._score_words)

    def analyse(
        self, forms: Sequence[str], tags: Sequence[str], margins: Sequence[Sequence[float]]
    ) -> Iterator[Analysis]:
        around, lacks_verb = ["start", *tags, "end"], features.lacks_verb(tags)
        negated = {at - 1 for at, form in enumerate(forms) if form == "n't"}
        for at, (form, tag) in enumerate(zip(forms, tags, strict=True)):
            if (
                tag in _NOUN_AFTER_ARTICLE
                and at
                and _is_after_article(forms[at - 1], tag, around[at + 2])
            ):
                tag = "NN"
            token, readings, scores = self._scored(form, tag)
            if len(scores) > 1:
                readings = _in_context(
                    form, scores, (*around[at : at + 3], lacks_verb), margins[at]
                )
                token = Token(form, *readings[0].word)
            is_doubtful = token.lemma in _AUXILIARIES or not form.islower() or at in negated
            if readings and is_doubtful and self._has_no_sense(token, forms, tags, at):
                is_name = form.istitle() and token.lemma not in _AUXILIARIES
                token, readings = Token(form, token.lemma, "n" if is_name else OTHER_POS), ()
            elif self._inventory is not self._wordnet:
                readings = self._in_inventory(readings)
                token = Token(form, *readings[0].word) if readings else token
            yield token, tag, readings

    def words(self, form: str, tag: str) -> list[Word]:
        """All that a form may be. A function word is none, and a stop word keeps to its tag."""
        full, tagged = in_full(form), pos_of_tag(tag)
        if tagged == OTHER_POS and (full.lower() in self._stop_words or tag in _NEVER_CONTENT):
            return []
        if "." in full and self._morphology.lemmas(f"{full.rstrip('.')}.", "n"):
            full = f"{full.rstrip('.')}."
        words = list(self._morphology.words(full))
        # The morphology misses verbs such as `wins` and `plans`, because of `wine` and `plane`.
        if full.endswith("s") and self._morphology.polysemy(
            *(stem := Word(full[:-1].lower(), "v"))
        ):
            words += [] if stem in words or full.endswith("ss") else [stem]
        if full.lower() in self._stop_words and all(word.pos != tagged for word in words):
            return []
        return words if all(may_be_target(word.lemma) for word in words[:1]) else []

    def _score_words(
        self, form: str, tag: str
    ) -> tuple[Token, tuple[Reading, ...], list[tuple[Word, float]]]:
        """The token and readings hold as they are where there is no choice."""
        scores = [
            (word, features.score(features.of_reading(form, tag, word, self._facts(word))))
            for word in self.words(form, tag)
        ]
        if not scores:
            pos = pos_of_tag(tag)
            return Token(form, self._morphology.lemma(in_full(form), pos), pos), (), []
        return Token(form, *scores[0][0]), weighed(dict(scores)), scores

    def _find_kind_of_name(self, form: str) -> str:
        """What a word with a capital is, by itself."""
        if form.lower() in features.TITLES or len(form) == 1:
            return "title" if len(form) > 1 else "initial"
        if form.lower() in self._stop_words:
            return "function word"
        all_facts = list(map(self._facts, self.words(form, "NNP")))
        if form in self._first_names and all_facts:
            is_common = any(facts.frequency > COMMON for facts in all_facts)
            return "common first name" if is_common else "first name"
        if any(facts.names_people for facts in all_facts):
            return "surname"
        if not all_facts:
            return "unknown"
        return "proper" if any(facts.capitalised for facts in all_facts) else "common"

    def _facts(self, word: Word) -> features.Facts:
        return features.facts_of(word, self._wordnet)

    def _has_no_sense(
        self, token: Token, forms: Sequence[str], tags: Sequence[str], at: int
    ) -> bool:
        """An auxiliary has none, and nor has a part of a person's name."""
        if token.lemma in _AUXILIARIES and token.pos == "v":
            following = next((tag for tag in tags[at + 1 :] if tag not in _BEFORE_MAIN_VERB), "")
            is_negated = token.lemma == "do" and forms[at + 1 : at + 2] == ["n't"]
            return is_negated or following in _AUXILIARIES[token.lemma]
        if token.text.istitle() and (of_name := features.of_name(forms, at, self.kind_of_name)):
            return self._is_in_full_name(forms, at) or features.score(of_name) > 0
        return forms[at + 1 : at + 2] == ["n't"]  # as in ai n't and wo n't

    def _is_in_full_name(self, forms: Sequence[str], at: int) -> bool:
        """Two words with capitals, of which the first is a first name or is unknown to WordNet."""
        first = (
            at - 1
            if at and forms[at - 1].istitle() and forms[at - 1].lower() not in self._stop_words
            else at
        )
        run = list(takewhile(str.istitle, forms[first : first + 3]))
        kind = self.kind_of_name(run[0])
        return len(run) == 2 and (kind == "unknown" or "first name" in kind)

    def _in_inventory(self, readings: tuple[Reading, ...]) -> tuple[Reading, ...]:
        """A dictionary's noun `saw` is no target in `I saw it`, but its `glasses` is always one."""
        kept = tuple(one for one in readings if self._inventory.polysemy(*one.word))
        is_tagged_so = any(one.word.pos == readings[0].word.pos for one in kept)
        is_new = any(not self._wordnet.polysemy(*one.word) for one in kept)
        return kept if is_tagged_so or is_new or not self._inventory.is_dictionary else ()


def _in_context(
    form: str,
    scores: Sequence[tuple[Word, float]],
    around: tuple[Any, ...],
    margins: Sequence[float],
) -> tuple[Reading, ...]:
    plain, weight = form.lower(), features.weights()["margin"]
    return weighed(
        {
            word: score
            + _neighbours_score(word.pos, word.lemma != plain, *around)
            + weight * features.margin(word.pos, margins)
            for word, score in scores
        }
    )


@lru_cache(maxsize=2**17)
def _neighbours_score(*facts: Any) -> float:
    return features.score(features.of_neighbours(*facts))

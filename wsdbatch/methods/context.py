"""The content words around a target."""

from collections.abc import Iterable
from functools import lru_cache

from wsdbatch.inventories.words import OTHER_POS, Word
from wsdbatch.text.instances import Instance, Token
from wsdbatch.text.lexicon import Lexicon


def context_words(instance: Instance, lexicon: Lexicon, reach: int, window: int) -> list[Word]:
    """The distinct content words among the nearest `window` on each side, in order of text.

    Stop words, words that a wordnet lacks and the target's own lemma are not content.
    """
    left, right = _sides(instance, lexicon, reach, window)
    return list(dict.fromkeys(left + right))


def word_distances(
    instance: Instance, lexicon: Lexicon, reach: int, window: int
) -> dict[Word, int]:
    """The same words, with how many content words away each comes nearest."""
    left, right = _sides(instance, lexicon, reach, window)
    farthest_first = sorted([*enumerate(left[::-1], 1), *enumerate(right, 1)], reverse=True)
    return {word: distance for distance, word in farthest_first}


def _sides(
    instance: Instance, lexicon: Lexicon, reach: int, window: int
) -> tuple[list[Word], list[Word]]:
    excluded = instance.word.lemma, instance.phrase.lemma

    def content(sentences: Iterable[tuple[Token, ...]]) -> list[Word]:
        return [w for one in sentences for w in _content(one, lexicon) if w.lemma not in excluded]

    before = instance.before[max(len(instance.before) - reach, 0) :]
    left = content([*before, instance.sentence[: instance.position]])
    right = content([instance.sentence[instance.position + 1 :], *instance.after[:reach]])
    return left[-window:], right[:window]


@lru_cache(maxsize=2**16)
def _content(tokens: tuple[Token, ...], lexicon: Lexicon) -> list[Word]:
    words = (_as_content(token, lexicon) for token in tokens)
    return [word for word in words if word]


@lru_cache(maxsize=2**17)
def _as_content(token: Token, lexicon: Lexicon) -> Word | None:
    if lexicon.inventory.is_dictionary:
        is_known = token.pos != OTHER_POS and lexicon.language.may_be_target(token.lemma)
    else:
        is_known = bool(lexicon.inventory.senses(token.word))
    return token.word if is_known and token.lemma not in lexicon.stop_words else None

"""The content words around a target."""

from collections.abc import Iterable
from functools import lru_cache

from wsdbatch.inventories.words import Word
from wsdbatch.text.instances import Instance, Token
from wsdbatch.text.lexicon import Lexicon


def context_words(instance: Instance, lexicon: Lexicon, reach: int, window: int) -> list[Word]:
    """The distinct content words among the nearest `window` on each side, in order of text.

    Stop words, words that WordNet lacks and the target's own lemma are not content.
    """
    excluded = instance.word.lemma, instance.phrase.lemma

    def content(sentences: Iterable[tuple[Token, ...]]) -> list[Word]:
        return [w for one in sentences for w in _content(one, lexicon) if w.lemma not in excluded]

    before = instance.before[max(len(instance.before) - reach, 0) :]
    left = content([*before, instance.sentence[: instance.position]])
    right = content([instance.sentence[instance.position + 1 :], *instance.after[:reach]])
    return list(dict.fromkeys(left[-window:] + right[:window]))


@lru_cache(maxsize=2**16)
def _content(tokens: tuple[Token, ...], lexicon: Lexicon) -> list[Word]:
    words = (_as_content(token, lexicon) for token in tokens)
    return [word for word in words if word]


@lru_cache(maxsize=2**17)
def _as_content(token: Token, lexicon: Lexicon) -> Word | None:
    is_content = token.lemma not in lexicon.stop_words and lexicon.inventory.senses(token.word)
    return token.word if is_content else None

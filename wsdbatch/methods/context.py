"""The content words around a target."""

from collections.abc import Iterable
from itertools import islice

from wsdbatch.datasets.model import Instance, Token
from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.lexicon.words import Word


def context_words(instance: Instance, lexicon: Lexicon, reach: int, window: int) -> list[Word]:
    """The distinct content words among the nearest `window` on each side, in order of text.

    Stop words, words that WordNet lacks and the target's own lemma are not content.
    """

    excluded = instance.word.lemma, instance.phrase.lemma

    def nearest(tokens: Iterable[Token]) -> list[Word]:
        kept = (t for t in tokens if t.lemma not in lexicon.stop_words and t.lemma not in excluded)
        words = (token.word for token in kept)
        return list(islice(filter(lexicon.wordnet.senses, words), window))

    left, right = instance.context(reach)
    return list(dict.fromkeys(nearest(reversed(left))[::-1] + nearest(right)))

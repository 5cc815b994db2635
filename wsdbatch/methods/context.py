"""The content words around a target."""

from wsdbatch.datasets.model import Instance, Token
from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.lexicon.words import Word


def context_words(instance: Instance, lexicon: Lexicon, reach: int, window: int) -> list[Word]:
    """The distinct content words among the nearest `window` on each side, in order of text.

    Stop words, words that WordNet lacks and the target's own lemma are not content.
    """

    def content(tokens: list[Token]) -> list[Word]:
        words = (Word(token.lemma, token.pos) for token in tokens)
        return [
            word
            for word in words
            if word.lemma not in (instance.word.lemma, instance.phrase.lemma)
            and word.lemma not in lexicon.stop_words
            and lexicon.wordnet.senses(word)
        ]

    left, right = map(content, instance.context(reach))
    return list(dict.fromkeys(left[-window:] + right[:window]))

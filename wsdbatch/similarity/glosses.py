"""The texts that gloss overlap compares, for every synset, as arrays of integer tokens."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from wsdbatch.lexicon.wordnet import (
    HOLONYMS,
    HYPERNYMS,
    HYPONYMS,
    MERONYMS,
    Synset,
    WordNet,
    pos_of_synset,
)
from wsdbatch.lexicon.words import word_of_key
from wsdbatch.similarity.overlap import BREAK, Integers

# A synset's texts: its own three, then the definitions that each group of pointers leads to.
DEFINITION, EXAMPLES, LEMMAS = range(3)
_WORD_RELATIONS = (("^",), ("\\",))  # see also, pertainym
RELATIONS = (HYPERNYMS, HYPONYMS, HOLONYMS, MERONYMS, ("=",), ("&",), *_WORD_RELATIONS)
_RELATED = range(3, 3 + len(RELATIONS))
_PARTNERS = [
    (DEFINITION, EXAMPLES, LEMMAS, *_RELATED),
    (DEFINITION, EXAMPLES, LEMMAS),
    (DEFINITION, EXAMPLES),
    *[(DEFINITION, *_RELATED)] * len(RELATIONS),
]
COMPARED = np.array([sum(1 << kind for kind in kinds) for kinds in _PARTNERS], np.int32)

_PUNCTUATION = re.compile(r"""[.;:,?!(){}"`$%@<>]|(?<!\w)'|'(?!\w)|--""")

Normaliser = Callable[[str], str | None]
"""Gives the form in which a token is compared, or None to delete it."""


class GlossTable(NamedTuple):
    synsets: Integers
    starts: Integers
    tokens: Integers
    kinds: Integers


def tokenise(gloss: str) -> list[str]:
    return _PUNCTUATION.sub(" ", gloss).lower().split()


def is_stopped(token: str, stop_words: frozenset[str]) -> bool:
    """WordNet::Similarity's rule: `well-to-do` goes because `to` is a stop word."""
    return not stop_words.isdisjoint(re.findall(r"\w+", token))


def build_table(wordnet: WordNet, normalise: Normaliser, by_first_lemma: bool) -> GlossTable:
    """`by_first_lemma` follows links between words as WordNet::Similarity does; else, all."""
    synsets = {synset.id: synset for synset in wordnet.all_synsets()}
    numbers = {(word_of_key(s.key).lemma, s.synset): s.number for s in wordnet.all_senses()}
    vocabulary: dict[str, int] = {}

    @cache
    def number(token: str) -> int | None:
        form = normalise(token)
        return None if form is None else vocabulary.setdefault(form, len(vocabulary) + 1)

    def segment(words: list[str]) -> list[int]:
        return [*filter(None, map(number, words)), BREAK]

    definitions = {id_: segment(tokenise(synset.definition)) for id_, synset in synsets.items()}

    def name(link: tuple[int, int]) -> str:
        """`word#pos#n`, by which related definitions are ordered."""
        target, lemma_index = link
        lemma = synsets[target].lemmas[lemma_index]
        return f"{lemma}#{pos_of_synset(target)}#{numbers[lemma.lower(), target]}"

    def segments(synset: Synset) -> Iterator[tuple[int, list[int]]]:
        yield DEFINITION, definitions[synset.id]
        yield from ((EXAMPLES, segment(tokenise(example))) for example in synset.examples)
        yield from ((LEMMAS, segment([lemma])) for lemma in sorted(set(synset.lemmas)))
        for kind, symbols in zip(_RELATED, RELATIONS, strict=True):
            if by_first_lemma and symbols in _WORD_RELATIONS:
                links = _links_of_first_lemma(synset, symbols)
            else:
                links = {(target, 0) for target in synset.targets(*symbols)}
            yield from ((kind, definitions[target]) for target, _ in sorted(links, key=name))

    tokens, kinds, starts = [BREAK], [DEFINITION], [1]
    for synset in synsets.values():
        for kind, words in segments(synset):
            tokens += words
            kinds += [kind] * len(words)
        starts.append(len(tokens))
    return GlossTable(*(np.array(v, np.int32) for v in (list(synsets), starts, tokens, kinds)))


def _links_of_first_lemma(synset: Synset, symbols: tuple[str, ...]) -> set[tuple[int, int]]:
    """(target, index of its lemma). A link between whole synsets joins their last lemmas."""
    return {
        (pointer.target, pointer.target_lemma - 1)
        for pointer in synset.pointers
        if pointer.symbol in symbols
        and synset.lemmas[0].lower() in synset.lemmas[pointer.source_lemma - 1].lower()
    }

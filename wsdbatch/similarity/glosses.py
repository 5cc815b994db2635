"""The texts that gloss overlap compares, for every synset, as arrays of integer tokens."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsdbatch.common.arrays import pack_words
from wsdbatch.inventories.base import Synset
from wsdbatch.inventories.relations import HOLONYMS, HYPERNYMS, HYPONYMS, MERONYMS
from wsdbatch.similarity.overlap import BREAK, Integers
from wsdbatch.text.lexicon import Lexicon

# A synset's texts: its own three, then the definitions that each group of pointers leads to.
DEFINITION, EXAMPLES, LEMMAS = range(3)
_WORD_RELATIONS = (("also",), ("pertainym",))
RELATIONS = (
    HYPERNYMS,
    HYPONYMS,
    HOLONYMS,
    MERONYMS,
    ("attribute",),
    ("similar",),
    *_WORD_RELATIONS,
)
_RELATED = range(3, 3 + len(RELATIONS))
_PARTNERS = [
    (DEFINITION, EXAMPLES, LEMMAS, *_RELATED),
    (DEFINITION, EXAMPLES, LEMMAS),
    (DEFINITION, EXAMPLES),
    *[(DEFINITION, *_RELATED)] * len(RELATIONS),
]
COMPARED = np.array([sum(1 << kind for kind in kinds) for kinds in _PARTNERS], np.int32)

_PUNCTUATION = re.compile(r"""[.;:,?!(){}"`$%@<>]|(?<!\w)'|'(?!\w)|--""")


class GlossTable(NamedTuple):
    synsets: Integers
    starts: Integers
    tokens: Integers
    kinds: Integers
    vocabulary: NDArray[np.uint8]


def tokenise(gloss: str) -> list[str]:
    return _PUNCTUATION.sub(" ", gloss).lower().split()


def is_stopped(token: str, stop_words: frozenset[str]) -> bool:
    """WordNet::Similarity's rule: `well-to-do` goes because `to` is a stop word."""
    return not stop_words.isdisjoint(re.findall(r"\w+", token))


def unstopped(lexicon: Lexicon, token: str) -> str | None:
    return None if is_stopped(token, lexicon.language.gloss_stop_words) else token


def lemmatised(lexicon: Lexicon, token: str) -> str | None:
    return None if is_stopped(token, lexicon.stop_words) else lexicon.language.lemma(token)


# For each measure, the form in which a token is compared; None deletes it.
TREATMENTS: dict[str, Callable[[Lexicon, str], str | None]] = {
    "lesk": unstopped,
    "lesk-raw": lambda _, token: token,
    "lesk-lemma": lemmatised,
}


def build_table(lexicon: Lexicon, measure: str) -> GlossTable:
    inventory = lexicon.inventory
    synsets = {synset.id: synset for synset in inventory.all_synsets()}
    numbers = {(s.word.lemma, s.synset): s.number for s in inventory.all_senses()}
    vocabulary: dict[str, int] = {}

    @cache
    def number(token: str) -> int | None:
        form = TREATMENTS[measure](lexicon, token)
        return None if form is None else vocabulary.setdefault(form, len(vocabulary) + 1)

    def segment(words: list[str]) -> list[int]:
        return [*filter(None, map(number, words)), BREAK]

    definitions = {id_: segment(tokenise(synset.definition)) for id_, synset in synsets.items()}

    def name(link: tuple[int, int]) -> str:
        """`word#pos#n`, by which related definitions are ordered."""
        target, lemma_index = link
        lemma = synsets[target].lemmas[lemma_index]
        return f"{lemma}#{synsets[target].pos}#{numbers.get((lemma.lower(), target))}"

    def segments(synset: Synset) -> Iterator[tuple[int, list[int]]]:
        yield DEFINITION, definitions[synset.id]
        yield from ((EXAMPLES, segment(tokenise(example))) for example in synset.examples)
        yield from ((LEMMAS, segment([lemma])) for lemma in sorted(set(synset.lemmas)))
        for kind, relations in zip(_RELATED, RELATIONS, strict=True):
            if relations in _WORD_RELATIONS and measure != "lesk-lemma":
                links = _links_of_first_lemma(synset, relations)
            else:
                links = {(target, 0) for target in synset.targets(*relations)}
            yield from ((kind, definitions[target]) for target, _ in sorted(links, key=name))

    tokens, kinds, starts = [BREAK], [DEFINITION], [1]
    for synset in synsets.values():
        for kind, words in segments(synset):
            tokens += words
            kinds += [kind] * len(words)
        starts.append(len(tokens))
    arrays = [np.array(values, np.int32) for values in (list(synsets), starts, tokens, kinds)]
    return GlossTable._make([*arrays, pack_words(["", *vocabulary])])


def _links_of_first_lemma(synset: Synset, relations: tuple[str, ...]) -> set[tuple[int, int]]:
    """(target, index of its lemma) for the links that WordNet::Similarity follows.

    It takes a link between whole synsets to join their last lemmas.
    """
    return {
        (pointer.target, pointer.target_lemma - 1)
        for pointer in synset.pointers
        if pointer.relation in relations
        and synset.lemmas[0].lower() in synset.lemmas[pointer.source_lemma - 1].lower()
    }

"""A vector for each sense, from WordNet's own text about it and about related synsets."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsdbatch.encoders.spans import Encoder, Span, whole
from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.lexicon.wordnet import HOLONYMS, HYPERNYMS, MERONYMS, Sense, Synset, pos_of_synset
from wsdbatch.lexicon.words import word_of_key

Floats = NDArray[np.float64]

# Groups of pointers, each with the most synsets that are taken from it.
RELATIONS = {
    HYPERNYMS: 4,
    ("~",): 6,  # hyponyms
    ("+", "\\", "<"): 4,  # derived forms
    ("&", "^", "$"): 4,  # similar senses
    (*HOLONYMS, *MERONYMS, "=", "*", ">", ";c"): 4,  # and attributes, entailments, causes, topics
}
LEMMAS_NAMED = 4  # before a definition
SAMPLE_STEP = 80  # gives some 300 senses to centre on
LONG_EXAMPLE = 16  # words; some 600 examples have as many
_WORD = re.compile(r"[\w-]+")


class Texts(NamedTuple):
    """Spans of three kinds, whose vectors lie in three different places until they are centred."""

    glosses: list[Span]  # whole
    lemmas: list[Span]  # at the head of a gloss
    uses: list[Span]  # of a lemma in an example


def texts_of(sense: Sense, lexicon: Lexicon) -> Texts:
    """The first gloss and lemma are the sense's own, and the second its synset's."""
    wordnet, lemma = lexicon.wordnet, word_of_key(sense.key).lemma
    synset = wordnet.synset(sense.synset)
    related = [
        wordnet.synset(other)
        for symbols, most in RELATIONS.items()
        for other in synset.targets(*symbols)[:most]
    ]
    names = [name for name in synset.lemmas if name.lower() != lemma]
    names += [wordnet.synset(above).lemmas[0] for above in synset.targets(*HYPERNYMS)]
    text = f"{lemma}: {', '.join(names)} - {synset.definition}; {'; '.join(synset.examples)}"
    lemmas = [Span(text.replace("_", " "), 0, len(lemma)), _defined(synset)]
    glosses = [whole(span.text) for span in [*lemmas, *map(_defined, related)]]
    uses = [use for other in related for use in _uses(other, lexicon)[:1]]
    return Texts(glosses, lemmas, [*_uses(synset, lexicon), *uses])


def sense_vectors(senses: Sequence[Sense], encoder: Encoder, lexicon: Lexicon) -> Floats:
    """own gloss + ½ own lemma + mean of the synsets' glosses + mean of their lemmas in use."""
    texts = [texts_of(sense, lexicon) for sense in senses]
    kinds = [spans for own in texts for spans in own]
    vectors = encoder([span for spans in kinds for span in spans])
    of_kinds = iter(np.split(vectors, np.cumsum(list(map(len, kinds)))))
    found = []
    for _ in senses:
        glosses, lemmas, uses = (unit(next(of_kinds) - c) for c in centres(encoder, lexicon))
        in_use = lemmas[1] + uses.sum(axis=0)
        found.append(glosses[0] + lemmas[0] / 2 + unit(glosses[1:].sum(axis=0)) + unit(in_use))
    return unit(np.array(found))


def use_vectors(spans: Sequence[Span], encoder: Encoder, lexicon: Lexicon) -> Floats:
    """For words in running text."""
    return unit(encoder(spans) - _centre_of_text(encoder, lexicon))


@lru_cache(maxsize=4)
def centres(encoder: Encoder, lexicon: Lexicon) -> list[Floats]:
    """The mean vector of each kind of span, for words of three senses or more."""
    senses = [sense for sense in lexicon.wordnet.all_senses() if sense.number > 2][::SAMPLE_STEP]
    synsets = [lexicon.wordnet.synset(sense.synset) for sense in senses]
    lemmas = list(map(_defined, synsets))
    uses = [use for synset in synsets for use in _uses(synset, lexicon)]
    sample = Texts([whole(span.text) for span in lemmas], lemmas, uses)
    return [encoder(spans).mean(axis=0, dtype=float) for spans in sample]


@lru_cache(maxsize=4)
def _centre_of_text(encoder: Encoder, lexicon: Lexicon) -> Floats:
    """That of the content words in WordNet's longest examples, which are most like running text."""
    examples = (one for synset in lexicon.wordnet.all_synsets() for one in synset.examples)
    long = [example for example in examples if len(example.split()) >= LONG_EXAMPLE][::4]
    words = ((example, word) for example in long for word in _WORD.finditer(example))
    spans = [Span(text, *w.span()) for text, w in words if lexicon.content_lemma(w[0].lower())]
    centre: Floats = encoder(spans).mean(axis=0, dtype=float)
    return centre


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return scaled


def _defined(synset: Synset) -> Span:
    names = ", ".join(synset.lemmas[:LEMMAS_NAMED]).replace("_", " ")
    return Span(f"{names} - {synset.definition}", 0, len(names))


@lru_cache(maxsize=2**15)
def _uses(synset: Synset, lexicon: Lexicon) -> list[Span]:
    """In each example, the first form of one of the lemmas; of a phrase, its head."""
    pos = pos_of_synset(synset.id)
    heads = {lemma.lower().split("_")[0 if pos == "v" else -1] for lemma in synset.lemmas}
    found = []
    for example in synset.examples:
        for word in _WORD.finditer(example):
            if heads & {word[0].lower(), *lexicon.morphology.lemmas(word[0], pos)}:
                found.append(Span(example, *word.span()))
                break
    return found

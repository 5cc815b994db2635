"""A vector for each sense, from the inventory's own text about it and about related synsets."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsdbatch.common.arrays import unit
from wsdbatch.encoders.spans import Encoder, Span, whole
from wsdbatch.inventories.base import Sense, Synset
from wsdbatch.inventories.relations import HOLONYMS, HYPERNYMS, MERONYMS
from wsdbatch.text.lexicon import Lexicon

Floats = NDArray[np.float64]

# Groups of relations, each with the most synsets that are taken from it.
RELATIONS = {
    HYPERNYMS: 4,
    ("hyponym",): 6,
    ("derivation", "pertainym", "participle"): 4,
    ("similar", "also", "verb_group"): 4,
    (*HOLONYMS, *MERONYMS, "attribute", "entails", "causes", "domain_topic"): 4,
}
VERSION = 1  # raise it whenever a sense's vector or a centre changes: kept ones carry it
LEMMAS_NAMED = 4  # before a definition
SAMPLE_STEP = 80  # gives some 300 senses to centre on
LONG_EXAMPLE = 16  # words; some 600 examples have as many
_WORD = re.compile(r"[\w-]+")


class Texts(NamedTuple):
    """The spans that a sense's vector is made of."""

    own_gloss: Span
    own_lemma: Span  # at the head of that gloss
    synset_lemmas: Span  # at the head of the synset's definition
    definitions: list[Span]  # of the synset and of related ones
    uses: list[Span]  # of their lemmas, in examples

    @property
    def spans(self) -> list[Span]:
        return [self.own_gloss, self.own_lemma, self.synset_lemmas, *self.definitions, *self.uses]


class Centres(NamedTuple):
    """Each kind of span has its vectors in a place of its own, until they are centred."""

    whole: Floats
    head: Floats
    use: Floats
    text: Floats


def texts_of(sense: Sense, lexicon: Lexicon) -> Texts:
    inventory, lemma = lexicon.inventory, sense.word.lemma
    synset = inventory.synset(sense.synset)
    related = [
        inventory.synset(other)
        for relations, most in RELATIONS.items()
        for other in synset.targets(*relations)[:most]
    ]
    names = [name for name in synset.lemmas if name.lower() != lemma]
    names += [inventory.synset(above).lemmas[0] for above in synset.targets(*HYPERNYMS)]
    gloss = f"{lemma}: {', '.join(names)} - {synset.definition}; {'; '.join(synset.examples)}"
    gloss = gloss.replace("_", " ")
    definitions = [whole(_defined(one).text) for one in [synset, *related]]
    glosses = lexicon.of_glosses
    uses = _uses(synset, glosses) + [use for one in related for use in _uses(one, glosses)[:1]]
    return Texts(whole(gloss), Span(gloss, 0, len(lemma)), _defined(synset), definitions, uses)


def sense_vectors(senses: Sequence[Sense], encoder: Encoder, lexicon: Lexicon) -> Floats:
    names = [f"{VERSION} {lexicon.checksum} {one.word.lemma} {one.synset}" for one in senses]
    kept = encoder.kept(names, lambda new: _made([senses[at] for at in new], encoder, lexicon))
    return kept.astype(float)


def _made(senses: Sequence[Sense], encoder: Encoder, lexicon: Lexicon) -> list[Floats]:
    texts = [texts_of(sense, lexicon) for sense in senses]
    centre = centres(encoder, lexicon.base)  # a dictionary is too small to have a centre
    spans = list(dict.fromkeys(span for one in texts for span in one.spans))
    vectors, row = encoder(spans), {span: at for at, span in enumerate(spans)}

    def total(centre: Floats, *spans: Span) -> Floats:
        summed: Floats = unit(vectors[[row[span] for span in spans]] - centre).sum(axis=0)
        return summed

    def vector(of: Texts) -> Floats:
        own = total(centre.whole, of.own_gloss) + total(centre.head, of.own_lemma) / 2
        defined = total(centre.whole, *of.definitions)
        in_use = total(centre.head, of.synset_lemmas) + total(centre.use, *of.uses)
        return unit(own + unit(defined) + unit(in_use))

    return list(map(vector, texts))


def use_vectors(spans: Sequence[Span], encoder: Encoder, lexicon: Lexicon) -> Floats:
    """For words in running text."""
    return unit(encoder(spans) - centres(encoder, lexicon.base).text)


@lru_cache(maxsize=4)
def centres(encoder: Encoder, lexicon: Lexicon) -> Centres:
    def compute(wanted: list[int]) -> list[Floats]:
        samples = [*_sample_of_senses(lexicon), _sample_of_text(lexicon)]
        return [encoder(samples[at]).mean(axis=0, dtype=float) for at in wanted]

    names = [f"{VERSION} {lexicon.checksum} centre of {kind}" for kind in Centres._fields]
    return Centres(*encoder.kept(names, compute).astype(float))


def _sample_of_senses(lexicon: Lexicon) -> list[list[Span]]:
    """Whole glosses, their heads and uses in examples, for words of three senses or more."""
    senses = [sense for sense in lexicon.inventory.all_senses() if sense.number > 2][::SAMPLE_STEP]
    synsets = [lexicon.inventory.synset(sense.synset) for sense in senses]
    lemmas = list(map(_defined, synsets))
    uses = [use for synset in synsets for use in _uses(synset, lexicon)]
    return [[whole(span.text) for span in lemmas], lemmas, uses]


def _sample_of_text(lexicon: Lexicon) -> list[Span]:
    """The content words in WordNet's longest examples, which are most like running text."""
    examples = (one for synset in lexicon.inventory.all_synsets() for one in synset.examples)
    long = [example for example in examples if len(example.split()) >= LONG_EXAMPLE][::4]
    words = ((example, word) for example in long for word in _WORD.finditer(example))
    return [
        Span(text, *w.span()) for text, w in words if lexicon.language.content_lemma(w[0].lower())
    ]


def _defined(synset: Synset) -> Span:
    names = ", ".join(synset.lemmas[:LEMMAS_NAMED]).replace("_", " ")
    return Span(f"{names} - {synset.definition}", 0, len(names))


@lru_cache(maxsize=2**15)
def _uses(synset: Synset, lexicon: Lexicon) -> list[Span]:
    """In each example, the first form of one of the lemmas; of a phrase, its head."""
    pos = synset.pos
    heads = {lemma.lower().split("_")[0 if pos == "v" else -1] for lemma in synset.lemmas}
    found = []
    for example in synset.examples:
        for word in _WORD.finditer(example):
            is_form = (lexicon.language.is_form_of(word[0], head) for head in heads)
            if heads & {word[0].lower(), *lexicon.language.lemmas(word[0], pos)} or (
                lexicon.inventory.is_dictionary and any(is_form)  # which may give no pos
            ):
                found.append(Span(example, *word.span()))
                break
    return found

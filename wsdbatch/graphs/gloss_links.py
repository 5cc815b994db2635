"""Edges from each synset to the senses of the words in its definition and examples.

Nobody has tagged those words, so their senses are guessed: by how much their own glosses have in
common with the synset's, and perhaps by their frequency.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from wsdbatch.graphs.edges import Edges
from wsdbatch.inventories.base import Sense
from wsdbatch.similarity.glosses import tokenise
from wsdbatch.similarity.measures import load_measure, score_pairs
from wsdbatch.text.lexicon import Lexicon

LONGEST_TERM = 3  # words
# A sense's odds are (count + ADDED_COUNT) × ((overlap + ADDED_OVERLAP) / length^LENGTH)^SHARPNESS,
# where the length is that of its gloss vector. These were chosen on SemCor and SemEval-2007.
ADDED_COUNT, ADDED_OVERLAP, SHARPNESS = 0.5, 20, 3
LENGTH = {True: 0.7, False: 0.3}  # without frequencies, a long gloss stands in for them
LEAST_CHANCE = 0.25  # of a sense that is linked although another is likelier


def gloss_links(lexicon: Lexicon, use_frequencies: bool) -> Edges:
    """An edge weighs as much as the chance that the word has that sense."""
    owners, mentions = _mentions(lexicon)
    if not mentions:
        return Edges.of([])
    sizes = np.array(list(map(len, mentions)))
    starts = sizes.cumsum() - sizes
    synsets, counts = np.concatenate(mentions).T
    ends = np.column_stack([np.repeat(owners, sizes), synsets])

    measure = load_measure(lexicon, "gloss-vector")
    distinct, places = np.unique(synsets, return_inverse=True)
    lengths = np.sqrt(score_pairs(measure, distinct, distinct))[places] + 1
    fits = (score_pairs(measure, *ends.T) + ADDED_OVERLAP) / lengths ** LENGTH[use_frequencies]
    odds = fits.astype(float) ** SHARPNESS * (counts + ADDED_COUNT if use_frequencies else 1)
    chances = odds / np.add.reduceat(odds, starts).repeat(sizes)
    is_kept = chances >= np.maximum.reduceat(chances, starts).clip(max=LEAST_CHANCE).repeat(sizes)
    return Edges.of(ends[is_kept], chances[is_kept])


def _mentions(lexicon: Lexicon) -> tuple[list[int], list[np.ndarray]]:
    """For each term of each gloss: whose gloss it is, and each sense's synset and frequency."""
    inventory, stop_words = lexicon.inventory, lexicon.stop_words
    phrases = {lemma for lemma in inventory.lemmas() if "_" in lemma}
    openers = {phrase.partition("_")[0] for phrase in phrases} - stop_words

    def terms(words: list[str]) -> Iterator[str]:
        at = 0
        while at < len(words):
            term, length = words[at], 1
            for longer in range(2, LONGEST_TERM + 1) if term in openers else ():
                phrase = "_".join(words[at : at + longer])
                if phrase in phrases or phrase.removesuffix("s") in phrases:
                    term, length = phrase, longer
            yield term
            at += length

    @cache
    def senses(term: str) -> tuple[set[int], np.ndarray]:
        words = [] if term in stop_words or len(term) < 2 else lexicon.language.words(term)
        found: list[Sense] = [sense for word in words for sense in inventory.senses(word)]
        rows = [(sense.synset, sense.frequency) for sense in found]
        return {sense.synset for sense in found}, np.array(rows, np.int32)

    owners, mentions = [], []
    for synset in inventory.all_synsets():
        for text in synset.definition, *synset.examples:
            for synsets, rows in map(senses, terms(tokenise(text))):
                if synsets and synset.id not in synsets:  # an example has the synset's own word
                    owners.append(synset.id)
                    mentions.append(rows)
    return owners, mentions

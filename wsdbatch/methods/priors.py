"""What tells a sense apart from its context: how often it is used, and how it is written."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from wsdbatch.inventories.base import Inventory, Synset
from wsdbatch.inventories.words import Word
from wsdbatch.text.instances import Instance

Floats = NDArray[np.float64]

PRIOR_USES = "sense frequencies", "sense order"
LEAST_SHARE = 0.01  # so that a share of zero has a logarithm
UNSEEN_COUNT = 0.2  # and likewise a frequency
# Those of `lesk prior=wordnet`, as `python -m benchmarks.priors lesk` fits them.
WEIGHTS = {
    "context words": 0.95,
    "links": -0.36,  # a richly linked sense overlaps with any context
    "capital": -2.16,
    "frequency": 0.7,
    "sense number": -0.18,
}


def prior_terms(
    word: Word, instances: Sequence[Instance], overlaps: Floats, inventory: Inventory
) -> dict[str, Floats]:
    """Each broadcasts to `overlaps`, which is instances by senses."""
    of_word = sense_terms(word, inventory)
    is_lower = [[one.is_lower_case] for one in instances]
    return {
        "context words": log_shares(overlaps),
        "capital": of_word["capital"] * is_lower,
        **{name: of_word[name] for name in ("links", "frequency", "sense number")},
    }


@lru_cache(maxsize=2**14)
def sense_terms(word: Word, inventory: Inventory) -> Mapping[str, Floats]:
    senses = inventory.senses(word)
    synsets = [inventory.synset(sense.synset) for sense in senses]
    return {
        "synonyms": np.log([len(synset.lemmas) for synset in synsets]),
        "links": np.log1p([len(synset.pointers) for synset in synsets]),
        "frequency": np.log([sense.frequency + UNSEEN_COUNT for sense in senses]),
        "sense number": np.log(np.arange(len(senses)) + 1.0),
        "capital": np.array([_is_name(word.lemma, synset) for synset in synsets], float),
    }


def log_shares(support: Floats) -> Floats:
    totals = support.sum(axis=-1, keepdims=True)
    shares: Floats = np.log(support / np.where(totals, totals, 1) + LEAST_SHARE)
    return shares


def _is_name(lemma: str, synset: Synset) -> bool:
    """Whether it is written with a capital. A borrowed synset shows that by its English words."""
    is_listed = lemma in map(str.lower, synset.lemmas)
    return lemma not in synset.lemmas if is_listed else synset.lemmas[0][:1].isupper()

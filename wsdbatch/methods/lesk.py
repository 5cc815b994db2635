"""Adapted Lesk (Banerjee and Pedersen): the sense most related to the words around it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # loads `special` when it is used, which printing a run need not wait for

from wsdbatch.inventories.base import Feature
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Evidence, Reason, Resources, Untrained
from wsdbatch.methods.context import context_words, word_distances
from wsdbatch.methods.evidence import share_of_total
from wsdbatch.methods.parameters import NONE, parameter
from wsdbatch.methods.priors import PRIOR_USES, WEIGHTS, prior_terms
from wsdbatch.similarity.measures import (
    DEFAULT_MEASURE,
    GLOSS_MEASURES,
    MEASURES,
    Matrix,
    best_of_words,
    load_measure,
    measure_needs,
    shared_words,
)
from wsdbatch.text.instances import Instance
from wsdbatch.text.lexicon import Lexicon

SHARED_SHOWN = 4


@dataclass(frozen=True, kw_only=True)
class SimilarityMethod(Untrained):
    """The part that methods share if they compare senses."""

    measure: str = parameter(DEFAULT_MEASURE, "how two senses are compared", MEASURES)

    @property
    def uses(self) -> Sequence[str]:
        return [*super().uses, *([] if self.measure in GLOSS_MEASURES else ["tagged text"])]

    @property
    def needs(self) -> set[Feature]:
        return super().needs | measure_needs(self.measure)

    def confidence(self, scores: Mapping[str, float], label: str) -> float | None:
        return share_of_total(scores, label)


@dataclass(frozen=True, kw_only=True)
class Lesk(SimilarityMethod):
    """The sense whose glosses overlap most with those of the words around it."""

    sentences: int = parameter(2, "more sentences of context on each side", most=50)
    window: int = parameter(20, "the most content words taken on each side", least=1)
    prior: str = parameter(NONE, "the sense frequencies to weigh in", (NONE, "wordnet"))

    @property
    def needs(self) -> set[Feature]:
        prior = set() if self.prior == NONE else {Feature.FREQUENCIES, Feature.SENSE_ORDER}
        return super().needs | prior

    @property
    def uses(self) -> Sequence[str]:
        return (
            super().uses
            if self.prior == NONE
            else sorted({*super().uses, *PRIOR_USES, "tagged text"})
        )

    @property
    def reach(self) -> int:
        return self.sentences

    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        lexicon, inventory = resources.lexicon, resources.lexicon.inventory
        keys = inventory.keys(word)
        if inventory.is_dictionary:
            supports = (self._fits(one, lexicon)[1].sum(axis=1) for one in instances)
            return [Evidence.from_support(keys, support) for support in supports]
        contexts = [context_words(one, lexicon, self.sentences, self.window) for one in instances]
        column = {other: i for i, other in enumerate(set().union(*contexts))}
        similarity = best_of_words(
            load_measure(lexicon, self.measure),  # so few pairs are quicker computed than cached
            inventory.synsets_of(word),
            [inventory.synsets_of(other) for other in column],
        )
        overlaps = [similarity[:, [column[c] for c in context]].sum(axis=1) for context in contexts]
        if self.prior == NONE:
            return [Evidence.from_support(keys, support) for support in overlaps]
        terms = prior_terms(word, instances, np.array(overlaps), inventory)
        sums = sum(WEIGHTS[name] * term for name, term in terms.items())
        chances = scipy.special.softmax(sums, axis=1)
        return [Evidence(dict(zip(keys, row, strict=True))) for row in chances.tolist()]

    def reasons(self, instance: Instance, resources: Resources) -> list[Reason]:
        """Each context word, with the words that the two senses' glosses share."""
        lexicon, inventory = resources.lexicon, resources.lexicon.inventory
        if inventory.is_dictionary:
            lemmas, fits = self._fits(instance, lexicon)
            return [
                Reason(key, lemma, amount)
                for key, row in zip(inventory.keys(instance.phrase), fits.tolist(), strict=True)
                for lemma, amount in zip(lemmas, row, strict=True)
            ]
        found, measure = [], load_measure(lexicon, self.measure)
        for other in context_words(instance, lexicon, self.sentences, self.window):
            synsets = inventory.synsets_of(other)
            for sense in inventory.senses(instance.phrase):
                (scores,) = measure([sense.synset], synsets)
                shared = shared_words(measure, sense.synset, synsets[scores.argmax()])
                shown = " ".join(shared[:SHARED_SHOWN])
                what = f"{other.lemma} ({shown})" if shown else other.lemma
                found.append(Reason(sense.key, what, float(scores.max())))
        return found

    def _fits(self, instance: Instance, lexicon: Lexicon) -> tuple[list[str], Matrix]:
        """A dictionary lacks the context's words, so each is matched with the definitions."""
        from wsdbatch.similarity.definitions import fits  # numba is slow to import

        near: dict[str, int] = {}
        for word, far in word_distances(instance, lexicon, self.sentences, self.window).items():
            near[word.lemma] = min(far, near.get(word.lemma, far))
        senses = lexicon.inventory.senses(instance.phrase)
        return list(near), fits(senses, list(near), lexicon) / np.array(list(near.values()))

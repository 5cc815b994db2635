"""The sense whose glosses an encoder puts nearest to the word in its context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from wsdbatch.encoders import extra
from wsdbatch.encoders.senses import sense_vectors
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Evidence, Reason, Resources, Untrained
from wsdbatch.methods.neural.base import WEIGHTS, Neural, Terms, as_evidence, as_reasons, weighted
from wsdbatch.methods.neural.weights import changed
from wsdbatch.text.instances import Instance


@dataclass(frozen=True, kw_only=True)
class Gloss(Neural, Untrained):
    """A frozen encoder's match of context and glosses, with related words' votes."""

    @property
    def term_weights(self) -> Mapping[str, float]:
        return changed(WEIGHTS[self.prior], self.weights)

    def offline(self) -> Self:
        return replace(self, dtype=extra.fastest_format()) if self.dtype == extra.AUTO else self

    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        keys = resources.lexicon.inventory.keys(word)
        return [as_evidence(keys, parts) for parts in self._parts(word, instances, resources)]

    def reasons(self, instance: Instance, resources: Resources) -> list[Reason]:
        (parts,) = self._parts(instance.phrase, [instance], resources)
        return as_reasons(resources.lexicon.inventory.keys(instance.phrase), parts)

    def terms(self, word: Word, instances: Sequence[Instance], resources: Resources) -> list[Terms]:
        lexicon, encoder = resources.lexicon, resources.encoder(self.model, self.dtype)
        senses = sense_vectors(lexicon.inventory.senses(word), encoder, lexicon)
        others = self.lexical_terms(word, instances, resources)
        return [
            terms | {"gloss": senses @ target}
            for terms, target in zip(others, self.targets(instances, resources), strict=True)
        ]

    def _parts(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Terms]:
        weights = self.term_weights
        return [weighted(terms, weights) for terms in self.terms(word, instances, resources)]

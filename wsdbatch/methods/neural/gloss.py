"""The sense whose glosses an encoder puts nearest to the word in its context."""

from collections.abc import Sequence
from dataclasses import dataclass

from wsdbatch.encoders.senses import sense_vectors
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Evidence, Reason, Resources, Untrained
from wsdbatch.methods.neural.base import WEIGHTS, Neural, Terms, as_evidence, as_reasons, weighted
from wsdbatch.text.instances import Instance


@dataclass(frozen=True, kw_only=True)
class Gloss(Neural, Untrained):
    """A frozen encoder's match of context and glosses, with related words' votes."""

    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        keys = resources.lexicon.inventory.keys(word)
        return [as_evidence(keys, parts) for parts in self._parts(word, instances, resources)]

    def reasons(self, instance: Instance, resources: Resources) -> list[Reason]:
        (parts,) = self._parts(instance.phrase, [instance], resources)
        return as_reasons(resources.lexicon.inventory.keys(instance.phrase), parts)

    def _parts(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Terms]:
        lexicon, encoder = resources.lexicon, resources.encoder(self.model, self.dtype)
        senses = sense_vectors(lexicon.inventory.senses(word), encoder, lexicon)
        others = self.lexical_terms(word, instances, resources)
        return [
            weighted(terms | {"gloss": senses @ target}, WEIGHTS[self.prior])
            for terms, target in zip(others, self.targets(instances, resources), strict=True)
        ]

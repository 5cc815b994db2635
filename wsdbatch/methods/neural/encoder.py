"""`gloss`, corrected by tagged examples.

For each word, kernel ridge regression learns where the glosses mislead:

    correction(x) = k(x, X) · (k(X, X) + λI)⁻¹ · (Y − softmax(τ · X·Sᵀ))

X has the examples' vectors, Y their labels and S the senses' vectors; k(a, b) = exp(β(a·b − 1)).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # loads `special` when it is used, which printing a run need not wait for
from numpy.typing import NDArray

from wsdbatch.encoders.senses import Floats, centres, sense_vectors
from wsdbatch.encoders.spans import in_sentence
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Arrays, Evidence, Learner, Reason, Resources, Training
from wsdbatch.methods.neural import base
from wsdbatch.methods.neural.base import Neural, Terms, as_evidence, as_reasons, weighted
from wsdbatch.methods.neural.weights import changed
from wsdbatch.methods.parameters import NONE, parameter
from wsdbatch.methods.stages import Stage, Unit
from wsdbatch.methods.training import TRAIN
from wsdbatch.methods.workspace import Workspace
from wsdbatch.text.instances import Instance

MOST_EXAMPLES = 1500  # of a word, taken evenly; solving takes their number cubed
GLOSS_SHARPNESS = 13.0  # τ
OTHER_PHRASE = 0.5  # what the kernel is multiplied by between, say, `call` and `call_for`

WEIGHTS = {
    "wordnet": {
        "gloss": 13.6,
        "examples": 2.7,
        "context words": 0.43,
        "votes": 0.05,
        "capital": -1.9,
        "synonyms": 0.14,
        "frequency": 0.19,
    },
    NONE: {
        "gloss": 14.3,
        "examples": 3.4,
        "context words": 0.35,
        "votes": 0.05,
        "capital": -1.9,
        "synonyms": 0.11,
        "links": 0.13,
    },
}
OWN_LABEL_WEIGHTS = {"gloss": 13.0, "examples": 6.0}  # WordNet says too little of such labels


@dataclass(frozen=True, kw_only=True)
class Encoder(Neural, Learner):
    """A frozen encoder's match of the context with tagged examples and with glosses."""

    locality: float = parameter(1.0, "β: how much more the nearest examples count", most=50)
    ridge: float = parameter(0.3, "λ: how little one example is trusted", least=0.001, most=1000)

    @property
    def example_reach(self) -> int:
        return 0

    @property
    def term_weights(self) -> Mapping[str, float]:
        """For a word of the inventory that has examples."""
        return changed(WEIGHTS[self.prior], self.weights)

    def stages(self) -> Sequence[Stage]:
        # Training takes only some examples of the commonest words, and encodes those itself.
        encode_examples = Stage(
            "encode examples",
            self._encode_examples,
            Unit.SENTENCE,
            optional=True,
            dataset_parameter="train",
            most_per_word=MOST_EXAMPLES,
        )
        choose_format, *later = super().stages()
        return [choose_format, *([] if self.folds else [encode_examples]), *later]

    def _encode_senses(self, instances: Sequence[Instance], workspace: Workspace) -> None:
        if not workspace.has_own_labels(TRAIN):
            super()._encode_senses(instances, workspace)

    def _encode_examples(self, instances: Sequence[Instance], workspace: Workspace) -> None:
        spans = [in_sentence(instance.sentence, instance.position) for instance in instances]
        workspace.encoder(self.model, self.dtype).prepare(spans)

    def fit(self, training: Training, resources: Resources) -> Arrays:
        labels, examples = training.candidates, training.examples["train"]
        examples = examples[:: len(examples) // (MOST_EXAMPLES + 1) + 1]
        model = {"labels": np.array(labels, str)}
        inventory = resources.lexicon.inventory
        is_users = training.is_sample or inventory.is_dictionary
        model["is_wordnets"] = np.array(not is_users and labels == inventory.keys(training.word))
        if len(labels) < 2:
            return model
        model["senses"] = senses = self._sense_vectors(training.word, labels, resources)
        if not examples:
            return model
        instances = [example.instance for example in examples]
        spans = [in_sentence(one.sentence, one.position) for one in instances]
        model["examples"] = self.encode(spans, resources).astype(np.float16)
        model["phrases"] = np.array([one.phrase.lemma for one in instances])
        vectors = model["examples"].astype(float)
        right = np.array([np.isin(labels, own) / len(own) for _, own in examples])
        errors = right - scipy.special.softmax(GLOSS_SHARPNESS * vectors @ senses.T, axis=1)
        kernel = self._kernel(vectors @ vectors.T, model["phrases"][:, None] == model["phrases"])
        ridged = kernel + self.ridge * np.eye(len(kernel))
        return model | {"corrections": np.linalg.solve(ridged, errors)}

    def predict(
        self, model: Arrays, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        if len(labels := model["labels"].tolist()) < 2:
            return [Evidence(dict.fromkeys(labels, 1.0))] * len(instances)
        return [as_evidence(labels, parts) for parts in self._parts(model, instances, resources)]

    def reasons(self, model: Arrays, instance: Instance, resources: Resources) -> list[Reason]:
        if len(labels := model["labels"].tolist()) < 2:
            return []
        return as_reasons(labels, self._parts(model, [instance], resources)[0])

    def terms(
        self, model: Arrays, instances: Sequence[Instance], resources: Resources
    ) -> list[Terms]:
        word, targets = instances[0].word, self.targets(instances, resources)
        all_terms = [{"gloss": model["senses"] @ target} for target in targets]
        if "examples" in model:
            examples = model["examples"].astype(float)
            for terms, target, instance in zip(all_terms, targets, instances, strict=True):
                kernel = self._kernel(examples @ target, model["phrases"] == instance.phrase.lemma)
                terms["examples"] = kernel @ model["corrections"]
        if not model["is_wordnets"]:
            return all_terms
        lexical = self.lexical_terms(word, instances, resources)
        return [terms | more for terms, more in zip(all_terms, lexical, strict=True)]

    def _parts(
        self, model: Arrays, instances: Sequence[Instance], resources: Resources
    ) -> list[Terms]:
        all_terms = self.terms(model, instances, resources)
        weights: Mapping[str, float]
        if model["is_wordnets"]:
            weights = self.term_weights if "examples" in model else base.WEIGHTS[self.prior]
        else:
            weights = {name: OWN_LABEL_WEIGHTS[name] for name in all_terms[0]}
        return [weighted(terms, weights) for terms in all_terms]

    def _kernel(self, cosines: Floats, same_phrase: NDArray[np.bool_]) -> Floats:
        kernel: Floats = np.exp(self.locality * (cosines - 1))
        return kernel * np.where(same_phrase, 1, OTHER_PHRASE)

    def _sense_vectors(self, word: Word, labels: Sequence[str], resources: Resources) -> Floats:
        """A label that the inventory lacks gets the mean of the others, and so no lead or lag."""
        lexicon, encoder = resources.lexicon, resources.encoder(self.model, self.dtype)
        found = ((label, lexicon.inventory.sense_for(word, label)) for label in labels)
        senses = {label: sense for label, sense in found if sense}
        if not senses:
            return np.zeros((len(labels), len(centres(encoder, lexicon.base).whole)))
        vectors = sense_vectors(list(senses.values()), encoder, lexicon)
        known = dict(zip(senses, vectors, strict=True))
        return np.array([known.get(label, vectors.mean(axis=0)) for label in labels])

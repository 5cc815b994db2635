"""What `gloss` and `encoder` share: the target's vector, and a weighted sum of terms."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy  # loads `special` when it is used, which printing a run need not wait for

from wsdbatch.common.arrays import unit
from wsdbatch.encoders import extra
from wsdbatch.encoders.extra import MULTILINGUAL_ENCODER
from wsdbatch.encoders.senses import Floats, sense_vectors, use_vectors
from wsdbatch.encoders.spans import VERSION as ENCODING_VERSION
from wsdbatch.encoders.spans import Span, in_sentence
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.language_codes import ENGLISH
from wsdbatch.inventories.words import UNKNOWN_POS, Word
from wsdbatch.methods.base import Evidence, Method, Reason, Resources
from wsdbatch.methods.evidence import share_of_total
from wsdbatch.methods.lesk import Lesk
from wsdbatch.methods.neural.weights import BUILT_IN
from wsdbatch.methods.parameters import MODEL, NONE, SOURCE, parameter
from wsdbatch.methods.priors import PRIOR_USES, log_shares, sense_terms
from wsdbatch.methods.stages import Stage, Unit
from wsdbatch.methods.vote.method import Vote
from wsdbatch.methods.workspace import Workspace
from wsdbatch.text.instances import Instance

Terms = dict[str, Floats]  # each has a value for each candidate

MOST_OCCURRENCES = 20  # of the target's word in its passage, the nearest being taken
LIKENESS = 3.0  # another occurrence counts exp(LIKENESS × (its cosine with the target − 1))

# Fitted for the default model on SemCor, each genre against the counts of the others.
WEIGHTS = {
    "wordnet": {
        "gloss": 12.3,
        "context words": 0.45,
        "votes": 0.1,
        "capital": -2.2,
        "synonyms": 0.2,
        "frequency": 0.52,
        "sense number": -0.14,
    },
    NONE: {
        "gloss": 13.7,
        "context words": 0.3,
        "votes": 0.39,
        "capital": -2.6,
        "synonyms": 0.2,
        "links": 0.45,
    },
}


@dataclass(frozen=True, kw_only=True)
class Neural(Method, ABC):
    version = 2
    libraries = (*Method.libraries, "torch", "transformers")
    shared_code_version = (
        f"{Method.shared_code_version}.{ENCODING_VERSION}.{Lesk.version}.{Vote.version}"
    )

    answering_parameters = (*Method.answering_parameters, "weights")

    model: str = parameter(
        "google-bert/bert-base-uncased", "the encoder, at Hugging Face or in a folder", names=MODEL
    )
    dtype: str = parameter(
        extra.AUTO, "the format that it computes in", (extra.AUTO, *extra.NUMBER_FORMATS)
    )
    prior: str = parameter("wordnet", "the sense frequencies to use", ("wordnet", NONE))
    source: str = parameter(
        "lin", "the related words that vote, or none", names=SOURCE, optional=True
    )
    sentences: int = parameter(25, "how far on each side to look for the same word", most=100)
    weights: str = parameter(BUILT_IN, "of the terms, as `model fit` gives them")

    @classmethod
    def of(cls, **values: Any) -> Self:
        method = super().of(**values)
        _ = method.term_weights  # so that wrong ones are refused at once
        return method

    @classmethod
    def defaults_for(cls, inventory: Inventory) -> Mapping[str, Any]:
        defaults = {}
        if not {Feature.FREQUENCIES, Feature.SENSE_ORDER} <= inventory.features:
            defaults["prior"] = NONE
        if inventory.language != ENGLISH or inventory.is_dictionary:
            defaults["source"] = NONE
        if inventory.language != ENGLISH:
            defaults["model"] = MULTILINGUAL_ENCODER
        return defaults

    @property
    @abstractmethod
    def term_weights(self) -> Mapping[str, float]: ...

    @classmethod
    def missing(cls) -> str | None:
        return extra.missing()

    @property
    def reach(self) -> int:
        return max(self.sentences, Lesk().reach)

    @property
    def needs(self) -> set[Feature]:
        prior = set() if self.prior == NONE else {Feature.FREQUENCIES, Feature.SENSE_ORDER}
        votes = set() if self.source == NONE else {Feature.VOCABULARY}
        return super().needs | prior | votes | {Feature.GLOSSES}

    @property
    def uses(self) -> Sequence[str]:
        """Even with no prior it uses tagged text, on which its weights were fitted."""
        prior = () if self.prior == NONE else PRIOR_USES
        return sorted({*super().uses, *prior, "tagged text"})

    def confidence(self, scores: Mapping[str, float], label: str) -> float | None:
        return share_of_total(scores, label)

    def stages(self) -> Sequence[Stage]:
        """Encoding ahead takes each sentence once. Whatever it misses is encoded when needed."""
        return [
            Stage("choose a number format", self._choose_format, Unit.WHOLE),
            Stage("encode sentences", self._encode_targets, Unit.SENTENCE, optional=True),
            Stage("encode senses", self._encode_senses, Unit.WORD, optional=True),
            *super().stages(),
        ]

    def _choose_format(self, _: Sequence[Instance], workspace: Workspace) -> None:
        if self.dtype == extra.AUTO:
            workspace.settle("dtype", extra.fastest_format())

    def _encode_targets(self, instances: Sequence[Instance], workspace: Workspace) -> None:
        spans = [span for instance in instances for span in self.spans(instance)]
        workspace.encoder(self.model, self.dtype).prepare(spans)

    def _encode_senses(self, instances: Sequence[Instance], workspace: Workspace) -> None:
        of_words = map(workspace.lexicon.inventory.senses, {one.phrase for one in instances})
        if senses := [sense for of_word in of_words if of_word[1:] for sense in of_word]:
            sense_vectors(senses, workspace.encoder(self.model, self.dtype), workspace.lexicon)

    def spans(self, instance: Instance) -> list[Span]:
        """The target, and then the other occurrences of its word, nearest first."""
        lemma, pos = instance.phrase
        before, after = instance.before[::-1][: self.sentences], instance.after[: self.sentences]
        near = sorted([*enumerate(before), *enumerate(after)], key=lambda pair: pair[0])
        spans = [in_sentence(instance.sentence, instance.position)]
        for sentence in [instance.sentence, *(sentence for _, sentence in near)]:
            for at, token in enumerate(sentence):
                if token.lemma == lemma and token.pos in (pos, UNKNOWN_POS):
                    spans.append(in_sentence(sentence, at))
            if len(spans) > MOST_OCCURRENCES:
                break
        return list(dict.fromkeys(spans))[:MOST_OCCURRENCES]

    def targets(self, instances: Sequence[Instance], resources: Resources) -> list[Floats]:
        """A word tends to keep its sense in a text, so a vector takes in those that are like it.

        Together they never outweigh its own context.
        """
        spans = [self.spans(instance) for instance in instances]
        rows = {span: row for row, span in enumerate({span for own in spans for span in own})}
        vectors = self.encode(list(rows), resources)
        occurrences = (vectors[[rows[span] for span in own]] for own in spans)
        blended = []
        for own in occurrences:
            weights = np.exp(LIKENESS * (own[1:] @ own[0] - 1))
            blended.append(unit(own[0] + weights / max(weights.sum(), 1) @ own[1:]))
        return blended

    def encode(self, spans: Sequence[Span], resources: Resources) -> Floats:
        return use_vectors(spans, resources.encoder(self.model, self.dtype), resources.lexicon)

    def lexical_terms(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Terms]:
        """All that needs no encoder."""
        inventory, keys = resources.lexicon.inventory, resources.lexicon.inventory.keys(word)
        votes = Evidence()
        if self.source != NONE:
            (votes,) = Vote(source=self.source, context="none").score(
                word, instances[:1], resources
            )
        of_word = {"votes": _log_shares(votes, keys), **sense_terms(word, inventory)}
        is_name = of_word["capital"]
        return [
            of_word
            | {"context words": _log_shares(overlaps, keys)}
            | {"capital": is_name * instance.is_lower_case}
            for instance, overlaps in zip(
                instances, Lesk().score(word, instances, resources), strict=True
            )
        ]


def weighted(terms: Terms, weights: Mapping[str, float]) -> Terms:
    """Each as its lead over the mean candidate, which changes no choice and reads better."""
    return {name: weight * (terms[name] - terms[name].mean()) for name, weight in weights.items()}


def as_evidence(labels: Sequence[str], parts: Terms) -> Evidence:
    """The scores are probabilities."""
    chances = scipy.special.softmax(np.sum([*parts.values()], axis=0))
    return Evidence(dict(zip(labels, chances.tolist(), strict=True)))


def as_reasons(labels: Sequence[str], parts: Terms) -> list[Reason]:
    return [
        Reason(label, name, amount)
        for name, amounts in parts.items()
        for label, amount in zip(labels, amounts.tolist(), strict=True)
    ]


def _log_shares(evidence: Evidence, keys: Sequence[str]) -> Floats:
    return log_shares(np.array([evidence.scores.get(key, 0.0) for key in keys]))

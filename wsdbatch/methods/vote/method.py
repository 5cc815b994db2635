"""Related-word voting (Tejada, Calvo, Gelbukh and Villegas).

weight(s) = Σ_t P(w, t) · sim(s, t) / Σ_s' sim(s', t)
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np

from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Evidence, Feature, Reason, Resources
from wsdbatch.methods.context import context_words
from wsdbatch.methods.lesk import SimilarityMethod
from wsdbatch.methods.parameters import SOURCE, parameter
from wsdbatch.methods.vote.related import (
    Candidates,
    Related,
    SpaceCandidates,
    ThesaurusCandidates,
    Weights,
)
from wsdbatch.similarity.measures import GLOSS_MEASURES, best_of_words
from wsdbatch.spaces.space import WordSpace
from wsdbatch.text.instances import Instance

PASSAGE_REACH = 3  # sentences on each side
WINDOW = 40  # content words on each side
CONTEXT_FLOOR = 0.1  # the share of its weight that a word keeps with no support from the context


@dataclass(frozen=True, kw_only=True)
class Vote(SimilarityMethod):
    """Words related to the target vote for the senses that they are most similar to."""

    recipes: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {"measure": "lesk", "context": "sentence", "ranking": "context", "sharpness": 1.0}
    }

    source: str = parameter("lin", "the thesaurus or word space of related words", names=SOURCE)
    k: int = parameter(50, "how many related words vote", least=1)
    context: str = parameter("passage", "the text that picks them", ("passage", "sentence", "none"))
    ranking: str = parameter(
        "both", "by the context alone, or by it and the source's own weights", ("both", "context")
    )
    sharpness: float = parameter(
        4.0, "the power to which weights are raised, given a context", most=20
    )
    own_row: str = parameter(
        "weight", "what relates the target to the context in Lin's matrix", ("weight", "overlap")
    )
    recipe: str = parameter(
        "best", "the defaults: the best found, or the paper's", ("best", "paper")
    )

    @property
    def reach(self) -> int:
        return PASSAGE_REACH if self.context == "passage" else 0

    @property
    def needs(self) -> set[Feature]:
        return super().needs | {Feature.VOCABULARY}

    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        return self.score_sweep([(self, resources)], word, instances)[0]

    @classmethod
    def score_sweep(
        cls,
        runs: Sequence[tuple[Self, Resources]],
        word: Word,
        instances: Sequence[Instance],
    ) -> list[list[Evidence]]:
        """Runs that differ only in k rank once, and read their votes off one running total."""
        variants, resources = [variant for variant, _ in runs], runs[0][1]
        keys = resources.lexicon.inventory.keys(word)
        evidence: dict[Self, list[Evidence]] = {variant: [] for variant in variants}
        families: dict[Self, list[Self]] = {}
        for variant in evidence:
            families.setdefault(replace(variant, k=1, backoff="none"), []).append(variant)
        for family in families.values():
            widest = max(family, key=lambda variant: variant.k)
            lists = widest.related(word, instances, resources)
            for votes in widest.votes(word, lists, resources):
                totals = np.cumsum(votes, axis=0)
                for variant in family:
                    k = min(variant.k, len(totals))
                    found = (
                        Evidence.from_support(keys, totals[k - 1], {"k": k}) if k else Evidence()
                    )
                    evidence[variant].append(found)
        return [evidence[variant] for variant in variants]

    def reasons(self, instance: Instance, resources: Resources) -> list[Reason]:
        word = instance.phrase
        (related,) = self.related(word, [instance], resources)
        (votes,) = self.votes(word, [related], resources)
        return [
            Reason(sense, lemma, amount)
            for lemma, row in zip(related.lemmas, votes.tolist(), strict=True)
            for sense, amount in zip(resources.lexicon.inventory.keys(word), row, strict=True)
        ]

    def related(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Related]:
        """The k words that vote in each instance."""
        source, lexicon = resources.source(self.source), resources.lexicon
        candidates: Candidates
        if isinstance(source, WordSpace):
            candidates = SpaceCandidates(source, word, lexicon)
        else:
            overlaps = resources.word_measure(
                self.measure if self.measure in GLOSS_MEASURES else "lesk"
            )
            candidates = ThesaurusCandidates(source, word, lexicon, overlaps, self.own_row)
        without_context = candidates.strongest(candidates.source_weights, self.k)
        if self.context == "none":
            return [without_context] * len(instances)
        contexts = [context_words(one, lexicon, self.reach, WINDOW) for one in instances]
        return [
            without_context
            if cosines is None
            else candidates.strongest(self._rank(candidates, cosines), self.k)
            for cosines in candidates.in_contexts(contexts)
        ]

    def _rank(self, candidates: Candidates, cosines: Weights) -> Weights:
        if self.ranking == "context" or not candidates.source_weights.any():
            return cosines
        return candidates.source_weights * (cosines / float(cosines.max()) + CONTEXT_FLOOR)

    def votes(
        self, word: Word, lists: Sequence[Related], resources: Resources
    ) -> Iterator[Weights]:
        """For each list, what each of its words (the rows) gives to each sense (the columns)."""
        inventory = resources.lexicon.inventory
        voters = dict.fromkeys(chain.from_iterable(related.lemmas for related in lists))
        row_of = {lemma: row for row, lemma in enumerate(voters)}
        similarity = best_of_words(
            resources.measure(self.measure),
            inventory.synsets_of(word),
            [inventory.synsets_of(Word(lemma, word.pos)) for lemma in voters],
        )
        total = sum(similarity)  # sense by sense, so that no sum depends on the other voters
        shares = np.divide(similarity, total, where=total > 0, out=np.zeros_like(similarity)).T
        power = 1 if self.context == "none" else self.sharpness
        for lemmas, weights in lists:
            yield weights[:, None] ** power * shares[[row_of[lemma] for lemma in lemmas]]

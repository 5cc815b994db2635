"""Related-word voting (Tejada, Calvo, Gelbukh and Villegas)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsdbatch.datasets.model import Instance
from wsdbatch.lexicon.words import Word
from wsdbatch.methods.base import Evidence, Resources, sense_keys
from wsdbatch.methods.lesk import Measuring
from wsdbatch.methods.parameters import SOURCE, parameter
from wsdbatch.similarity.measures import best_of_words


@dataclass(frozen=True, kw_only=True)
class Vote(Measuring):
    """Words related to the target vote for the senses that they are most similar to."""

    source: str = parameter("lin", "the thesaurus that gives related words", names=SOURCE)
    context: str = parameter("none", "what picks the related words", ("none",))
    k: int = parameter(50, "how many related words vote", least=1)

    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        wordnet = resources.lexicon.wordnet
        entry = resources.source(self.source).entry(word)
        listed = zip(entry.neighbours, entry.weights or [], strict=True) if entry else []
        voters = [
            (synsets, weight)
            for lemma, weight in listed
            if lemma != word.lemma and (synsets := wordnet.synsets_of(Word(lemma, word.pos)))
        ][: self.k]
        measure = resources.measure(self.measure)
        similarity = best_of_words(measure, wordnet.synsets_of(word), [s for s, _ in voters])
        total = similarity.sum(axis=0)
        shares = np.divide(similarity, total, where=total > 0, out=np.zeros_like(similarity))
        votes = (shares * [weight for _, weight in voters]).sum(axis=1)
        evidence = Evidence.from_support(sense_keys(word, resources), votes, {"k": len(voters)})
        return [evidence] * len(instances)

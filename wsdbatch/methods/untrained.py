"""A method that needs no training, and scores one word at a time."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from wsdbatch.inventories.words import Word
from wsdbatch.methods.evidence import Answer, Evidence, Reason, require_one_each
from wsdbatch.methods.method import Method
from wsdbatch.methods.workspace import Resources
from wsdbatch.text.instances import Instance


@dataclass(frozen=True, kw_only=True)
class Untrained(Method):
    @abstractmethod
    def score(
        self, word: Word, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        """Weigh the senses of a polysemous word in each of its instances, each by itself."""

    @classmethod
    def score_sweep(
        cls,
        runs: Sequence[tuple[Self, Resources]],
        word: Word,
        instances: Sequence[Instance],
    ) -> list[list[Evidence]]:
        """Score for several runs of a sweep. Override it to share work among them."""
        return [variant.score(word, instances, resources) for variant, resources in runs]

    def reasons(self, instance: Instance, resources: Resources) -> list[Reason]:
        """What the scores are made of."""
        return []

    def offline(self) -> Self:
        return self

    def answer(self, instances: Sequence[Instance], workspace: Resources) -> list[Answer]:
        return self._answer_by_word([(self, workspace)], instances)[0]

    @classmethod
    def answer_sweep(
        cls, runs: Sequence[tuple[Self, Resources]], instances: Sequence[Instance]
    ) -> list[list[Answer]]:
        if cls.answer is not Untrained.answer:  # a subclass has more to do than to score words
            return [method.answer(instances, resources) for method, resources in runs]
        return cls._answer_by_word(runs, instances)

    @classmethod
    def _answer_by_word(
        cls, runs: Sequence[tuple[Self, Resources]], instances: Sequence[Instance]
    ) -> list[list[Answer]]:
        variants, resources = [method for method, _ in runs], runs[0][1]
        rows_of_word = defaultdict(list)
        for row, instance in enumerate(instances):
            rows_of_word[instance.phrase].append(row)

        answers: list[dict[int, Answer]] = [{} for _ in variants]
        for word, rows in rows_of_word.items():
            senses = resources.lexicon.inventory.keys(word)
            if len(senses) > 1:
                evidence = cls.score_sweep(runs, word, [instances[row] for row in rows])
            else:  # there is nothing to choose between
                evidence = [[Evidence()] * len(rows)] * len(variants)
            for variant, its_evidence, its_answers in zip(variants, evidence, answers, strict=True):
                require_one_each(its_evidence, rows, "score")
                for row, weighed in zip(rows, its_evidence, strict=True):
                    its_answers[row] = variant.decide(weighed, senses)
            resources.progress()
        return [[by_row[row] for row in range(len(instances))] for by_row in answers]

    def explain(self, instance: Instance, workspace: Resources) -> list[Reason]:
        is_polysemous = len(workspace.lexicon.inventory.senses(instance.phrase)) > 1
        return self.reasons(instance, workspace) if is_polysemous else []

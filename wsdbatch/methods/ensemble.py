"""The method `ensemble`, which combines the answers of other runs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wsdbatch.common.choices import softmax_loss
from wsdbatch.errors import UsageError, WsdError
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Answer, Evidence, Method, Reason, Stage, Unit, Workspace
from wsdbatch.methods.baselines import NO_MEASURES
from wsdbatch.methods.evidence import share_of_total
from wsdbatch.methods.parameters import DATASET, NONE, RUNS, parameter, run_ids
from wsdbatch.text.instances import Instance

Floats = NDArray[np.float64]
EQUAL = "equal"
MOST_RUNS = 100
LEAST_SHARE = 0.01  # so that a share of zero has a logarithm, and no run has a veto
SHARPNESS = 2.0  # of the softmax over standardised scores; chosen on SemEval-2007
DECIMALS = 12  # of a sum, so that rounding errors break no tie
PULL_TO_EQUAL = 1.0  # the precision of a normal prior that holds each weight near their mean
PULL_TO_ZERO = 0.01  # and of one that keeps them finite where a run is never wrong


class _Ballot(NamedTuple):
    """What the runs say about one instance."""

    labels: list[str]
    support: Floats  # labels by runs
    words: list[Word]  # the readings that they chose, if they had a choice


@dataclass(frozen=True, kw_only=True)
class Ensemble(Method):
    """The weighted choice of other runs, imported ones included."""

    shared_code_version = NO_MEASURES

    runs: str = parameter(NONE, "those to combine", names=RUNS, optional=True)
    rule: str = parameter(
        "vote",
        "what is added up: answers, shares of the scores, or their logarithms",
        ("vote", "scores", "product"),
    )
    weights: str = parameter(EQUAL, "one for each run, such as 2+1+1")
    dev: str = parameter(
        NONE, "the data set to fit the weights on", names=DATASET, optional=True, held_out=True
    )
    dev_runs: str = parameter(
        NONE,
        "their counterparts on that set; by default, the same systems' runs",
        names=RUNS,
        optional=True,
        counterparts=("runs", "dev"),
    )

    @classmethod
    def of(cls, **values: Any) -> Self:
        method = super().of(**values)
        if method.runs == NONE:
            raise UsageError("name the runs to combine, as in runs=1+2+3 or runs=NAME+NAME")
        if method.dev == NONE and method.dev_runs != NONE:
            raise UsageError("with dev_runs=, name their data set in dev=")
        if method.dev != NONE and method.weights != EQUAL:
            raise UsageError("give either weights=, or dev= to fit them on")
        return method

    @property
    def uses(self) -> Sequence[str]:
        return [*super().uses, *([] if self.dev == NONE else ["tagged text"])]

    def check_runs(self) -> None:
        self._weights()

    def stages(self) -> Sequence[Stage]:
        return [] if self.dev == NONE else [Stage("fit weights", self._fit, Unit.WHOLE)]

    def answer(self, instances: Sequence[Instance], workspace: Workspace) -> list[Answer]:
        weights, senses_of = self._weights(), workspace.lexicon.inventory.keys
        ballots = self._ballots(self.runs, instances, workspace)
        answers = []
        for instance, ballot in zip(instances, ballots, strict=True):
            # In running text, the runs may have read the word in different ways.
            readings = dict.fromkeys([instance.phrase, *ballot.words])
            word_of = {key: word for word in reversed(readings) for key in senses_of(word)}
            senses = [key for word in readings for key in senses_of(word)]
            answer = self.decide(self._evidence(ballot, weights), senses)
            word = word_of.get(answer.label or "") if ballot.words else None
            answers.append(answer._replace(word=word))
        return answers

    def explain(self, instance: Instance, workspace: Workspace) -> list[Reason]:
        ((labels, support, _),) = self._ballots(self.runs, [instance], workspace)
        return [
            Reason(label, f"run {run_id}", amount)
            for label, amounts in zip(labels, (support * self._weights()).tolist(), strict=True)
            for run_id, amount in zip(run_ids(self.runs), amounts, strict=True)
        ]

    def confidence(self, scores: Mapping[str, float], label: str) -> float | None:
        return share_of_total(scores, label)

    def _weights(self) -> Floats:
        if (count := len(run_ids(self.runs))) > MOST_RUNS:
            raise UsageError(f"an ensemble has at most {MOST_RUNS} runs, and this has {count:,}")
        if self.weights == EQUAL:
            return np.ones(count)
        try:
            weights = np.array(self.weights.split("+"), float)
        except ValueError:
            weights = np.array([])
        if not (len(weights) == count and weights.min() >= 0 and 0 < weights.sum() < 1e9):
            wanted = f"{count} numbers joined by +, none negative and not all zero"
            raise UsageError(f"weights must be {wanted}, not {self.weights!r}")
        return weights

    def _evidence(self, ballot: _Ballot, weights: Floats) -> Evidence:
        totals = (ballot.support @ weights).round(DECIMALS)
        if self.rule == "product" and totals.any():
            totals = np.exp(totals - totals.max())
            totals /= totals.sum()
        return Evidence.from_support(ballot.labels, totals)

    def _ballots(
        self, runs: str, instances: Sequence[Instance], workspace: Workspace
    ) -> list[_Ballot]:
        of_runs = []
        for run_id in run_ids(runs):
            of_runs.append(workspace.answers_of(run_id, instances))
            workspace.progress()
        ballots = []
        for answers in zip(*of_runs, strict=True):
            opinions, words = list(map(self._support, answers)), [a.word for a in answers if a.word]
            labels = sorted({label for opinion in opinions for label in opinion})
            support = [[opinion.get(label, 0.0) for opinion in opinions] for label in labels]
            ballots.append(
                _Ballot(labels, np.array(support).reshape(len(labels), len(opinions)), words)
            )
        return ballots

    def _support(self, answer: Answer) -> dict[str, float]:
        if answer.label is None:
            return {}
        if self.rule == "vote":
            return {answer.label: 1.0}
        shares = shares_of(answer) or {answer.label: 1.0}
        if self.rule == "scores":
            return shares
        return {label: math.log1p(share / LEAST_SHARE) for label, share in shares.items()}

    def _fit(self, _: Sequence[Instance], workspace: Workspace) -> None:
        examples = workspace.examples("dev")
        ballots = self._ballots(self.dev_runs, [instance for instance, _ in examples], workspace)
        choices = [
            (support, is_right)
            for (labels, support, _), (_, gold) in zip(ballots, examples, strict=True)
            if 0 < sum(is_right := [label in gold for label in labels]) < len(labels)
        ]
        if not choices:
            raise WsdError(f"{self.dev} poses these runs no choice that weights could be fitted on")
        weights = fit_weights(choices)
        if not weights.round(4).any():
            raise WsdError(f"none of the runs does better than chance on {self.dev}")
        workspace.settle("weights", "+".join(str(round(one, 4)) for one in weights.tolist()))


def shares_of(answer: Answer) -> dict[str, float]:
    """Its scores as parts of 1. Empty if it has none that can be compared."""
    finite = {label: score for label, score in answer.scores.items() if math.isfinite(score)}
    if not finite or math.inf in answer.scores.values():
        return {}
    scores = np.array(list(finite.values()))
    are_amounts = answer.confidence is not None or math.isclose(scores.sum(), 1, abs_tol=1e-5)
    if not (are_amounts and scores.min() >= 0 and scores.any()):
        # Such as cosines, whose shares would be nearly even however clear the winner is.
        scores = np.exp(SHARPNESS * (scores - scores.max()) / (scores.std() or 1))
    return dict(zip(finite, (scores / scores.sum()).tolist(), strict=True))


def fit_weights(choices: Sequence[tuple[Floats, Sequence[bool]]]) -> Floats:
    """Those, none negative, under which a softmax of the sums makes the right senses likeliest.

    Each choice has the runs' support for its candidates, and which of those are right.
    """
    from scipy.optimize import minimize  # slow to import

    support = np.concatenate([of_choice for of_choice, _ in choices])
    of_choices = softmax_loss(support, [right for _, right in choices])

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, gradient = of_choices(weights)
        pull = PULL_TO_EQUAL * (weights - weights.mean()) + PULL_TO_ZERO * weights
        return value + pull @ weights / 2, gradient + pull

    start = np.ones(support.shape[1])
    return np.asarray(minimize(loss, start, jac=True, bounds=[(0, None)] * len(start)).x)

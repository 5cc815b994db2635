"""The method `llm`, which asks a chat model to choose among the glosses."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from wsdbatch.common.checksums import sign
from wsdbatch.errors import TryLater, UsageError
from wsdbatch.inventories.base import Feature
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Answer, Evidence, Reason, Supervised, Workspace
from wsdbatch.methods.baselines import NO_MEASURES
from wsdbatch.methods.llm import prompts, replies
from wsdbatch.methods.llm.outcomes import Refusal, Reply
from wsdbatch.methods.llm.prompts import Candidate
from wsdbatch.methods.parameters import DATASET, NONE, RUNS, parameter, run_ids
from wsdbatch.methods.training import TRAIN, TrainingData
from wsdbatch.methods.workspace import Artifact
from wsdbatch.text.instances import Instance

if TYPE_CHECKING:
    from wsdbatch.methods.llm.calling import Caller

BUILT_IN = "built-in"
LEAST_PERCENT = 10  # of a reading in running text, for its senses to be listed
LONGEST_KEPT = 2000  # characters of a reply, with its answer
LABELS_OF_SENSEVAL = {"P": "part of a proper name", "U": "none of these senses"}
REFUSED, CUT_OFF = "the endpoint refused the prompt", "the reply was cut off; raise max_tokens"
NO_CANDIDATE = "the reply names no candidate"


class _Question(NamedTuple):
    labels: Sequence[str]  # by sense number
    candidates: Sequence[Candidate]  # as they are listed
    prompt: str
    key: str  # of the reply


@dataclass(frozen=True, kw_only=True)
class Llm(Supervised):
    """The gloss that a chat model chooses, at the workers' OpenAI-compatible endpoint."""

    shared_code_version = NO_MEASURES
    libraries = ()
    makes_calls = True

    model: str = parameter(NONE, "its name at the endpoint")
    prompt: str = parameter(BUILT_IN, "the template", from_file=True)
    shuffle: bool = parameter(False, "list the senses in a random order")
    sentences: int = parameter(1, "more sentences of context on each side", most=50)
    train: str = parameter(NONE, "the data set to take examples from", names=DATASET, optional=True)
    examples: int | str = parameter(2, "the most examples of each sense", least=1, counts=True)
    only: str = parameter(NONE, "the run whose sure answers are kept", names=RUNS, optional=True)
    below: float = parameter(0.7, "the confidence under which that run is not sure", most=1)
    temperature: float = parameter(0.0, "of the model", most=2)
    max_tokens: int = parameter(0, "the longest reply; 0 leaves it to the endpoint")
    seed: int = parameter(0, "shuffles and draws examples; another seed asks again")

    @classmethod
    def of(cls, **values: Any) -> Self:
        method = super().of(**values)
        if method.model == NONE:
            raise UsageError("name the model that the endpoint is to use, with model=")
        prompts.check_template(method._template)
        return method

    @property
    def reach(self) -> int:
        return self.sentences

    @property
    def needs(self) -> set[Feature]:
        return super().needs | ({Feature.GLOSSES} if self.train == NONE else set())

    @property
    def uses(self) -> Sequence[str]:
        uses = [use for use in super().uses if use != "tagged text" or self.train != NONE]
        return sorted({*uses, *([] if self.shuffle else ["sense order"])})

    def check_runs(self) -> None:
        if len(run_ids(self.only)) > 1:
            raise UsageError("only= takes one run")

    def calls_needed(self, instances: Sequence[Instance], workspace: Workspace) -> dict[str, bool]:
        with suppress(TryLater):  # until that run is done, any of them may be asked about
            kept = self._kept(instances, workspace)
            instances = [one for one, answer in zip(instances, kept, strict=True) if not answer]
        keys = {one.key for one in self._questions(instances, workspace) if one.key}
        return dict.fromkeys(keys, False) | dict.fromkeys(self._stored(workspace).keys(keys), True)

    def answer(self, instances: Sequence[Instance], workspace: Workspace) -> list[Answer]:
        kept = self._kept(instances, workspace)
        unsure = [one for one, answer in zip(instances, kept, strict=True) if not answer]
        questions = list(self._questions(unsure, workspace))
        wanted = {one.key: one.prompt for one in questions if one.key}
        said = self._caller(workspace).outcomes(wanted) if wanted else {}
        asked = (self._read(one, said.get(one.key)) for one in questions)
        return [answer or next(asked) for answer in kept]

    def explain(self, instance: Instance, workspace: Workspace) -> list[Reason]:
        if kept := self._kept([instance], workspace)[0]:
            return [Reason(kept.label or "", f"run {self.only}", kept.confidence or 0)]
        (question,) = self._questions([instance], workspace)
        stored = self._stored(workspace).load([question.key]).get(question.key)
        reply = str(stored["text"]) if stored else ""
        return [
            Reason(one.label, f"listed as {number}; the reply was {reply[-200:]!r}", 1)
            for number, one in enumerate(question.candidates, 1)
            if stored and replies.chosen(reply, question.candidates) in (one, None)
        ]

    @property
    def _template(self) -> str:
        return prompts.BUILT_IN if self.prompt == BUILT_IN else self.prompt.rstrip()

    @property
    def _options(self) -> dict[str, Any]:
        limit = {"max_tokens": self.max_tokens} if self.max_tokens else {}
        return {"model": self.model, "temperature": self.temperature, **limit}

    def _stored(self, workspace: Workspace) -> Artifact:
        return workspace.artifact("replies", made_from=["model"])

    def _caller(self, workspace: Workspace) -> "Caller":
        from wsdbatch.methods.llm.calling import Caller  # its client is slow to import

        return workspace.for_chunk(
            lambda: Caller(workspace, self._stored(workspace), self._options)
        )

    def _kept(self, instances: Sequence[Instance], workspace: Workspace) -> list[Answer | None]:
        if self.only == NONE:
            return [None] * len(instances)
        (run_id,) = run_ids(self.only)
        return [
            one._replace(details={"kept_from": run_id}, labels_seen=None)
            if one.label and (one.confidence or 0) >= self.below
            else None
            for one in workspace.answers_of(run_id, instances)
        ]

    def _questions(
        self, instances: Sequence[Instance], workspace: Workspace
    ) -> Iterator[_Question]:
        readings = [
            [one.phrase, *(r.word for r in one.readings[1:] if r.percent >= LEAST_PERCENT)]
            for one in instances
        ]
        if self.train != NONE and workspace.is_lexical_sample(TRAIN):
            readings = [[one.word] for one in instances]
        of_word = self._candidates({word for words in readings for word in words}, workspace)
        for instance, words in zip(instances, readings, strict=True):
            candidates = [candidate for word in words for candidate in of_word[word]]
            labels = [candidate.label for candidate in candidates]
            if len(candidates) < 2:
                yield _Question(labels, candidates, "", "")
                continue
            if self.shuffle:  # by the text, so that a copy of an instance gets the same prompt
                text = [self.seed, instance.position, *(token.text for token in instance.sentence)]
                random.Random(str(text)).shuffle(candidates)
            prompt = prompts.fill(self._template, instance, candidates)
            yield _Question(labels, candidates, prompt, sign([self._options, self.seed, prompt]))

    def _candidates(self, words: set[Word], workspace: Workspace) -> dict[Word, list[Candidate]]:
        inventory = workspace.lexicon.inventory
        data = TrainingData(workspace, [TRAIN] if self.train != NONE else [], words, 0)
        has_own_labels, found = self.train != NONE and workspace.has_own_labels(TRAIN), {}
        for word in words:
            training, examples = data.about(word, 0, 0, self.sampled), defaultdict(list)
            for instance, labels in training.examples[TRAIN]:
                examples[labels[0]].append(instance)
            senses = [] if has_own_labels else inventory.keys(word)  # a gloss needs no example
            found[word] = [
                Candidate(
                    label,
                    word,
                    inventory.gloss_of(label, word) or LABELS_OF_SENSEVAL.get(label, label),
                    examples[label],
                )
                for label in dict.fromkeys([*senses, *training.candidates])
            ]
        return found

    def _read(self, question: _Question, reply: Reply | Refusal | None) -> Answer:
        labels = question.labels
        if reply is None:
            return self.decide(Evidence(), labels)
        if isinstance(reply, Refusal):
            return self._unanswered(labels, REFUSED, {"refusal": reply.message})
        details = {"reply": reply.text[-LONGEST_KEPT:]}
        if not (one := replies.chosen(reply.text, question.candidates, reply.is_cut)):
            return self._unanswered(labels, CUT_OFF if reply.is_cut else NO_CANDIDATE, details)
        scores = {label: float(label == one.label) for label in labels}
        has_readings = len({candidate.word for candidate in question.candidates}) > 1
        answer = self.decide(Evidence(scores, details), labels)
        return answer._replace(word=one.word if has_readings else None)

    def _unanswered(self, labels: Sequence[str], reason: str, details: dict[str, str]) -> Answer:
        answer = self.decide(Evidence({}, details), labels)  # which may back off
        return answer if answer.label else answer._replace(reason=reason)

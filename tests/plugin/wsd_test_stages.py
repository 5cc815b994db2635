"""Methods that use each part of the protocol. What they see is put in their answers' details."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from wsd_test_methods import misbehave

from wsdbatch.methods.base import Answer, Evidence, Method, Stage, TryLater, Unit, Untrained
from wsdbatch.methods.parameters import RUNS, parameter


def first_senses(method, instances, workspace, details):
    answers = []
    for instance in instances:
        keys = workspace.lexicon.inventory.keys(instance.phrase)
        answers.append(method.decide(Evidence(dict.fromkeys(keys[:1], 1.0), details), keys))
    return answers


@dataclass(frozen=True, kw_only=True)
class Counting(Method):
    """Counts to ten in one long stage, and stops at the step that a file names."""

    folder: str = parameter("", "where `stop` is, and where the steps are noted")

    def stages(self):
        return [Stage("count", self.count, Unit.WHOLE)]

    def count(self, instances, workspace):
        counter = workspace.artifact("counter", across_datasets=True)
        saved = counter.load(["steps"])
        for step in range(int(saved["steps"]["done"]) if saved else 0, 10):
            workspace.progress(step / 10)
            while Path(self.folder, "stop").read_text() == str(step):
                time.sleep(0.05)
            with Path(self.folder, "steps").open("a") as log:
                print(step, file=log)
            counter.save({"steps": {"done": np.array(step + 1)}})

    def answer(self, instances, workspace):
        saved = workspace.artifact("counter", across_datasets=True).load(["steps"])
        return first_senses(self, instances, workspace, {"steps": int(saved["steps"]["done"])})


@dataclass(frozen=True, kw_only=True)
class Reader(Method):
    """Reads a document at a time, after a stage that only saves time and always fails."""

    unit = Unit.DOCUMENT

    def stages(self):
        return [Stage("warm up", lambda *_: 1 / 0, Unit.SENTENCE, optional=True)]

    def answer(self, instances, workspace):
        return first_senses(self, instances, workspace, {"read": [one.id for one in instances]})


@dataclass(frozen=True, kw_only=True)
class Patient(Method):
    """Asks for ten pauses, which are more than a chunk has attempts."""

    log: str = parameter("", "where they are noted")

    def answer(self, instances, workspace):
        with Path(self.log).open("a") as log:
            if log.tell() < 10:
                log.write("x")
                raise TryLater("the server is busy", seconds=0)
        return first_senses(self, instances, workspace, None)


@dataclass(frozen=True, kw_only=True)
class Echo(Method):
    """Answers as another run does."""

    runs: str = parameter("1", "that run", names=RUNS)

    def answer(self, instances, workspace):
        return workspace.answers_of(self.input_runs[0], instances)


@dataclass(frozen=True, kw_only=True)
class Farsighted(Untrained):
    """Reads all the sentences that it is given."""

    sentences: int = parameter(0, "how many it asks for")

    @property
    def reach(self):
        return self.sentences

    def score(self, word, instances, resources):
        key = resources.lexicon.inventory.keys(word)[0]
        return [Evidence({key: 1}, {"given": len(one.before + one.after)}) for one in instances]


@dataclass(frozen=True, kw_only=True)
class Ranked(Untrained):
    """A stage saves each word's sense of some rank, and `score` takes whatever it finds."""

    rank: int = parameter(0, "of the sense, from 0")
    plan: str = parameter("", "a file that says how the stage misbehaves for `dog`")

    def stages(self):
        return [Stage("choose", self.choose, Unit.WORD)]

    def choose(self, instances, workspace):
        for lemma in dict.fromkeys(instance.word.lemma for instance in instances):
            misbehave(Path(self.plan).read_text() if lemma == "dog" else None)
            workspace.artifact("ranks").save({lemma: {"rank": np.array(self.rank)}})

    def score(self, word, instances, resources):
        saved = resources.artifact("ranks").load([word.lemma]).get(word.lemma, {"rank": -1})
        return [Evidence({resources.lexicon.inventory.keys(word)[saved["rank"]]: 1})] * len(
            instances
        )


@dataclass(frozen=True, kw_only=True)
class Namer(Method):
    """Answers with names such as `dog.n.01`, and without `decide`."""

    def answer(self, instances, workspace):
        return [Answer(f"{one.word.lemma}.{one.word.pos}.01") for one in instances]

"""Methods that misbehave on demand. Tests put this folder on the workers' path."""

import math
import os
import re
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import billiard
from kombu.transport.redis import Channel

from wsdbatch.methods.base import Evidence
from wsdbatch.methods.baselines import FirstSense, MostFrequent
from wsdbatch.methods.parameters import parameter
from wsdbatch.tasks import resources as stored_resources


def misbehave(how):
    if how == "raise":
        raise ValueError("poisoned")
    if how == "hang":
        time.sleep(600)
    if how == "spin":  # outside Python, and holding its lock
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        re.match("(a+)+$", "a" * 99 + "b")
    while how == "swallow":
        with suppress(BaseException):
            time.sleep(600)
    if how == "exit":
        sys.exit("a file is missing")
    if how == "die":
        os.kill(os.getpid(), signal.SIGKILL)


@dataclass(frozen=True, kw_only=True)
class Poisoned(FirstSense):
    """First sense, but for the instances that a file lists with their way of misbehaving."""

    plan: str = parameter("", "the file")

    def score(self, word, instances, resources):
        plan = dict(map(str.split, Path(self.plan).read_text().splitlines()))
        for instance in instances:
            if how := plan.get(instance.id):
                with Path(f"{self.plan}.log").open("a") as log:
                    print(instance.id, time.time(), file=log)
                misbehave(how)
        return super().score(word, instances, resources)


@dataclass(frozen=True, kw_only=True)
class Untrainable(MostFrequent):
    """The most frequent sense, but it cannot learn `dog`."""

    def fit(self, training, resources):
        misbehave("raise" if training.word.lemma == "dog" else None)
        return super().fit(training, resources)


@dataclass(frozen=True, kw_only=True)
class Unbuildable(MostFrequent):
    """It can be made where it is submitted, but not in a private worker, which runs in `/`."""

    def __post_init__(self):
        misbehave("raise" if Path.cwd() == Path("/") else None)


@dataclass(frozen=True, kw_only=True)
class Faulty(FirstSense):
    """First sense, with a mistake of the kind that a first draft has."""

    fault: str = parameter(
        "none", "which", ("none", "typo", "synsets", "nan", "details", "die", "exit")
    )

    def score(self, word, instances, resources):
        senses = resources.lexicon.wordnet.senses(word)
        misbehave(self.fault)
        if self.fault == "typo":
            return [Evidence({senses[0].kye: 1.0})] * len(instances)
        wrong = {
            "synsets": Evidence({str(senses[0].synset): 1.0}),
            "nan": Evidence({senses[0].key: math.nan}),
            "details": Evidence({senses[0].key: 1.0}, {"unstorable": {1, 2}}),
        }
        if self.fault in wrong:
            return [wrong[self.fault]] * len(instances)
        return super().score(word, instances, resources)


@dataclass(frozen=True, kw_only=True)
class Misnamed(FirstSense):
    """It gives the name by which a library is imported, not the one by which it is installed."""

    libraries = ("yaml",)


if os.getenv("WSD_TEST_SPAWN"):
    billiard.set_start_method("spawn", force=True)

if log := os.getenv("WSD_TEST_LOADS"):
    load_space = stored_resources.load_space

    def load_and_note(connection, space_id):
        with Path(log).open("a") as stream:
            print(space_id, file=stream)
        return load_space(connection, space_id)

    stored_resources.load_space = load_and_note

if os.getenv("WSD_TEST_DEAF"):
    # The first connection to the broker never reads, as can happen when the broker is killed.
    channels, read = [], Channel._brpop_start

    def read_unless_first(channel, *arguments):
        channels.append(channel)
        if channel is not channels[0]:
            read(channel, *arguments)

    Channel._brpop_start = read_unless_first

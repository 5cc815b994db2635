"""A method that misbehaves on demand. Tests put this folder on the workers' path."""

import os
import re
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from kombu.transport.redis import Channel

from wsdbatch.methods.baselines import FirstSense, MostFrequent
from wsdbatch.methods.parameters import parameter


def misbehave(how):
    if how == "raise":
        raise ValueError("poisoned")
    if how == "hang":
        time.sleep(600)
    if how == "spin":  # outside Python, and holding its lock
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        re.match("(a+)+$", "a" * 99 + "b")
    if how == "die":
        os.kill(os.getpid(), signal.SIGKILL)


@dataclass(frozen=True, kw_only=True)
class Poisoned(FirstSense):
    """First sense, but for the instances that a file lists with their way of misbehaving."""

    plan: str = parameter("", "the file")

    def score(self, word, instances, resources):
        plan = dict(map(str.split, Path(self.plan).read_text().splitlines()))
        for instance in instances:
            misbehave(plan.get(instance.id))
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


if os.getenv("WSD_TEST_DEAF"):
    # The first connection to the broker never reads, as can happen when the broker is killed.
    channels, read = [], Channel._brpop_start

    def read_unless_first(channel, *arguments):
        channels.append(channel)
        if channel is not channels[0]:
            read(channel, *arguments)

    Channel._brpop_start = read_unless_first

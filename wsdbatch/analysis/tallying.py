"""The counts that any run earns on any part of a data set, from its stored answers."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from wsdbatch.analysis.selection import Selection
from wsdbatch.analysis.splits import Instances
from wsdbatch.errors import UsageError
from wsdbatch.scoring.significance import Integers
from wsdbatch.scoring.tallies import Tallies
from wsdbatch.store import outcomes


class Part(NamedTuple):
    """Some instances of one data set."""

    instances: Instances
    numbers: Integers

    @property
    def keys(self) -> Integers:
        return self.instances.facts.key[self.numbers]


class Tallier:
    """Reads each data set, and each run's answers, once."""

    def __init__(self, connection: Connection, runs: Sequence[Any], selection: Selection) -> None:
        self._connection, self.selection = connection, selection
        self.datasets = {
            id_: Instances(connection, id_, [r for r in runs if r.dataset_id == id_], selection)
            for id_ in dict.fromkeys(run.dataset_id for run in runs)
        }
        self._of_run = cache(self._read)
        self._number_of_key = cache(self._index)

    def selected(self, run: Any) -> Part:
        instances = self.datasets[run.dataset_id]
        return Part(instances, instances.selected(run.pos))

    def located(self, run: Any, part: Part) -> Integers | None:
        """The part's numbers in the run's own data set, if the run has answered all of it."""
        own, numbers = self.datasets[run.dataset_id], part.numbers
        if own.dataset.checksum != part.instances.dataset.checksum:
            number_of = self._number_of_key(run.dataset_id)
            numbers = np.array([number_of.get(key, -1) for key in part.keys.tolist()])
        is_covered = numbers.min() >= 0 and set(own.facts.pos[numbers]) <= set(run.pos)
        return numbers if is_covered else None

    def tallies(self, run: Any, numbers: Integers, grain: str | None = None) -> Tallies:
        """Their places are those in `numbers`."""
        whole, starts = self._of_run(run.id, run.dataset_id, grain or self.selection.grain)
        sizes = starts[numbers + 1] - starts[numbers]
        places = np.arange(len(numbers)).repeat(sizes)
        rows = np.arange(len(places)) + (starts[numbers] - sizes.cumsum() + sizes)[places]
        return Tallies(places, whole.classes[rows], whole.counts[rows])

    def _index(self, dataset_id: int) -> dict[int, int]:
        return {key: n for n, key in enumerate(self.datasets[dataset_id].facts.key.tolist())}

    def _read(self, run_id: int, dataset_id: int, grain: str | None) -> tuple[Tallies, Integers]:
        """In order of instance, with the row at which each instance starts."""
        instances, average = self.datasets[dataset_id], self.selection.average
        if grain not in (None, "fine") and grain not in (grains := instances.grains()):
            raise UsageError(f"{instances.dataset.name} has only the grains {', '.join(grains)}")
        if average == "sense":
            numbers, classes, *counts = outcomes.sense_tallies_of(self._connection, run_id)
        else:
            numbers, *counts = outcomes.credits_of(self._connection, run_id, grain or "fine")
            counts.append(np.ones(len(numbers)))
            classes = np.zeros(len(numbers), np.int64)
            if average == "macro":  # a word is one class in every data set
                classes = np.array(list(map(hash, instances.values("word")[numbers])))
        order = np.argsort(numbers, kind="stable")
        whole = Tallies(numbers[order], classes[order], np.column_stack(counts)[order])
        return whole, np.searchsorted(whole.places, np.arange(len(instances.words) + 1))

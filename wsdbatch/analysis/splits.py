"""Divides a data set's instances by part of speech, source, frequency in training and the like."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from sqlalchemy import Connection

from wsdbatch.analysis.selection import SPLITS, Selection
from wsdbatch.catalogue import loading
from wsdbatch.catalogue.built_in import TRAINING_SETS
from wsdbatch.common.progress import notice
from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.methods.parameters import DATASET, joined_names, with_whole_names
from wsdbatch.methods.training import TRAIN
from wsdbatch.scoring.groupings import SUPERSENSE, Grouping
from wsdbatch.scoring.significance import Integers
from wsdbatch.store import outcomes, resources
from wsdbatch.store.analysis_views import BAND_STARTS, BANDS
from wsdbatch.store.datasets import inventory_of, load_label_map, require_gold
from wsdbatch.store.outcomes import Column

DEFAULT_TRAINING_SET = "semcor"
NO_SUPERSENSE = "none"
_ORDERS = {"pos": PARTS_OF_SPEECH, "frequency": BANDS}
_TITLES = {  # for true and for false
    "first": ("first sense", "other senses"),
    "seen": ("seen senses", "unseen senses"),
    "seen-word": ("seen words", "unseen words"),
}
_YES_AND_NO = {"yes": "true", "on": "true", "no": "false", "off": "false"}


class Instances:
    """A data set's. `runs` are those on it, whose training `seen` is about if no set is named."""

    def __init__(
        self, connection: Connection, dataset_id: int, runs: Sequence[Any], selection: Selection
    ) -> None:
        require_gold(connection, dataset_id, "score")
        self._connection, self._runs, self.selection = connection, runs, selection
        self.dataset = resources.by_id(connection, dataset_id)
        self.facts = outcomes.facts_of(connection, dataset_id)
        self.values = cache(self._values)

    @cached_property
    def words(self) -> Integers:
        """A number for each instance's word. Instances are in order of word."""
        lemma, pos = self.facts.lemma, self.facts.pos
        return np.cumsum([0, *((lemma[1:] != lemma[:-1]) | (pos[1:] != pos[:-1]))])

    def groups(self, unit: Grouping) -> Integers:
        """A number for each instance's sentence, document or word."""
        return {
            Grouping.INSTANCE: np.arange(len(self.words)),
            Grouping.SENTENCE: self.facts.sentence,
            Grouping.DOCUMENT: self.facts.document,
            Grouping.WORD: self.words,
        }[unit]

    def selected(self, pos: Sequence[str]) -> Integers:
        """The numbers of those of these parts of speech that the user has asked for."""
        is_wanted = _is_among(self.facts.pos, pos)
        for split, texts in self.selection.only.items():
            wanted = [_YES_AND_NO.get(text, text) if split in _TITLES else text for text in texts]
            if split == "word":  # a lemma alone stands for all of its parts of speech
                wanted += [f"{text}.{pos}" for text in texts for pos in PARTS_OF_SPEECH]
            is_wanted &= _is_among(self.values(split), wanted)
        return np.flatnonzero(is_wanted)

    def divided(self, split: str, numbers: Integers) -> dict[Any, Integers]:
        """By value, in the order in which to show them."""
        parts = defaultdict(list)
        values = self.values(split)[numbers].tolist()
        for number, value in zip(numbers.tolist(), values, strict=True):
            parts[value].append(number)

        def order(value: Any) -> Any:
            if split == "source":  # as in the data set, and in papers
                return self.facts.sentence[parts[value]].min()
            return _ORDERS[split].index(value) if split in _ORDERS else value

        return {value: np.array(parts[value]) for value in sorted(parts, key=order)}

    def grains(self) -> list[str]:
        has_map = load_label_map(self._connection, self.dataset.id).groups
        has_supersenses = (self.values(SUPERSENSE) != NO_SUPERSENSE).any()
        return ["fine", *["coarse", "mixed"] * bool(has_map), *[SUPERSENSE] * bool(has_supersenses)]

    def _values(self, split: str) -> Column:
        facts = self.facts
        match split:
            case "pos" | "source" | "polysemy":
                return np.asarray(getattr(facts, split))
            case "word":
                return np.asarray(facts.lemma + "." + facts.pos)
            case "first" if facts.gold_is_first.dtype != bool:
                raise UsageError(f"the inventory of {self.dataset.name} has no sense order")
            case "first":
                return np.asarray(facts.gold_is_first)
            case "seen" if not self.selection.train:
                return self._seen_by_runs()
            case "seen" | "seen-word":
                return np.asarray(self._counts[int(split == "seen")] > 0)
            case "frequency":
                bands = np.digitize(self._counts[1], BAND_STARTS) - 1
                return np.asarray(np.array(BANDS, object)[bands])
            case "supersense":
                found = outcomes.gold_supersenses(self._connection, self.dataset.id)
                return np.asarray(np.where(found == "", NO_SUPERSENSE, found))
        raise UnknownNameError("split", split, SPLITS)

    @cached_property
    def _counts(self) -> Column:
        """Of each instance's word and of its right senses, in the training sets together."""
        connection, scored = self._connection, self.dataset
        if not (text := self.selection.train):
            text = TRAINING_SETS.get(scored.name, DEFAULT_TRAINING_SET)
            notice(
                f"Words and senses of {scored.name} are counted in {text}; --train names another"
            )
        stored = [dataset.name for dataset in resources.listed(connection, DATASET)]
        inventory, counts = inventory_of(connection, scored.id), []
        for name in joined_names(TRAIN, with_whole_names(text, stored)).values():
            training = loading.ensure(connection.engine, DATASET, name)
            require_gold(connection, training.id, "count")
            if inventory_of(connection, training.id) != inventory:
                raise UsageError(f"{name} does not have the senses of {inventory}; give --train")
            counts.append(outcomes.training_counts(connection, scored.id, training.id))
        return np.asarray(np.sum(counts, axis=0))

    def _seen_by_runs(self) -> Column:
        """One division must hold for all the runs, or their scores could not be compared."""
        seen = np.full(len(self.words), -1)
        advice = "name a training set with --train"
        for run in self._runs:
            if known := outcomes.seen_by_run(self._connection, run.id):
                numbers, was_seen = known
                if ((seen[numbers] >= 0) & (seen[numbers] != was_seen)).any():
                    raise UsageError(f"these runs have seen different senses; {advice}")
                seen[numbers] = was_seen
        covered = _is_among(self.facts.pos, [pos for run in self._runs for pos in run.pos])
        if (seen[covered] < 0).any():
            raise UsageError(f"no run on {self.dataset.name} was trained here; {advice}")
        return np.asarray(seen > 0)


def title_of(split: str, value: Any) -> str:
    """For the heading of a column."""
    if split in _TITLES:
        return _TITLES[split][not value]
    return f"{split} {value}" if split in ("polysemy", "frequency") else str(value)


def nothing_selected(selection: Selection, of_datasets: Sequence[Instances]) -> UsageError:
    choices = []
    for split in selection.only:
        values = sorted({value for one in of_datasets for value in one.values(split).tolist()})
        listed = ", ".join(str(value).lower() for value in values[:20])
        choices.append(f"{split} is one of {listed}" + ", …" * bool(values[20:]))
    return UsageError(f"the runs have none of these instances; {'; '.join(choices)}")


def _is_among(values: Column, texts: Sequence[str]) -> Column:
    is_wanted = cache(lambda value: str(value).lower() in texts)
    return np.fromiter(map(is_wanted, values.tolist()), bool, len(values))

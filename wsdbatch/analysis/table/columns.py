"""Chooses the columns of a table."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from wsdbatch.analysis.selection import SPLITS
from wsdbatch.analysis.splits import nothing_selected, title_of
from wsdbatch.analysis.tallying import Part, Tallier
from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.store.datasets import inventory_of
from wsdbatch.store.overlap import is_coincidence

MOST_COLUMNS = 200
MOST_UNASKED = 10  # parts of a data set that get columns by default
TOGETHER = "together"
KINDS = ("dataset", *SPLITS, "grain")


class Column(NamedTuple):
    title: str
    parts: Sequence[Part]  # one for each data set that it pools
    grain: str | None = None

    @property
    def headings(self) -> tuple[str, str]:
        """For two lines: the data set, if the title is of a part of one, and the rest."""
        name = self.parts[0].instances.dataset.name
        rest = self.title.removeprefix(f"{name} ")
        return name * (rest != self.title), rest


def choose_columns(
    connection: Connection, tallier: Tallier, runs: Sequence[Any], by: Sequence[str]
) -> list[Column]:
    """Each data set has a column for the whole of it, after those of its parts."""
    for split in by:
        if split not in KINDS:
            raise UnknownNameError("split", split, KINDS)
    pos_of = defaultdict(set)  # those that any run covers
    for run in runs:
        pos_of[tallier.datasets[run.dataset_id]].update(run.pos)
    wholes = []
    for instances in pos_of:
        if len(numbers := instances.selected(list(pos_of[instances]))):
            wholes.append(Part(instances, numbers))
    if not wholes:
        raise nothing_selected(tallier.selection, list(tallier.datasets.values()))

    if by or len(wholes) == 1:
        splits = [[*by] or ["source", "pos"]] * len(wholes)
        pooled = []
    else:
        pooled = list(_pooled(connection, wholes))
        largest = max(wholes, key=lambda whole: len(whole.numbers))
        splits = [["source", *["pos"] * (one is largest and not pooled)] for one in wholes]
    columns = [
        column
        for whole, its_splits in zip(wholes, splits, strict=True)
        for column in _of_dataset(
            whole, pos_of[whole.instances], its_splits, is_alone=len(wholes) == 1, is_asked=bool(by)
        )
    ]
    columns = _without_repeats([*columns, *pooled])
    if len(columns) > MOST_COLUMNS:
        problem = f"a table has at most {MOST_COLUMNS} columns, and this one {len(columns):,}"
        raise UsageError(f"{problem}; choose some with --only, or use `results`")
    return columns


def _of_dataset(
    whole: Part, pos: Collection[str], splits: Sequence[str], *, is_alone: bool, is_asked: bool
) -> Iterator[Column]:
    instances, name = whole.instances, whole.instances.dataset.name
    prefix = "" if is_alone else f"{name} "
    for split in splits:
        if split == "grain":
            yield from (Column(prefix + grain, [whole], grain) for grain in instances.grains()[1:])
        elif split != "dataset":
            parts = instances.divided(split, whole.numbers)
            for value, numbers in (
                parts.items() if is_asked or 1 < len(parts) <= MOST_UNASKED else ()
            ):
                if (split, value) != ("source", name):
                    yield Column(prefix + title_of(split, value), [Part(instances, numbers)])
    yield Column(_title(whole, pos), [whole])


def _title(whole: Part, pos: Collection[str]) -> str:
    """It names any subset, so that no figure passes for that of the whole data set."""
    instances, present = whole.instances, set(whole.instances.facts.pos)
    asked = instances.selection.only.get("pos", PARTS_OF_SPEECH)
    covered = [one for one in PARTS_OF_SPEECH if one in present and one in pos and one in asked]
    only = [
        f"{split}=" * (split != "source") + ",".join(values)
        for split, values in instances.selection.only.items()
        if split != "pos"
    ]
    is_partial = len(covered) < len(present)
    return " ".join([instances.dataset.name, *only, *[",".join(covered)] * is_partial])


def _pooled(connection: Connection, wholes: Sequence[Part]) -> Iterator[Column]:
    """Parts of speech over all the data sets, if those are simple, alike and share no text."""
    ids = [whole.instances.dataset.id for whole in wholes]
    if any(len(set(whole.instances.facts.source)) > 1 for whole in wholes):
        return
    if len({inventory_of(connection, dataset_id) for dataset_id in ids}) > 1:
        return
    if not all(is_coincidence(connection, *pair) for pair in combinations(ids, 2)):
        return
    divided = [(one.instances, one.instances.divided("pos", one.numbers)) for one in wholes]
    if len(present := _parts_of_speech(wholes)) > 1:
        for pos in present:
            yield Column(pos, [Part(its, parts[pos]) for its, parts in divided if pos in parts])
    yield Column(TOGETHER, wholes)


def _parts_of_speech(parts: Sequence[Part]) -> list[str]:
    present = {pos for part in parts for pos in part.instances.facts.pos[part.numbers]}
    return [pos for pos in PARTS_OF_SPEECH if pos in present]


def _without_repeats(columns: Sequence[Column]) -> list[Column]:
    """`senseval2` and that part of `all` are one column, and no two have one title."""
    kept: dict[Any, Column] = {}
    titles = set()
    for column in columns:
        keys = np.sort(np.concatenate([part.keys for part in column.parts])).tobytes()
        identity = column.title.rpartition(" ")[2], keys, column.grain
        if identity in kept:
            shortest = min(kept[identity].title, column.title, key=len)
            kept[identity] = kept[identity]._replace(title=shortest)
        elif column.title not in titles:
            kept[identity] = column
        titles.add(column.title)
    return list(kept.values())

"""A job's runs, as a worker sees them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from wsdbatch.common.checksums import sign
from wsdbatch.inventories.words import Word
from wsdbatch.methods.registry import method_class
from wsdbatch.store.instances import Stored
from wsdbatch.store.tables import runs


class Run(NamedTuple):
    id: int
    dataset_id: int
    method: Any
    model_signature: str  # leaves out whatever training does not depend on
    overlaps_training: bool


def as_run(row: Any) -> Run:
    training = row.signed | {"dataset": None, "pos": None, "params": row.params | {"backoff": None}}
    return Run(
        row.id,
        row.dataset_id,
        method_class(row.method)(**row.params),
        sign(training),
        "left_out_of_training" in row.signed,
    )


def runs_of(connection: Connection, job_id: int) -> list[Run]:
    """Those that need work."""
    wanted = select(runs).where(runs.c.job_id == job_id, ~runs.c.reused).order_by(runs.c.id)
    return list(map(as_run, connection.execute(wanted)))


def dataset_of(connection: Connection, job_id: int) -> int:
    """Needs none of the method's code, which may be what has failed."""
    return int(
        connection.scalars(select(runs.c.dataset_id).where(runs.c.job_id == job_id)).first() or 0
    )


def by_word(loaded: Iterable[Stored]) -> dict[Word, list[Stored]]:
    words = defaultdict(list)
    for stored in loaded:
        words[stored.instance.word].append(stored)
    return words

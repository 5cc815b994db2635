"""What tables and tests are made from: a column of facts or credits for all instances at once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from wsdbatch.scoring.groupings import SUPERSENSE
from wsdbatch.store import analysis_views as views
from wsdbatch.store.queries import query
from wsdbatch.store.views import SOURCE

Column = NDArray[Any]

# `key` is the same for an instance of `senseval2` and for its copy in `all`, whose id is longer.
# It covers the whole of its source, so no instance is taken from a revised copy of that.
_FACTS = f"""
    select own # bit_xor(own) over (partition by source) as key, pos, lemma, source, polysemy,
        gold_is_first, sentence, document_number
    from (
        select *, hashtextextended(concat_ws(
            ' ', lemma, pos, gold, sentence_fingerprint,
            case when starts_with(name, source || '.') then substr(name, length(source) + 2)
            else name end
        ), 0) as own
        from (
            select instances.*, {SOURCE} as source
            from instances join resources on resources.id = dataset_id where dataset_id = :id
        ) as sourced
    ) as hashed
    order by number
"""
_CREDITS = "select instance as number, label, {} as credit from answers where run_id = runs.id"
_CREDITS_OF_GRAIN = {
    "fine": _CREDITS.format("credit"),
    "coarse": _CREDITS.format("coarse_credit"),
    "mixed": _CREDITS.format("mixed_credit"),
    SUPERSENSE: views.SUPERSENSE_CREDITS,
}
_OF_RUN = "select {} from runs join datasets using (dataset_id), lateral ({}) as t where id = :id"


class Facts(NamedTuple):
    """About a data set's instances, by number."""

    key: Column
    pos: Column
    lemma: Column
    source: Column
    polysemy: Column
    gold_is_first: Column
    sentence: Column
    document: Column


def facts_of(connection: Connection, dataset_id: int) -> Facts:
    return Facts(*_columns(connection, _FACTS, id=dataset_id))


def credits_of(connection: Connection, run_id: int, grain: str) -> list[Column]:
    """The numbers of a run's instances, their credits, and whether they were attempted."""
    sql = _OF_RUN.format("number, credit, label is not null", _CREDITS_OF_GRAIN[grain])
    return _columns(connection, sql, id=run_id)


def sense_tallies_of(connection: Connection, run_id: int) -> list[Column]:
    """The numbers of instances, the senses that they count for, and the three counts."""
    columns = "number, hashtextextended(lemma || ' ' || sense, 0), correct, attempted, t.total"
    return _columns(connection, _OF_RUN.format(columns, views.SENSE_TALLIES), id=run_id)


def seen_by_run(connection: Connection, run_id: int) -> list[Column]:
    """The numbers of instances, and whether training showed a right sense. Empty if unknown."""
    sql = "select instance, gold_was_seen from answers where run_id = :id"
    return _columns(connection, f"{sql} and gold_was_seen is not null", id=run_id)


def training_counts(connection: Connection, dataset_id: int, training_id: int) -> Column:
    """By number: how often the training set has the word, and one of its right senses."""
    sql = f"""
        select word_count, sense_count
        from datasets, datasets as training, lateral ({views.TRAINING_COUNTS}) as counts
        where datasets.dataset_id = :id and training.dataset_id = :training_id order by number
    """
    return np.array(_columns(connection, sql, id=dataset_id, training_id=training_id))


def gold_supersenses(connection: Connection, dataset_id: int) -> Column:
    """By number; empty for a sense that has none."""
    sql = f"""
        select coalesce(supersense, '') from datasets, lateral ({views.GOLD_SUPERSENSES}) as gold
        where dataset_id = :id order by number
    """
    return _columns(connection, sql, id=dataset_id)[0]


def _columns(connection: Connection, sql: str, **parameters: Any) -> list[Column]:
    rows = query(connection, sql, **parameters).values
    # An array of text would give every cell the room of the longest.
    return [
        np.array(column, object if isinstance(column[0], str) else None)
        for column in zip(*rows, strict=True)
    ]

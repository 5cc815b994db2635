"""Trained models, a row for each word and fold, shared by all runs that would train alike."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, select, tuple_
from sqlalchemy.dialects.postgresql import insert

from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Model
from wsdbatch.store.bulk import dump_arrays, load_arrays
from wsdbatch.store.tables import models


class ModelKey(NamedTuple):
    signature: str
    word: Word
    fold: int


def _select(signature: str, words: Iterable[Word]) -> Select[*tuple[Any, ...]]:
    return select(models.c.lemma, models.c.pos, models.c.fold).where(
        models.c.signature == signature, tuple_(models.c.lemma, models.c.pos).in_(list(words))
    )


def trained(connection: Connection, signature: str, words: Iterable[Word]) -> set[ModelKey]:
    rows = connection.execute(_select(signature, words))
    return {ModelKey(signature, Word(lemma, pos), fold) for lemma, pos, fold in rows}


def load_models(
    connection: Connection, signature: str, words: Iterable[Word]
) -> dict[ModelKey, Model]:
    rows = connection.execute(_select(signature, words).add_columns(models.c.arrays))
    return {
        ModelKey(signature, Word(row.lemma, row.pos), row.fold): load_arrays(row.arrays)
        for row in rows
    }


def save_models(connection: Connection, resource_id: int, fitted: Mapping[ModelKey, Model]) -> None:
    """They are deleted with the resource. Sorted, so that two jobs cannot deadlock."""
    rows = [
        {"signature": key.signature, **key.word._asdict(), "fold": key.fold}
        | {"resource_id": resource_id, "arrays": dump_arrays(fitted[key])}
        for key in sorted(fitted)
    ]
    if rows:
        connection.execute(insert(models).on_conflict_do_nothing(), rows)

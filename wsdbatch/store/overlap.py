"""The instances that two data sets share, under whatever ids."""

from sqlalchemy import (
    ColumnElement,
    Connection,
    exists,
    func,
    select,
)

from wsdbatch.datasets.labels import LEXICAL_SAMPLE
from wsdbatch.store.datasets import load_label_map
from wsdbatch.store.tables import instances


def shared_instances(connection: Connection, dataset_id: int, other_id: int) -> tuple[int, int]:
    """How many of a data set's contexts are also in another, and how many as the same instance."""
    count = select(func.count()).where(instances.c.dataset_id == dataset_id)
    contexts, same = (
        connection.scalars(count.where(is_in(connection, dataset_id, other_id, same))).one()
        for same in (False, True)
    )
    return contexts, same


def is_in(
    connection: Connection, dataset_id: int, other_id: int, same: bool = True
) -> ColumnElement[bool]:
    # A lexical sample's passage has one target, and a vector file has no sentences.
    styles = {load_label_map(connection, one).style for one in (dataset_id, other_id)}
    columns = ["passage_fingerprint" if LEXICAL_SAMPLE in styles else "sentence_fingerprint"]
    # Official samples drew some contexts twice, under two ids. Published figures include them.
    if same and styles == {LEXICAL_SAMPLE}:
        columns.append("name")
    other = instances.alias()
    alike = (other.c[name] == instances.c[name] for name in columns)
    return exists().where(other.c.dataset_id == other_id, *alike)

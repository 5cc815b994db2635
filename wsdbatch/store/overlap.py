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
from wsdbatch.store.tables import instances, places, sentences

# Two texts may both have "I looked at my watch", though neither has copied the other.
LONGEST_COINCIDENCE = 8  # tokens of a sentence
MOST_COINCIDENCES = 0.005  # as a share of the scored instances


def shared_instances(connection: Connection, dataset_id: int, other_id: int) -> tuple[int, int]:
    """How many of a data set's contexts are also in another, and how many as the same instance."""
    count = select(func.count()).where(instances.c.dataset_id == dataset_id)
    contexts, same = (
        connection.scalars(count.where(is_in(connection, dataset_id, other_id, same))).one()
        for same in (False, True)
    )
    return contexts, same


def is_coincidence(connection: Connection, training_id: int, scored_id: int) -> bool:
    """Whether the sets share no more than a very few short sentences, in different passages."""
    other = instances.alias()
    has_same_passage = exists().where(
        other.c.dataset_id == training_id,
        other.c.passage_fingerprint == instances.c.passage_fingerprint,
    )
    is_long = exists().where(
        sentences.c.dataset_id == scored_id,
        sentences.c.number == instances.c.sentence,
        func.cardinality(sentences.c.texts) > LONGEST_COINCIDENCE,
    )
    counts = select(func.count(), func.count().filter(has_same_passage | is_long))
    of_scored = instances.c.dataset_id == scored_id
    is_shared = is_in(connection, scored_id, training_id)
    shared, copied = connection.execute(counts.where(of_scored, is_shared)).one()
    total = connection.scalars(select(func.count()).where(of_scored)).one()
    return not copied and shared <= MOST_COINCIDENCES * total


def is_in(
    connection: Connection, dataset_id: int, other_id: int, same: bool = True
) -> ColumnElement[bool]:
    """Whether an instance's context is in the other set; with `same`, as the same instance."""
    # A lexical sample's passage has one target, and a vector file has no sentences.
    styles = {load_label_map(connection, one).style for one in (dataset_id, other_id)}
    columns = ["passage_fingerprint" if LEXICAL_SAMPLE in styles else "sentence_fingerprint"]
    # Official samples drew some contexts twice, under two ids. Published figures include them.
    if same and styles == {LEXICAL_SAMPLE} and not _has_tables(connection, dataset_id, other_id):
        columns.append("name")
    other = instances.alias()
    alike = (other.c[name] == instances.c[name] for name in columns)
    return exists().where(other.c.dataset_id == other_id, *alike)


def _has_tables(connection: Connection, *dataset_ids: int) -> bool:
    """A table's ids, often mere row numbers, tell nothing. Of samples, only tables have places."""
    return bool(connection.scalar(select(exists().where(places.c.dataset_id.in_(dataset_ids)))))

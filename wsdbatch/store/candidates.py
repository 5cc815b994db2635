"""Most instances of a word have the same candidates, so answers share the lists of their labels."""

import hashlib
from collections.abc import Collection, Iterable
from functools import lru_cache

from psycopg.types.json import Jsonb
from sqlalchemy import Connection, select

from wsdbatch.methods.evidence import Answer
from wsdbatch.store.tables import candidate_lists

# Sorted, so that two workers cannot deadlock.
_ADD_CANDIDATE_LISTS = """
    insert into candidate_lists
    select %s, id, labels from jsonb_to_recordset(%s::jsonb) as lists (id bigint, labels text[])
    order by id on conflict do nothing
"""


@lru_cache(maxsize=2**15)
def list_id(labels: tuple[str, ...]) -> int:
    checksum = hashlib.blake2b("\0".join(labels).encode(), digest_size=8).digest()
    return int.from_bytes(checksum, signed=True)


def save_candidate_lists(
    connection: Connection, dataset_id: int, answers: Iterable[Answer]
) -> None:
    lists = {tuple(answer.scores) for answer in answers} - {()}
    records = [{"id": list_id(labels), "labels": labels} for labels in lists]
    connection.exec_driver_sql(_ADD_CANDIDATE_LISTS, (dataset_id, Jsonb(records)))


def load_candidate_lists(
    connection: Connection, dataset_id: int, ids: Collection[int]
) -> dict[int, list[str]]:
    query = select(*candidate_lists.c["id", "labels"]).filter_by(dataset_id=dataset_id)
    return dict(connection.execute(query.where(candidate_lists.c.id.in_(ids))).all())

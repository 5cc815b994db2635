"""What builds share: a corpus is stored in shards, and each stage hands parts to the next."""

import gzip
from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from sqlalchemy import Connection

from wsdbatch.queue.chunks import Lease, Outcome
from wsdbatch.queue.worker import Assignment
from wsdbatch.store.parts import Parts

CODE_VERSION = "build 2"  # raise it whenever a build's result changes


def shard_part(assignment: Assignment, name: str) -> bytes:
    lease = assignment.lease
    return Parts(lease.job_id, name).get(assignment.engine, lease.start)


def all_parts(assignment: Assignment, name: str) -> Iterator[bytes]:
    lease = assignment.lease
    for part in Parts(lease.job_id, name).each(assignment.engine, lease.spec["shards"]):
        assignment.watchdog.progress()
        yield part


def replace_parts(lease: Lease, used: list[str], **made: bytes) -> Outcome:
    def commit(connection: Connection) -> None:
        for name in used:
            Parts(lease.job_id, name).drop(connection, lease.start)
        for name, content in made.items():
            Parts(lease.job_id, name).put(connection, lease.start, content)

    return Outcome(commit)


def finish_build(
    lease: Lease, used: list[str], save: Callable[..., None], built: object
) -> Outcome:
    def commit(connection: Connection) -> None:
        save(connection, lease.spec["resource_id"], built)
        for name in used:
            Parts(lease.job_id, name).drop(connection)

    return Outcome(commit)


def pack(value: object) -> bytes:
    return gzip.compress(msgspec.json.encode(value), 0)  # compressing costs more than it saves


def unpack(content: bytes) -> Any:
    return msgspec.json.decode(gzip.decompress(content))

"""What builds share: a corpus goes up in shards, and each stage hands parts to the next."""

import gzip
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import msgspec
from sqlalchemy import Connection

from wsdbatch.catalogue import loading
from wsdbatch.errors import WsdError
from wsdbatch.methods.parameters import SOURCE
from wsdbatch.queue.leases import Commit, Lease
from wsdbatch.queue.planning import Stage, add_stages, create_job, cut
from wsdbatch.services.connection import Service
from wsdbatch.store import resources
from wsdbatch.store.parts import Parts
from wsdbatch.tasks.toolbox import Toolbox

CODE_VERSION = "build 2"  # raise it whenever a build's result changes


def submit_build(
    service: Service,
    kind: str,
    name: str,
    corpus: Iterable[Any],
    tasks: Mapping[str, bool],
    recipe: Mapping[str, Any],
) -> int:
    """`tasks` says of each stage whether it has a chunk for each shard, or just one."""
    loading.check_free(SOURCE, name)
    loading.ensure_lexicon(service.engine)
    with service.engine.begin() as connection:
        resource_id = resources.create(connection, kind, name)
        job_id = create_job(connection, f"{kind} build {name}", CODE_VERSION, [resource_id])
        settings = {setting: value for setting, value in recipe.items() if value}
        resources.describe(connection, resource_id, {"recipe": settings, "job_id": job_id})
        count = 0
        for count, shard in enumerate(corpus, 1):
            Parts(job_id, "text").put(connection, count - 1, pack(shard))
        if not count:
            raise WsdError("the corpus has no text")
        spec = {"resource_id": resource_id, "shards": count, "recipe": recipe}
        spans = {True: cut([range(count)], 1), False: [range(1)]}
        add_stages(
            connection, job_id, [Stage(task, spec, spans[each]) for task, each in tasks.items()]
        )
    service.wake(CODE_VERSION)
    return job_id


def own_part(lease: Lease, toolbox: Toolbox, name: str) -> bytes:
    return Parts(lease.job_id, name).get(toolbox.engine, lease.start)


def all_parts(lease: Lease, toolbox: Toolbox, name: str) -> Iterator[bytes]:
    return Parts(lease.job_id, name).each(toolbox.engine, lease.spec["shards"])


def replace_parts(lease: Lease, used: list[str], **made: bytes) -> Commit:
    def commit(connection: Connection) -> None:
        for name in used:
            Parts(lease.job_id, name).drop(connection, lease.start)
        for name, content in made.items():
            Parts(lease.job_id, name).put(connection, lease.start, content)

    return commit


def finish_build(lease: Lease, used: list[str], save: Callable[..., None], built: object) -> Commit:
    def commit(connection: Connection) -> None:
        save(connection, lease.spec["resource_id"], built)
        for name in used:
            Parts(lease.job_id, name).drop(connection)

    return commit


def pack(value: object) -> bytes:
    return gzip.compress(msgspec.json.encode(value), 0)  # compressing costs more than it saves


def unpack(content: bytes) -> Any:
    return msgspec.json.decode(gzip.decompress(content))

"""Artifacts: what stages make, such as trained models and vectors, shared among runs.

An artifact goes with any resource that it was made from, or with the last run that uses it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection, delete, exists, func, literal, select, text, update
from sqlalchemy.dialects.postgresql import insert

from wsdbatch.errors import UnknownNameError, WsdError
from wsdbatch.methods.workspace import Arrays
from wsdbatch.store.bulk import binary_rows, copy_rows, dump_arrays, load_arrays
from wsdbatch.store.database import lock
from wsdbatch.store.tables import artifact_parts, artifacts, chunks, jobs, run_artifacts, runs

_LOCK = "artifacts"  # so that none is collected between being found and being linked to its run
_LISTING = """
    select id, kind, title as made_from, parts, round(bytes / 1e6, 1) as megabytes,
        array(select distinct job_id from run_artifacts join runs on runs.id = run_id
              where artifact_id = artifacts.id order by 1) as jobs
    from artifacts, lateral (
        select count(*) as parts, coalesce(sum(size), 0) as bytes from (
            select length(content) as size from artifact_parts where artifact_id = artifacts.id
            union all select length(vector) from encodings where artifact_id = artifacts.id
        ) as sizes
    ) as totals
    order by id
"""


class ArtifactName(NamedTuple):
    kind: str
    signature: str
    title: str
    resource_ids: Sequence[int]  # of what it is made from


def find(connection: Connection, name: ArtifactName) -> int | None:
    named = select(artifacts.c.id).filter_by(kind=name.kind, signature=name.signature)
    artifact_id: int | None = connection.scalar(named)
    return artifact_id


def find_or_create(connection: Connection, name: ArtifactName, run_ids: Sequence[int]) -> int:
    """The runs keep it from being collected."""
    _lock_for(connection, run_ids)
    if (artifact_id := find(connection, name)) is None:
        created = insert(artifacts).values(name._asdict()).returning(artifacts.c.id)
        artifact_id = connection.execute(created).scalar_one()
    link(connection, [artifact_id], run_ids)
    return artifact_id


def link(connection: Connection, artifact_ids: Iterable[int], run_ids: Sequence[int]) -> None:
    """Record that the runs use those of the artifacts that still exist."""
    _lock_for(connection, run_ids)
    for run_id in run_ids:
        pairs = select(literal(run_id), artifacts.c.id).where(artifacts.c.id.in_(artifact_ids))
        linking = insert(run_artifacts).from_select(["run_id", "artifact_id"], pairs)
        connection.execute(linking.on_conflict_do_nothing())


def _lock_for(connection: Connection, run_ids: Sequence[int]) -> None:
    """The runs first, since removing a job takes the two locks in that order."""
    these_runs = select(runs.c.id).where(runs.c.id.in_(run_ids)).order_by(runs.c.id)
    locked = connection.scalars(these_runs.with_for_update(read=True, key_share=True)).all()
    if len(locked) < len(run_ids):
        raise WsdError("the job has been removed")
    lock(connection, _LOCK)


def claim(connection: Connection, artifact_id: int, token: UUID) -> int | None:
    """Make this lease the artifact's maker. If a live one already is, give the id of its job."""
    lock(connection, f"maker of artifact {artifact_id}")
    maker = select(artifacts.c.maker).filter_by(id=artifact_id).scalar_subquery()
    is_live = chunks.c.state == "running", chunks.c.lease_until > func.now()
    rival = select(chunks.c.job_id).where(chunks.c.token == maker, maker != token, *is_live)
    job_id: int | None = connection.scalar(rival)
    if job_id is None:
        connection.execute(update(artifacts).filter_by(id=artifact_id).values(maker=token))
    return job_id


def used_by(connection: Connection, run_id: int) -> list[int]:
    return list(connection.scalars(select(run_artifacts.c.artifact_id).filter_by(run_id=run_id)))


def stored_keys(connection: Connection, artifact_id: int, among: Iterable[str] | None) -> set[str]:
    keys = select(artifact_parts.c.key).filter_by(artifact_id=artifact_id)
    if among is not None:
        keys = keys.where(artifact_parts.c.key.in_(list(among)))
    return set(connection.scalars(keys))


def load_parts(connection: Connection, artifact_id: int, keys: Iterable[str]) -> dict[str, Arrays]:
    query = "select key, content from artifact_parts where artifact_id = %s and key = any(%s)"
    rows = binary_rows(connection, query, artifact_id, list(keys))
    return {key: load_arrays(content) for key, content in rows}


def save_parts(
    connection: Connection, artifact_id: int, parts: Mapping[str, Arrays], remove: Iterable[str]
) -> None:
    lock(connection, f"artifact {artifact_id}")  # two jobs may have made the same part
    replaced = artifact_parts.c.key.in_([*parts, *remove])
    connection.execute(delete(artifact_parts).filter_by(artifact_id=artifact_id).where(replaced))
    rows = ((artifact_id, key, dump_arrays(arrays)) for key, arrays in parts.items())
    copy_rows(connection, artifact_parts, rows)


def listing(connection: Connection) -> list[dict[str, Any]]:
    return [dict(row) for row in connection.execute(text(_LISTING)).mappings()]


def remove(connection: Connection, artifact_id: int) -> None:
    """Refuses while an unfinished job uses it. Finished runs keep their answers and scores."""
    lock(connection, _LOCK)
    known = connection.scalars(select(artifacts.c.id).order_by(artifacts.c.id)).all()
    if artifact_id not in known:
        raise UnknownNameError("artifact", artifact_id, known[-20:])
    unfinished = (
        select(jobs.c.id)
        .select_from(run_artifacts.join(runs).join(jobs))
        .where(run_artifacts.c.artifact_id == artifact_id)
        .where(jobs.c.state.not_in(["done", "cancelled"]))
    )
    if job_id := connection.scalar(unfinished):
        raise WsdError(f"job {job_id} needs artifact {artifact_id}; let it finish, or cancel it")
    connection.execute(delete(artifacts).filter_by(id=artifact_id))


def collect_unused(connection: Connection) -> None:
    lock(connection, _LOCK)
    is_used = exists().where(run_artifacts.c.artifact_id == artifacts.c.id)
    connection.execute(delete(artifacts).where(~is_used))

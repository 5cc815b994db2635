"""The named things that jobs use: inventories, data sets, thesauri, word spaces and models."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, delete, insert, select, update

from wsdbatch.errors import UnknownNameError, UsageError, WsdError
from wsdbatch.store.database import lock
from wsdbatch.store.tables import artifacts, job_resources, jobs, resources, runs

NAMESPACES = {
    "inventory": "inventory",
    "dataset": "data set",
    "thesaurus": "source",
    "space": "source",
    "graph": "graph",
    "model": "model",
    "trained": "trained model",
}
_NAME = re.compile(r"\w[\w.+-]{0,99}")


class Resource(NamedTuple):
    id: int
    kind: str
    name: str
    checksum: str | None
    details: dict[str, Any]


def _select() -> Select[*tuple[Any, ...]]:
    return select(*(resources.c[field] for field in Resource._fields)).order_by(resources.c.name)


def find(connection: Connection, namespace: str, name: str) -> Resource | None:
    query = _select().where(resources.c.namespace == namespace, resources.c.name == name.lower())
    row = connection.execute(query).first()
    return Resource(*row) if row else None


def by_id(connection: Connection, resource_id: int) -> Resource:
    return Resource(*connection.execute(_select().where(resources.c.id == resource_id)).one())


def listed(connection: Connection, namespace: str) -> list[Resource]:
    rows = connection.execute(_select().where(resources.c.namespace == namespace))
    return [Resource(*row) for row in rows]


def check_new_name(connection: Connection, kind: str, name: str) -> None:
    name = name.lower()
    if kind != "model" and (not _NAME.fullmatch(name) or name == "none"):  # a model's is its path
        raise UsageError(f"{name!r} cannot be a name: use up to 100 letters, digits and _ . + -")
    if taken := find(connection, NAMESPACES[kind], name):
        advice = f"choose another name, or run `wsdbatch {taken.kind} remove {name}`"
        raise UsageError(f"the {taken.kind} {name!r} exists; {advice}")


def create(connection: Connection, kind: str, name: str) -> int:
    """Take a name. The resource cannot be used until `complete` gives it a checksum."""
    name, namespace = name.lower(), NAMESPACES[kind]
    lock(connection, f"{namespace} {name}")
    check_new_name(connection, kind, name)
    row = {"kind": kind, "namespace": namespace, "name": name, "details": {}}
    created: int = connection.scalar(insert(resources).values(row).returning(resources.c.id)) or 0
    return created


def describe(connection: Connection, resource_id: int, details: Mapping[str, Any]) -> None:
    this = update(resources).where(resources.c.id == resource_id)
    connection.execute(this.values(details=resources.c.details.concat(dict(details))))


def complete(
    connection: Connection, resource_id: int, checksum: str, details: Mapping[str, Any]
) -> None:
    describe(connection, resource_id, details)
    connection.execute(
        update(resources).where(resources.c.id == resource_id).values(checksum=checksum)
    )


def remove(connection: Connection, kind: str, name: str) -> None:
    """Refuses while an unfinished job needs it, or while it has results. Its artifacts go too."""
    of_namespace = listed(connection, NAMESPACES[kind])
    ids = {resource.name: resource.id for resource in of_namespace if resource.kind == kind}
    if (resource_id := ids.get(name.lower())) is None:
        raise UnknownNameError(kind, name, ids)
    this = resources.c.id == resource_id
    connection.execute(select(resources.c.id).where(this).with_for_update())
    unfinished = (
        select(jobs.c.id)
        .join(job_resources)
        .where(job_resources.c.resource_id == resource_id)
        .where(jobs.c.state.not_in(["done", "cancelled"]))
    )
    scored = select(runs.c.job_id).where(runs.c.dataset_id == resource_id)
    if users := sorted(connection.scalars(unfinished.union(scored))):
        listed_jobs = " ".join(map(str, users))
        raise WsdError(f"jobs need {name!r}; first run `wsdbatch job remove {listed_jobs}`")
    connection.execute(delete(artifacts).where(artifacts.c.resource_ids.contains([resource_id])))
    connection.execute(delete(resources).where(this))

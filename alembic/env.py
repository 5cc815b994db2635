"""Runs the migrations, for `wsdbatch db upgrade` or for the `alembic` command."""

from alembic import context
from sqlalchemy import Connection

from wsdbatch.store.database import lock
from wsdbatch.store.tables import metadata


def migrate(connection: Connection) -> None:
    lock(connection, "migrations")
    context.configure(connection, target_metadata=metadata)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    from wsdbatch.jobs.service import find_service

    with find_service().engine.begin() as opened:
        migrate(opened)

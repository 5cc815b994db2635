"""Runs the migrations, for `wsdbatch db upgrade` or for the `alembic` command."""

from alembic import context
from sqlalchemy import Connection

from wsdbatch.store.database import lock
from wsdbatch.store.tables import REVISION, metadata
from wsdbatch.store.views import replace_views


def migrate(connection: Connection) -> None:
    lock(connection, "migrations")
    context.configure(connection, target_metadata=metadata)
    context.run_migrations()
    if context.get_context().get_current_revision() == REVISION:
        replace_views(connection)


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    from wsdbatch.services.connection import find_service

    with find_service().engine.begin() as opened:
        migrate(opened)

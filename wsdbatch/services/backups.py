"""Backing up and restoring with PostgreSQL's own tools."""

import os
import subprocess
from pathlib import Path
from typing import IO

from sqlalchemy import Engine, select, text

from wsdbatch.errors import WsdError
from wsdbatch.files.output import output_stream
from wsdbatch.services.programs import program
from wsdbatch.store.database import require_utf8, schema_revision, shares_sessions, upgrade
from wsdbatch.store.tables import resources


def back_up(engine: Engine, path: Path) -> None:
    """One consistent snapshot, also while jobs run. The similarity cache is left out."""
    _refuse_pooler(engine)
    options = "--format=custom", "--compress=1", "--no-unlogged-table-data"
    with output_stream(path, mode_if_new=0o600) as stream:
        _run(engine, "pg_dump", *options, output=stream)


def restore(engine: Engine, path: Path) -> None:
    """Into a database that holds nothing yet. A backup by an older version is upgraded."""
    _refuse_pooler(engine)
    require_utf8(engine)
    with engine.begin() as connection:
        if schema_revision(engine) and connection.scalar(select(resources.c.id).limit(1)):
            raise WsdError(
                "this database holds data; restore into a new one, or a new WSDBATCH_HOME"
            )
        owned = connection.scalars(
            text("select tablename from pg_tables where schemaname = 'public'")
        )
        for table in owned.all():
            if table != "alembic_version" and table not in resources.metadata.tables:
                raise WsdError(
                    f"this database has a table of its own, {table}; restore into a new one"
                )
            connection.execute(text(f"drop table {table} cascade"))
    try:
        _run(
            engine, "pg_restore", "--single-transaction", "--no-owner", "--no-privileges", str(path)
        )
    finally:
        upgrade(engine)


def _refuse_pooler(engine: Engine) -> None:
    """The tools empty their session's search path, which a pooler would pass on to the workers."""
    if shares_sessions(engine):
        raise WsdError(
            "WSDBATCH_DATABASE_URL leads to a pooler such as PgBouncer, through which PostgreSQL's "
            "tools would disturb other clients; for this command, set it to the server itself"
        )


def _run(engine: Engine, tool: str, *arguments: str, output: IO[bytes] | None = None) -> None:
    # Others can read a process's arguments, but not its environment.
    environment = dict(os.environ)
    if password := engine.url.normalized_query.get("password", [engine.url.password])[-1]:
        environment["PGPASSWORD"] = password
    url = engine.url._replace(drivername="postgresql", password=None)
    address = url.difference_update_query(["password"]).render_as_string()
    result = subprocess.run(
        [str(program(tool)), f"--dbname={address}", *arguments],
        env=environment,
        stdout=output or subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    if result.returncode:
        raise WsdError(result.stderr.decode(errors="replace").strip() or f"{tool} was stopped")

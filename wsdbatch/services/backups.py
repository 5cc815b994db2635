"""Backing up and restoring with PostgreSQL's own tools."""

import os
import subprocess
from pathlib import Path

from sqlalchemy import Engine, select, text

from wsdbatch.errors import WsdError
from wsdbatch.files.writing import written_whole
from wsdbatch.services.programs import program
from wsdbatch.store.database import schema_revision, upgrade
from wsdbatch.store.tables import resources


def back_up(engine: Engine, path: Path) -> None:
    """One consistent snapshot, also while jobs run. The similarity cache is left out."""
    with written_whole(path) as scratch:
        scratch.touch(0o600)
        options = "--format=custom", "--compress=1", "--no-unlogged-table-data"
        _run(engine, "pg_dump", *options, f"--file={scratch}")


def restore(engine: Engine, path: Path) -> None:
    """Into a database that holds nothing yet. A backup by an older version is upgraded."""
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


def _run(engine: Engine, tool: str, *arguments: str) -> None:
    # Others can read a process's arguments, but not its environment.
    url = engine.url._replace(drivername="postgresql", password=None).render_as_string()
    password = {"PGPASSWORD": engine.url.password} if engine.url.password else {}
    command = [str(program(tool)), f"--dbname={url}", *arguments]
    result = subprocess.run(command, env=os.environ | password, capture_output=True, text=True)
    if result.returncode:
        raise WsdError(result.stderr.strip())

"""Commands for the services: up, down, worker, db and cache."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import file_argument, group
from wsdbatch.cli.output import Format, FormatOption, show_dicts
from wsdbatch.common import settings
from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.files.output import is_stored_file

app = typer.Typer()
app.add_typer(db := group("The database's schema, address and backups."), name="db")
app.add_typer(cache := group("The cache of similarities."), name="cache")


@app.command()
def up(
    workers: Annotated[
        int | None, typer.Option(min=0, max=128, help="Worker processes  [default: one a core]")
    ] = None,
) -> None:
    """Start a private PostgreSQL, broker and workers."""
    from wsdbatch.services.connection import connect

    _refuse_shared_servers()
    connect(workers)
    notice(f"The services in {settings.home()} are up")


@app.command()
def down() -> None:
    """Stop the private services at once. Nothing is lost."""
    from wsdbatch.services.private import PrivateServices

    _refuse_shared_servers()
    notice("Stopped" if PrivateServices(settings.home()).stop() else "Nothing was running")


@app.command()
def worker(
    concurrency: Annotated[
        int | None, typer.Option(min=1, max=128, help="Processes  [default: one a core]")
    ] = None,
) -> None:
    """Work on jobs until stopped."""
    from wsdbatch.services.connection import connect
    from wsdbatch.services.private import default_workers
    from wsdbatch.workers.app import run_worker

    service, slots = connect(), concurrency or default_workers()
    notice(f"Working with {slots} processes")
    run_worker(service, slots)


@db.command("upgrade")
def db_upgrade() -> None:
    """Create the schema, or bring it up to date."""
    from wsdbatch.services.connection import find_service
    from wsdbatch.store.database import schema_revision, upgrade
    from wsdbatch.store.tables import REVISION

    service = find_service()
    if schema_revision(service.engine) != REVISION and service.private:
        service.private.restart_workers()  # they are of the older version too
    upgrade(service.engine)
    notice("The schema is up to date")


@db.command("url")
def db_url() -> None:
    """Print the database's URL, for psql or pandas."""
    from wsdbatch.services.connection import find_service

    print(find_service().database_url)


@db.command("backup")
def db_backup(file: Annotated[Path, typer.Argument(dir_okay=False, readable=False)]) -> None:
    """Write everything that is stored to one file."""
    from wsdbatch.services.backups import back_up
    from wsdbatch.services.connection import find_service

    if is_stored_file(file):
        raise UsageError(f"{file} exists; a backup never overwrites a file")
    back_up(find_service().engine, file)
    notice(f"Wrote {file}")


@db.command("restore")
def db_restore(file: Annotated[Path, file_argument("A file from `db backup`")]) -> None:
    """Fill an empty database from a backup."""
    from wsdbatch.services.backups import restore
    from wsdbatch.services.connection import find_service

    restore(find_service().engine, file)
    notice(f"Restored {file}")


@cache.command("list")
def cache_list(form: FormatOption = Format.TABLE) -> None:
    """Show how much is cached for each measure."""
    from wsdbatch.services.connection import connect
    from wsdbatch.store.similarities import cache_contents

    with connect().engine.connect() as connection:
        show_dicts(["measure", "synsets", "pairs", "word_pairs"], cache_contents(connection), form)


@cache.command("clear")
def cache_clear() -> None:
    """Empty the cache. No answer changes, even in a running job."""
    from wsdbatch.services.connection import connect
    from wsdbatch.store.similarities import clear_cache

    with connect().engine.begin() as connection:
        clear_cache(connection)


def _refuse_shared_servers() -> None:
    if settings.shared_servers():
        raise UsageError(
            "this is for private services, but WSDBATCH_DATABASE_URL names a shared one"
        )

"""Commands for artifacts: the trained models and vectors that runs leave behind."""

from typing import Annotated

import typer

from wsdbatch.cli.options import group
from wsdbatch.cli.output import Format, FormatOption, show_dicts

COLUMNS = ["id", "kind", "made_from", "parts", "megabytes", "jobs"]

app = typer.Typer()
app.add_typer(commands := group("List and remove trained models and vectors."), name="artifact")


@commands.command("list")
def artifact_list(form: FormatOption = Format.TABLE) -> None:
    """Show each one's size, and the jobs that use it."""
    from wsdbatch.services.connection import connect
    from wsdbatch.store import artifacts

    with connect().engine.connect() as connection:
        show_dicts(COLUMNS, artifacts.listing(connection), form)


@commands.command("remove")
def artifact_remove(ids: Annotated[list[int], typer.Argument(help="From `artifact list`")]) -> None:
    """Delete some. Results stay, and a later run makes them again if it needs them."""
    from wsdbatch.services.connection import connect
    from wsdbatch.store import artifacts

    with connect().engine.begin() as connection:
        for artifact_id in sorted(set(ids)):
            artifacts.remove(connection, artifact_id)

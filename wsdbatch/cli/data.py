"""Commands for data sets."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import Encoding, Name, Paths, file_option, group
from wsdbatch.cli.output import Format, FormatOption, show_dicts
from wsdbatch.files import UTF8

app = typer.Typer()
app.add_typer(datasets := group("Import, list and remove data sets."), name="dataset")

COLUMNS = {"dataset": ["instances", "words", "unreachable_keys", "unreachable_instances"]}


@datasets.command("import")
def dataset_import(
    name: Name,
    paths: Paths,
    key: Annotated[list[Path] | None, file_option("The gold senses")] = None,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Store a data set. Its format is recognised from the content."""
    from wsdbatch.datasets.reading import read_dataset
    from wsdbatch.jobs.catalogue import import_dataset
    from wsdbatch.jobs.service import connect

    import_dataset(
        connect().engine, name, lambda lexicon: read_dataset(paths, lexicon, key or [], encoding)
    )
    show_resources("dataset", form, only=name)


def show_resources(kind: str, form: Format, only: str | None = None) -> None:
    from wsdbatch.jobs.catalogue import described
    from wsdbatch.jobs.service import connect

    rows = [
        row for row in described(connect().engine, kind) if not only or row["name"] == only.lower()
    ]
    checksum = [] if form is Format.TABLE else ["checksum"]
    show_dicts(["name", "state", *COLUMNS[kind], *checksum], rows, form)


def add_list_and_remove(commands: typer.Typer, kind: str) -> None:
    @commands.command("list")
    def list_(form: FormatOption = Format.TABLE) -> None:
        """Show those that are stored, and those that load by name."""
        show_resources(kind, form)

    @commands.command()
    def remove(name: Name) -> None:
        """Delete one that no job needs."""
        from wsdbatch.jobs.service import connect
        from wsdbatch.store import resources

        with connect().engine.begin() as connection:
            resources.remove(connection, kind, name)


add_list_and_remove(datasets, "dataset")

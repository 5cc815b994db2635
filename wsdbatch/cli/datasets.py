"""Commands for data sets."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import Encoding, Name, Paths, file_option, group
from wsdbatch.cli.output import Format, FormatOption
from wsdbatch.cli.resources import add_list_and_remove, show_resources
from wsdbatch.files import UTF8

app = typer.Typer()
app.add_typer(datasets := group("Import, list and remove data sets."), name="dataset")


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


add_list_and_remove(datasets, "dataset")

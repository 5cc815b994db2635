"""Commands for data sets."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import (
    Encoding,
    InventoryName,
    Language,
    Name,
    Output,
    Paths,
    file_option,
    group,
)
from wsdbatch.cli.output import Format, FormatOption, write_lines
from wsdbatch.cli.resources import add_list_and_remove, show_resources
from wsdbatch.cli.tagged_output import TaggedFormatOption, check_output, write_run
from wsdbatch.errors import UsageError
from wsdbatch.files.reading import UTF8

INSTANCES_AT_ONCE = 2000

app = typer.Typer()
app.add_typer(datasets := group("Import, export, list and remove data sets."), name="dataset")


@datasets.command("import")
def dataset_import(
    name: Name,
    paths: Paths,
    key: Annotated[list[Path] | None, file_option("The gold senses")] = None,
    sensemap: Annotated[Path | None, file_option("Groups of senses, for coarse scores")] = None,
    keymap: Annotated[
        list[Path] | None, file_option("The inventory's keys, with their labels")
    ] = None,
    inventory: InventoryName = None,
    language: Language = None,
    skip_unkeyed: Annotated[
        bool, typer.Option("--skip-unkeyed", help="Leave out instances that the key lacks")
    ] = False,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Store a data set, or your own text to tag. The format is recognised from the content."""
    from wsdbatch.jobs.importing import Import, import_dataset
    from wsdbatch.services.connection import connect

    maps = key or [], sensemap, keymap or []
    import_dataset(
        connect(), name, Import(paths, inventory, language, encoding, *maps, skip_unkeyed)
    )
    show_resources("dataset", form, only=name)


@datasets.command("export")
def dataset_export(
    name: Name,
    run: Annotated[str | None, typer.Option(help="Write the text with this run's senses")] = None,
    output: Output = None,
    form: TaggedFormatOption = None,
) -> None:
    """Write a data set as tagged text or, with no run, as the LVQ paper's vector file."""
    if run is None and form is None:
        return _write_vectors(name, output)
    from wsdbatch.catalogue import loading
    from wsdbatch.methods.parameters import DATASET
    from wsdbatch.services.connection import connect
    from wsdbatch.store.names import only_run, runs_meant

    if run is None:
        raise UsageError("tagged text needs a --run, whose senses it has")
    check_output(output, form)
    engine = connect().engine
    dataset = loading.ensure(engine, DATASET, name)
    with engine.connect() as connection:
        on_it = [one for one in runs_meant(connection, run) if one.dataset_id == dataset.id]
        if not on_it:
            raise UsageError(f"run {run} is not on {dataset.name}")
        run_id = only_run(connection, run, on_it).id
    return write_run(engine, run_id, output, form)


def _write_vectors(name: str, output: Path | None) -> None:
    from wsdbatch.catalogue import loading
    from wsdbatch.datasets.formats.vectors import PARAGRAPH, vector_line
    from wsdbatch.methods.parameters import DATASET
    from wsdbatch.queue.planning import cut
    from wsdbatch.services.connection import connect
    from wsdbatch.store.datasets import load_label_map, require_gold
    from wsdbatch.store.instances import load_range
    from wsdbatch.text.instances import Example

    engine = connect().engine
    dataset = loading.ensure(engine, DATASET, name)
    inventory = loading.lexicon_of(engine, dataset.id).inventory
    with engine.connect() as connection:
        require_gold(connection, dataset.id, "write as vectors")
        key_of = load_label_map(connection, dataset.id).key_of
        lines = (
            vector_line(Example(instance, tuple(map(key_of, labels))), inventory)
            for span in cut([range(dataset.details["instances"])], INSTANCES_AT_ONCE)
            for instance, labels in load_range(connection, dataset.id, span, PARAGRAPH)
        )
        write_lines(lines, output)


add_list_and_remove(datasets, "dataset")

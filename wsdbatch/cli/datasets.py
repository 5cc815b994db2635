"""Commands for data sets."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
from wsdbatch.files.reading import UTF8

if TYPE_CHECKING:
    from wsdbatch.datasets.dataset import Dataset
    from wsdbatch.text.lexicon import Lexicon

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
    from wsdbatch.catalogue.inventories import chosen_inventory
    from wsdbatch.catalogue.loading import import_dataset
    from wsdbatch.datasets.reading import read_dataset
    from wsdbatch.services.connection import connect
    from wsdbatch.text.identification import require_language

    def read(lexicon: "Lexicon") -> "Dataset":
        require_language(language, lexicon)
        maps = sensemap, keymap or []
        return read_dataset(paths, lexicon, key or [], encoding, *maps, skip_unkeyed, not language)

    import_dataset(connect().engine, name, chosen_inventory(inventory, language), read)
    show_resources("dataset", form, only=name)


@datasets.command("export")
def dataset_export(name: Name, output: Output = None) -> None:
    """Write a data set as the LVQ paper's vector file."""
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

"""Commands for sense inventories."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import Encoding, InventoryName, Name, Paths, file_option, group
from wsdbatch.cli.output import Format, FormatOption, show_dicts
from wsdbatch.cli.resources import show_resources
from wsdbatch.files.reading import UTF8

app = typer.Typer()
app.add_typer(
    inventories := group("Import, list and remove wordnets and dictionaries."), name="inventory"
)


@inventories.command("import")
def inventory_import(
    name: Name,
    paths: Paths,
    language: Annotated[
        str | None, typer.Option(help="Of its words, such as es, if the file does not say")
    ] = None,
    keymap: Annotated[
        list[Path] | None, file_option("For a list of candidates: its ids, with WordNet's offsets")
    ] = None,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Store a wordnet or a dictionary. The format is recognised from the content."""
    from wsdbatch.catalogue.importing import import_inventory
    from wsdbatch.services.connection import connect

    import_inventory(connect().engine, name, paths, language, keymap or [], encoding)
    show_resources("inventory", form, only=name)


@inventories.command("list")
def inventory_list(form: FormatOption = Format.TABLE) -> None:
    """Show those that are stored, and those that load by name."""
    show_resources("inventory", form)


@inventories.command()
def remove(name: Name) -> None:
    """Delete one that no data set needs."""
    from wsdbatch.services.connection import connect
    from wsdbatch.store.inventories import remove_inventory

    with connect().engine.begin() as connection:
        remove_inventory(connection, name)


@app.command()
def convert(
    senses: Annotated[
        list[str], typer.Argument(help="Such as bank%1:14:00::, 08420278-n, bank.n.02 or i81364")
    ],
    inventory: InventoryName = None,
    to: Annotated[str | None, typer.Option(help="Another inventory  [default: the same]")] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show a meaning's words and all its names, in one inventory or another."""
    from wsdbatch.analysis.conversion import COLUMNS, converted

    show_dicts(COLUMNS, converted(senses, inventory, to), form)

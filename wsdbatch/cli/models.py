"""Commands for models: encoders, and the taggers that have been trained from them."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import Name, Parameters, group
from wsdbatch.cli.output import Format, FormatOption, show, show_dicts
from wsdbatch.common.progress import notice

KINDS = {"model": "encoder", "trained": "trained"}  # of resource, and as they are shown

app = typer.Typer()
app.add_typer(commands := group("List, move and remove encoders and taggers."), name="model")


@commands.command("list")
def model_list(form: FormatOption = Format.TABLE) -> None:
    """Show the encoders and the trained taggers that are stored."""
    from wsdbatch.catalogue.loading import described
    from wsdbatch.services.connection import connect

    engine = connect().engine
    rows = [row | {"kind": KINDS[kind]} for kind in KINDS for row in described(engine, kind)]
    checksum = [] if form is Format.TABLE else ["checksum"]
    show_dicts(["name", "state", "megabytes", *checksum, "kind"], rows, form)


@commands.command("remove")
def model_remove(name: Name) -> None:
    """Delete one that no job needs. An encoder's vectors go with it."""
    from wsdbatch.catalogue.loading import remove_model
    from wsdbatch.services.connection import connect

    remove_model(connect().engine, name)


@commands.command("export")
def model_export(
    name: Annotated[str, typer.Argument(help="A trained tagger, such as tagger-quick")],
    output: Annotated[Path, typer.Option("-o", "--output", dir_okay=False, help="The file")],
) -> None:
    """Write a trained tagger as one file."""
    from wsdbatch.analysis.model_files import export_model
    from wsdbatch.services.connection import connect

    export_model(connect().engine, name, output)


@commands.command("import")
def model_import(
    path: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="From `model export`")],
    name: Annotated[str | None, typer.Option(help="[default: the one that it had]")] = None,
) -> None:
    """Store a tagger that was trained elsewhere."""
    from wsdbatch.analysis.model_files import import_model
    from wsdbatch.services.connection import connect

    notice(f"Imported {import_model(connect().engine, path, name)}")


@commands.command("fit")
def model_fit(
    method: Annotated[str, typer.Argument(help="gloss or encoder")],
    parameters: Parameters = None,
    on: Annotated[str, typer.Option(help="A built-in data set")] = "semcor",
    words: Annotated[int, typer.Option(min=1, help="How many words to draw from it")] = 750,
    form: FormatOption = Format.TABLE,
) -> None:
    """Fit the weights of a method's terms again, as for another encoder. Needs no services."""
    from wsdbatch.analysis.refitting import refit
    from wsdbatch.methods.neural.weights import as_text
    from wsdbatch.methods.parameters import parse_assignments

    before, fit = refit(method.lower(), parse_assignments(parameters or []), on.lower(), words)
    rows = [(term, before[term], weight) for term, weight in fit.weights.items()]
    show(["term", "before", "fitted"], rows, form)
    accuracies = f"{fit.accuracy_before:.3f} to {fit.accuracy:.3f}"
    notice(f"On the {fit.instances:,} instances fitted, accuracy goes from {accuracies}")
    notice(f"To use them, give weights={as_text(fit.weights)}")

"""The command that runs a method in this process."""

from typing import Annotated

import typer

from wsdbatch.cli.options import Parameters
from wsdbatch.cli.output import Format, FormatOption, show_dicts
from wsdbatch.errors import WsdError

app = typer.Typer()


@app.command("try")
def try_method(
    dataset: Annotated[str, typer.Argument(help="See `wsdbatch dataset list`")],
    method: Annotated[str, typer.Argument(help="An installed one, or FILE.py:CLASS")],
    parameters: Parameters = None,
    word: Annotated[str | None, typer.Option(help="Only this lemma, as in bank or bank.n")] = None,
    instance: Annotated[list[str] | None, typer.Option(help="Only the one with this id")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many instances")] = 5,
    pdb: Annotated[bool, typer.Option("--pdb", help="Open the debugger if it raises")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Run a method on a few instances, with no worker, so that it can be debugged."""
    from wsdbatch.analysis import trial
    from wsdbatch.methods.parameters import parse_assignments
    from wsdbatch.services.connection import connect

    grid, wanted = parse_assignments(parameters or []), trial.Wanted(word, instance or [], limit)
    try:
        rows = trial.try_method(connect().engine, dataset, method, grid, wanted)
    except Exception as error:
        if pdb and not isinstance(error, WsdError):
            from pdb import post_mortem

            print(repr(error))
            post_mortem(error.__traceback__)
        raise
    show_dicts(trial.COLUMNS if form.is_for_programs else trial.COLUMNS[:-2], rows, form)

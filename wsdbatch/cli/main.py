"""The `wsdbatch` command, and the way its errors reach the user."""

import atexit
import gc
import io
import os
import sys
import traceback
from typing import Annotated

import typer

from wsdbatch import __version__
from wsdbatch.cli import (
    analysis,
    answers,
    artifacts,
    datasets,
    demo,
    experiments,
    inventories,
    jobs,
    models,
    results,
    services,
    sources,
    table,
    tagging,
    trial,
    words,
)
from wsdbatch.common.terminal import make_logs_printable, printable_lines
from wsdbatch.errors import UsageError, WsdError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, passwords among them
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (
    demo,
    jobs,
    trial,
    results,
    table,
    analysis,
    answers,
    experiments,
    tagging,
    words,
    services,
    datasets,
    inventories,
    sources,
    models,
    artifacts,
):
    app.add_typer(module.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"wsdbatch {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Run word sense disambiguation experiments, and query their results."""


def main() -> None:
    # Workers' processes are the parallelism. One thread each keeps every sum in one order, also
    # when `explain` repeats it.
    for library in "OMP", "OPENBLAS", "MKL":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    gc.set_threshold(500_000)  # imports and corpora make millions of objects, and few cycles
    atexit.register(gc.freeze)  # or Python spends a tenth of a second on its last collection
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as files are read
    make_logs_printable()
    try:
        # Standing alone, Typer would print its errors itself, with the user's text as it is.
        sys.exit(app(prog_name="wsdbatch", standalone_mode=False) or 0)
    except Exception as error:
        if hasattr(error, "show") and hasattr(error, "exit_code"):  # Typer's, for a wrong call
            error.show(usage := io.StringIO())
            _print_error(usage.getvalue())
            sys.exit(error.exit_code)
        if (message := _explanation(error)) is None:
            sys.excepthook = lambda *info: _print_error("".join(traceback.format_exception(*info)))
            raise
        _print_error(f"Error: {message}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _print_error(text: str) -> None:
    print(printable_lines(text.rstrip()), file=sys.stderr)


def _explanation(error: Exception) -> str | None:
    """What to tell the user, or None for a fault of this program."""
    if isinstance(error, WsdError | OSError):
        return str(error)
    import psycopg

    from wsdbatch.store.database import UTF8_CURE, is_encoding_error

    cause = getattr(error, "orig", error)
    if is_encoding_error(cause):
        return f"the database cannot hold this text, because it is not in UTF8. {UTF8_CURE}"
    if isinstance(cause, psycopg.OperationalError | psycopg.errors.InsufficientPrivilege):
        return f"PostgreSQL: {cause}"
    if isinstance(cause, psycopg.errors.ForeignKeyViolation):
        return "something that this needs has just been removed; try again"
    return None

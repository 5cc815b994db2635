"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

import typer

CORPUS_HELP = "Files or folders of text, CoNLL-U or BNC XML, or names of NLTK corpora"

Name = Annotated[str, typer.Argument(help="The name to use in other commands")]
Paths = Annotated[list[Path], typer.Argument(exists=True, help="Files or folders")]
Job = Annotated[int | None, typer.Argument(help="A job's id", show_default=False)]
Wait = Annotated[bool, typer.Option("--wait", help="Follow the work until it ends")]
Encoding = Annotated[str, typer.Option(help="The encoding of text files; XML declares its own")]


def file_option(help: str) -> Any:
    return typer.Option(exists=True, dir_okay=False, help=help)


def group(help: str) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True)

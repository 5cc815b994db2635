"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

import typer

from wsdbatch.errors import UnknownNameError
from wsdbatch.lexicon.words import PARTS_OF_SPEECH, pos_of_tag

Name = Annotated[str, typer.Argument(help="The name to use in other commands")]
Paths = Annotated[list[Path], typer.Argument(exists=True, help="Files or folders")]
Job = Annotated[int | None, typer.Argument(help="A job's id", show_default=False)]
Wait = Annotated[bool, typer.Option("--wait", help="Follow the work until it ends")]
Encoding = Annotated[str, typer.Option(help="The encoding of text files; XML declares its own")]


def file_option(help: str) -> Any:
    return typer.Option(exists=True, dir_okay=False, help=help)


def group(help: str) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True)


def parts_of_speech(listed: list[str] | None) -> tuple[str, ...]:
    """`--pos n,v` and `--pos noun --pos verb` are the same. None given means all."""
    tags = [tag for text in listed or [] for tag in text.split(",")]
    for tag in tags:
        if pos_of_tag(tag) not in PARTS_OF_SPEECH:
            raise UnknownNameError("part of speech", tag, PARTS_OF_SPEECH)
    return tuple(map(pos_of_tag, tags)) or PARTS_OF_SPEECH

"""Arguments and options that several commands take."""

import codecs
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

CORPUS_HELP = "Files or folders of text, CoNLL-U or BNC XML, or names of NLTK corpora"

Name = Annotated[str, typer.Argument(help="The name to use in other commands")]
Paths = Annotated[list[Path], typer.Argument(exists=True, help="Files or folders")]
Job = Annotated[int | None, typer.Argument(help="A job's id", show_default=False)]
Wait = Annotated[bool, typer.Option("--wait", help="Follow the work until it ends")]
RunId = Annotated[int, typer.Argument(help="A run's id, as `wsdbatch results` shows it")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", dir_okay=False, readable=False, help="A file  [default: print]"),
]
Parameters = Annotated[
    list[str] | None, typer.Argument(help="name=value, or name=value,value for a sweep")
]
InventoryName = Annotated[
    str | None, typer.Option(help="The wordnet or dictionary  [default: wn30, or the language's]")
]
Language = Annotated[
    str | None, typer.Option(help="Of the text, such as es; with it, the text is not checked")
]
Pos = Annotated[list[str] | None, typer.Option(help="Only these of n, v, a, r")]


class Image(StrEnum):
    PNG = "png"
    SVG = "svg"
    PDF = "pdf"


ImageOption = Annotated[Image, typer.Option(case_sensitive=False, help="The format of plots")]


def _known_encoding(name: str) -> str:
    try:
        "text".encode(name)
    except LookupError:
        raise typer.BadParameter(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


Encoding = Annotated[
    str, typer.Option(callback=_known_encoding, help="Of text files; XML may declare its own")
]


def file_argument(help: str) -> Any:
    return typer.Argument(exists=True, dir_okay=False, help=help)


def file_option(help: str) -> Any:
    return typer.Option(exists=True, dir_okay=False, help=help)


def group(help: str) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True)

"""Arguments and options that several commands take."""

import codecs
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from wsdbatch.errors import UsageError
from wsdbatch.scoring.groupings import Grouping

CORPUS_HELP = "Files or folders of text, CoNLL-U or BNC XML, or names of NLTK corpora"

Name = Annotated[str, typer.Argument(help="The name to use in other commands")]
Paths = Annotated[list[Path], typer.Argument(exists=True, help="Files or folders")]
Job = Annotated[int | None, typer.Argument(help="A job's id", show_default=False)]
Wait = Annotated[bool, typer.Option("--wait", help="Follow the work until it ends")]
RunId = Annotated[str, typer.Argument(help="A run's id, a system's name, or NAME@DATASET")]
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

SPLITS = "pos, source, word, polysemy, first, seen, seen-word, frequency or supersense"
Source = Annotated[list[str] | None, typer.Option(help="Only these parts of `all`")]
Only = Annotated[
    list[str] | None,
    typer.Option(help="Only one part of any split, such as seen=no or polysemy=2,3"),
]
Train = Annotated[
    str | None, typer.Option(help="The training set that seen, seen-word and frequency are about")
]
Grain = Annotated[str | None, typer.Option(help="fine, coarse, mixed or supersense")]
Average = Annotated[
    str, typer.Option(help="micro (over instances), macro (over words) or sense (over gold senses)")
]
Against = Annotated[str | None, typer.Option(help="Mark significant differences from this system")]
Unit = Annotated[
    Grouping, typer.Option(case_sensitive=False, help="What the tests take to be independent")
]
Resamples = Annotated[int, typer.Option(min=100, max=10**6)]
Seed = Annotated[int, typer.Option(min=0)]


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


def conditions(only: list[str] | None) -> dict[str, list[str]]:
    """The values of each split that `--only` names."""
    found: dict[str, list[str]] = {}
    for text in only or []:
        split, _, values = text.partition("=")
        if not values.strip(" ,"):
            raise UsageError(f"--only takes split=value, such as seen=no, not {text!r}")
        found.setdefault(split.strip(), []).append(values)
    return found


def file_argument(help: str) -> Any:
    return typer.Argument(exists=True, dir_okay=False, help=help)


def file_option(help: str) -> Any:
    return typer.Option(exists=True, dir_okay=False, help=help)


def group(help: str) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True)

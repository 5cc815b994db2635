"""Commands that tag a corpus, and show it tagged."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from wsdbatch.cli.options import Encoding, InventoryName, Language, Output, RunId
from wsdbatch.cli.output import Format, FormatOption, show
from wsdbatch.cli.tagged_output import TaggedFormatOption, check_output, write_run
from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.files.reading import UTF8

STANDARD_INPUT = "-"

app = typer.Typer()


@app.command()
def tag(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH… [NAME=VALUE]…",
            help="Files or folders, or - for standard input; then the method's parameters",
        ),
    ] = None,
    output: Output = None,
    method: Annotated[
        str | None, typer.Option(help="Any  [default: tagger once it is trained, or else lesk]")
    ] = None,
    inventory: InventoryName = None,
    language: Language = None,
    encoding: Encoding = UTF8,
    form: TaggedFormatOption = None,
) -> None:
    """Import text, tag it and write it out. The same command again goes on where it stopped."""
    from wsdbatch.jobs.importing import Import
    from wsdbatch.jobs.tagging import tag_files
    from wsdbatch.methods.parameters import parse_assignments
    from wsdbatch.services.connection import connect

    given = arguments or []
    assignments = [one for one in given if "=" in one and not Path(one).exists()]
    grid = parse_assignments(assignments)
    with _paths([one for one in given if one not in assignments]) as paths:
        files = Import(paths, inventory, language, encoding, to_tag=True)
        check_output(output, form, files.found[0])
        service = connect()
        run_id = tag_files(service, files, method, grid)
    write_run(service.engine, run_id, output, form)


@app.command()
def concordance(
    run: RunId,
    word: Annotated[str, typer.Argument(help="A word or expression, in any form")],
    sense: Annotated[str | None, typer.Option(help="Only this sense, or supersense")] = None,
    width: Annotated[int, typer.Option(min=1, help="Characters on each side")] = 40,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show each use of a word in its context, with the sense that a run gave it."""
    from wsdbatch.analysis.concordance import CONCORDANCE_COLUMNS, concordance_lines
    from wsdbatch.services.connection import connect

    with connect().engine.connect() as connection:
        lines = concordance_lines(connection, run, word, sense, width)
        if (first := next(lines, None)) is None:
            notice(f"Run {run} gave {word!r} no {'such ' * bool(sense)}sense anywhere")
        lines = chain([first] if first else [], lines)
        if form is Format.TABLE:  # the left context ends at the word
            lines = (
                (name, left.rjust(width, "\N{NO-BREAK SPACE}"), *rest)
                for name, left, *rest in lines
            )
        show(CONCORDANCE_COLUMNS, lines, form, hide_empty_columns=True)


@contextmanager
def _paths(names: Sequence[str]) -> Iterator[list[Path]]:
    """A pipe is copied to a file, since its format and checksum are needed before it is read."""
    if not names and sys.stdin.isatty():
        raise UsageError("name the files or folders to tag, or pipe text in")
    with TemporaryDirectory() as folder:
        paths = list(map(Path, names or [STANDARD_INPUT]))
        for path in paths:
            if str(path) != STANDARD_INPUT and not path.exists():
                raise UsageError(f"there is no file or folder {str(path)!r}")
        if not all(path.is_file() or path.is_dir() for path in paths):
            if paths[1:]:
                raise UsageError("standard input or a pipe cannot be tagged together with files")
            source = sys.stdin.buffer if str(paths[0]) == STANDARD_INPUT else paths[0].open("rb")
            paths = [Path(folder, "stdin")]
            with source, paths[0].open("wb") as copy:
                shutil.copyfileobj(source, copy)
        yield paths

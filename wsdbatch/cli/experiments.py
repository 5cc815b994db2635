"""The command that runs a whole experiment."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import CORPUS_HELP, Encoding, Image, ImageOption
from wsdbatch.cli.output import Format, FormatOption, show_dicts
from wsdbatch.common.progress import notice
from wsdbatch.common.terminal import printable_line
from wsdbatch.files.reading import UTF8

app = typer.Typer()


@app.command()
def reproduce(
    experiment: Annotated[str, typer.Argument(help="voting, lvq, or a TOML file of your own")],
    corpus: Annotated[list[str] | None, typer.Argument(help=CORPUS_HELP)] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for figures")] = Path(),
    image: ImageOption = Image.PNG,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Run an experiment, with published figures beside measured ones."""
    from wsdbatch.analysis.experiments.description import find_experiment, read_experiment
    from wsdbatch.analysis.experiments.running import COLUMNS, run_experiment
    from wsdbatch.analysis.reports import plots
    from wsdbatch.services.connection import connect

    path = find_experiment(experiment)
    described = read_experiment(path)
    results = run_experiment(connect(), described, corpus or [], encoding)
    tables = list(zip(described.table, results, strict=True))
    if form is Format.TABLE:
        for table, rows in tables:
            print(f"\n{printable_line(table.title)}\n")
            show_dicts([c for c in COLUMNS if any(r.get(c) is not None for r in rows)], rows, form)
            print(f"\n{printable_line(table.note)}" * bool(table.note))
    else:
        everything = [row | {"table": table.title} for table, rows in tables for row in rows]
        show_dicts(["table", *COLUMNS], everything, form)
    for table, rows in tables:
        if table.figure:
            target = output / f"{path.stem}-{table.figure}.{image}"
            plots.save(plots.plot_table(table.title, table.metric, rows), target)
            notice(f"Wrote {target}")

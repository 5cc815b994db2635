"""The command that writes the table of a paper."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli import options, paper_layouts
from wsdbatch.cli.output import Format, FormatOption, lines_of, write_lines
from wsdbatch.common.progress import notice
from wsdbatch.files.reading import UTF8
from wsdbatch.scoring.groupings import Grouping

app = typer.Typer()


@app.command()
def table(
    runs: Annotated[list[str], typer.Argument(help="Runs' ids, or systems' names")],
    against: options.Against = None,
    by: Annotated[
        list[str] | None,
        typer.Option(help=f"Columns: dataset, grain, {options.SPLITS}  [default: source,pos]"),
    ] = None,
    dataset: Annotated[list[str] | None, typer.Option(help="Only these, in this order")] = None,
    pos: options.Pos = None,
    source: options.Source = None,
    only: options.Only = None,
    train: options.Train = None,
    grain: options.Grain = None,
    average: options.Average = "micro",
    published: Annotated[
        bool, typer.Option("--published", help="Add the published figures that wsdbatch knows")
    ] = False,
    figures: Annotated[
        Path | None, options.file_option("Published figures to add: system, dataset, pos, f1")
    ] = None,
    unit: options.Unit = Grouping.SENTENCE,
    resamples: options.Resamples = 10_000,
    seed: options.Seed = 0,
    encoding: options.Encoding = UTF8,
    form: FormatOption = Format.TABLE,
    output: options.Output = None,
) -> None:
    """Show systems' F1 by data set and part of speech, as papers do."""
    from wsdbatch.analysis.comparison import Test
    from wsdbatch.analysis.selection import Selection, as_list
    from wsdbatch.analysis.table.building import Layout, build_table
    from wsdbatch.services.connection import connect
    from wsdbatch.store.names import all_runs_meant

    selection = Selection.of(options.conditions(only), pos, source, train, grain, average)
    layout = Layout(as_list(by), against, published, figures, encoding, as_list(dataset))
    with connect().engine.connect() as connection:
        meant = all_runs_meant(connection, runs)
        built = build_table(connection, meant, layout, selection, Test(unit, resamples, seed))
    if published and not any(row.is_published for row in built.rows):
        notice("wsdbatch has no published F1 for these columns; --figures takes your own")
    if form.is_for_programs:
        rows = built.dicts()
        write_lines(lines_of(list(rows[0]), [list(row.values()) for row in rows], form), output)
    else:
        write_lines(paper_layouts.LAYOUTS[form](built), output)
    if any(run.state != "done" for run in meant):
        raise typer.Exit(1)

"""Commands that read results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wsdbatch.cli import options
from wsdbatch.cli.output import Format, FormatOption, show, show_dicts
from wsdbatch.common.progress import notice

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from wsdbatch.store.queries import RowStream

app = typer.Typer()

SCORES = ["total", "attempted", "correct", "precision", "recall", "f1"]


@app.command()
def results(
    jobs: Annotated[
        list[str] | None,
        typer.Argument(help="Jobs' ids, or systems' names  [default: the latest job]"),
    ] = None,
    run: Annotated[list[str] | None, typer.Option(help="A run's id, in the place of a job")] = None,
    by: Annotated[
        str, typer.Option(help=f"run, seed, instance, sense, grain, {options.SPLITS}")
    ] = "run",
    average: options.Average = "micro",
    pos: options.Pos = None,
    source: options.Source = None,
    only: options.Only = None,
    train: options.Train = None,
    grain: options.Grain = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show the scores of jobs."""
    from wsdbatch.analysis import results as reading
    from wsdbatch.analysis.selection import Selection
    from wsdbatch.jobs.control import latest_evaluation
    from wsdbatch.services.connection import connect
    from wsdbatch.store.names import all_runs_meant

    by = by.lower()
    selection = Selection.of(options.conditions(only), pos, source, train, grain, average)
    with connect().engine.connect() as connection:
        named = reading.runs_of(
            connection, jobs or ([] if run else [latest_evaluation(connection)])
        )
        runs = list(
            {one.id: one for one in [*named, *all_runs_meant(connection, run or [])]}.values()
        )
        rows = reading.results(connection, runs, by, selection)
        if "state" in rows.columns:
            show_runs(rows, form)
            show_seed_means(connection, runs, form)
            return
        if by == reading.BY_SEED:
            _show_means(rows, form)
        else:
            # People are spared the columns that this kind of data leaves empty.
            show(*_for_reading(rows, runs, form), form, hide_empty_columns=by == "instance")
    if description := selection.for_splits([by]).description:
        notice(f"Scores are {description}.")
    if any(one.state != "done" for one in runs):
        raise typer.Exit(1)


@app.command()
def sql(
    query: Annotated[str, typer.Argument(help="One SELECT; start from the view run_scores")],
    form: FormatOption = Format.TABLE,
) -> None:
    """Run a read-only query."""
    from wsdbatch.services.connection import connect
    from wsdbatch.store.queries import read_only_query

    with read_only_query(connect().engine, query) as rows:
        show(*rows, form)


def show_runs(rows: "RowStream", form: Format) -> None:
    """To fit a page, people are shown fewer columns, and no parameter that is at its default."""
    if form.is_for_programs:
        show(*rows, form)
        return
    from wsdbatch.analysis.reports.labels import params_to_show

    runs = rows.dicts()
    for run, params in zip(runs, params_to_show(runs), strict=True):
        run["params"] = params
    system = ["dataset", *["name"] * any(map(_has_own_name, runs)), "method", "params"]
    columns = ["job_id", "run_id", *system, "state", *SCORES]
    show_dicts(columns if form is Format.TABLE else [*system, *SCORES[-3:]], runs, form)


def show_seed_means(connection: "Connection", runs: Sequence[Any], form: Format) -> None:
    """In a terminal, a sweep over seeds has its means and deviations under its runs."""
    from wsdbatch.analysis.results import seed_means

    if form is Format.TABLE and runs[1:] and (means := seed_means(connection, runs)).values:
        print()
        _show_means(means, form)


def _show_means(rows: "RowStream", form: Format) -> None:
    if form.is_for_programs:
        show(*rows, form)
        return
    from wsdbatch.analysis.reports.labels import params_to_show
    from wsdbatch.analysis.systems import title_of

    means = rows.dicts()
    for row, params in zip(means, params_to_show(means), strict=True):
        row["system"] = title_of(row["name"], row["method"], params)
    show_dicts(["run_ids", "dataset", "system", "seeds", "mean_f1", "sd_f1"], means, form)


def _has_own_name(run: dict[str, Any]) -> bool:
    return run["name"] not in (None, run["method"])


def _for_reading(rows: "RowStream", runs: Sequence[Any], form: Format) -> "RowStream":
    """People get the data set and a short title for the system, next to the run's id."""
    if form.is_for_programs:
        return rows
    from wsdbatch.analysis.results import SYSTEM_COLUMNS
    from wsdbatch.analysis.systems import titles_of

    titles, dataset = titles_of(runs), rows.columns.index("dataset")
    rest = [at for at, name in enumerate(rows.columns) if at and name not in SYSTEM_COLUMNS]
    return rows._replace(
        columns=["run_id", "dataset", "system", *(rows.columns[at] for at in rest)],
        values=((r[0], r[dataset], titles[r[0]], *(r[at] for at in rest)) for r in rows.values),
    )

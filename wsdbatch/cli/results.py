"""Commands that read results."""

from typing import TYPE_CHECKING, Annotated

import typer

from wsdbatch.cli.output import Format, FormatOption, show, show_dicts
from wsdbatch.errors import UsageError

if TYPE_CHECKING:
    from wsdbatch.store.queries import RowStream

app = typer.Typer()

SCORES = ["total", "attempted", "correct", "precision", "recall", "f1"]


@app.command()
def results(
    jobs: Annotated[
        list[int] | None, typer.Argument(help="Jobs' ids  [default: the latest]")
    ] = None,
    by: Annotated[
        str, typer.Option(help="run, pos, word, instance, grain, polysemy, source, first or seen")
    ] = "run",
    average: Annotated[
        str, typer.Option(help="micro (over instances) or macro (over words)")
    ] = "micro",
    form: FormatOption = Format.TABLE,
) -> None:
    """Show the scores of jobs."""
    from wsdbatch.jobs.control import checked_job, latest_evaluation
    from wsdbatch.services.connection import connect
    from wsdbatch.store.results import job_results, shows_state
    from wsdbatch.store.runs import runs_of_jobs

    by, average = by.lower(), average.lower()
    with connect().engine.connect() as connection:
        job_ids = [checked_job(connection, job) for job in jobs or [latest_evaluation(connection)]]
        if not (runs := runs_of_jobs(connection, job_ids)):
            raise UsageError("that job is a build, which has no results")
        rows = job_results(connection, job_ids, by, average)
        if shows_state(by, average):
            show_runs(rows, form)
            return
        # People are spared the columns that this kind of data leaves empty.
        show(*rows, form, hide_empty_columns=by == "instance")
    if any(run.state != "done" for run in runs):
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
    columns = ["job_id", "run_id", "dataset", "method", "params", "state", *SCORES]
    show_dicts(columns if form is Format.TABLE else [*columns[2:5], *SCORES[-3:]], runs, form)

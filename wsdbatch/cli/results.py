"""Commands that read results."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from wsdbatch.cli.options import Job
from wsdbatch.cli.output import Format, FormatOption, show, show_dicts

if TYPE_CHECKING:
    from wsdbatch.store.results import Rows

app = typer.Typer()

SCORES = ["total", "attempted", "correct", "precision", "recall", "f1"]


class Breakdown(StrEnum):
    RUN = "run"
    POS = "pos"
    WORD = "word"
    INSTANCE = "instance"
    GRAIN = "grain"


@app.command()
def results(
    job: Job = None,
    by: Annotated[
        Breakdown, typer.Option(case_sensitive=False, help="A row for each")
    ] = Breakdown.RUN,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show the scores of a job, by default the latest."""
    from wsdbatch.jobs.control import checked_job, latest_evaluation
    from wsdbatch.jobs.service import connect
    from wsdbatch.store.results import job_results

    with connect().engine.connect() as connection:
        job_id = latest_evaluation(connection) if job is None else checked_job(connection, job)
        rows = job_results(connection, [job_id], by)
    if by is Breakdown.RUN:
        show_runs(rows, form)
    else:
        show(*rows, form)


@app.command()
def sql(
    query: Annotated[str, typer.Argument(help="One SELECT; start from the view run_scores")],
    form: FormatOption = Format.TABLE,
) -> None:
    """Run a read-only query."""
    from wsdbatch.jobs.service import connect
    from wsdbatch.store.results import read_only_query

    show(*read_only_query(connect().engine, query), form)


def show_runs(rows: "Rows", form: Format) -> None:
    """To fit a screen, the table shows only the parameters that vary or are not the default."""
    if form is not Format.TABLE:
        show(*rows, form)
        return
    runs = rows.dicts()
    shown = {
        name for run in runs for name in run["params"].items() ^ _defaults(run["method"]).items()
    }
    for run in runs:
        run["params"] = {k: v for k, v in run["params"].items() if k in dict(shown)}
    show_dicts(["job_id", "run_id", "dataset", "method", "params", "state", *SCORES], runs, form)


def _defaults(method: str) -> dict[str, object]:
    from wsdbatch.methods.parameters import parameters_of
    from wsdbatch.methods.registry import method_class, method_names

    declared = parameters_of(method_class(method)) if method in method_names() else {}
    return {name: one.default for name, one in declared.items()}

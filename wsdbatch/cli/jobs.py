"""Commands that start and steer jobs."""

import inspect
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsdbatch.cli.options import Job, Parameters, Pos, Wait, file_argument, group
from wsdbatch.cli.output import Format, FormatOption, show
from wsdbatch.cli.results import show_runs, show_seed_means
from wsdbatch.common.progress import notice
from wsdbatch.common.wording import counted
from wsdbatch.errors import OtherCodeError, WsdError
from wsdbatch.inventories.words import parts_of_speech

if TYPE_CHECKING:
    from wsdbatch.services.connection import Service
from wsdbatch.common.terminal import printable_line

app = typer.Typer()
app.add_typer(job_group := group("Manage stored jobs."), name="job")


@app.command()
def submit(
    dataset: Annotated[str, typer.Argument(help="One or several, as in A,B; see `dataset list`")],
    method: Annotated[str, typer.Argument(help="See `wsdbatch methods`")],
    parameters: Parameters = None,
    name: Annotated[str | None, typer.Option(help="The system's name, for other commands")] = None,
    pos: Pos = None,
    wait: Wait = False,
    chunk_size: Annotated[int | None, typer.Option(min=1, help="Instances in a chunk")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Reuse no earlier run's answers")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Evaluate a method on a data set."""
    from wsdbatch.jobs import submission
    from wsdbatch.jobs.request import Request
    from wsdbatch.methods.parameters import parse_assignments
    from wsdbatch.services.connection import connect

    grid = parse_assignments(parameters or [])
    wanted = parts_of_speech(pos or [])
    request = Request(dataset, method.lower(), grid, wanted, chunk_size, fresh, name=name)
    service = connect()
    job_id = submission.submit(service, request)
    notice(f"Submitted job {job_id}")
    _follow(service, [job_id], wait, form)


@app.command()
def methods(form: FormatOption = Format.TABLE) -> None:
    """List the methods, their parameters and defaults."""
    from wsdbatch.methods.parameters import as_typed, parameters_of
    from wsdbatch.methods.registry import loadable_methods

    rows = []
    for name, cls in loadable_methods().items():
        summary, uses = (inspect.getdoc(cls) or "").partition("\n")[0], list(cls().uses)
        declared = parameters_of(cls)
        defaults = {key: one.default for key, one in declared.items()}
        helps = {key: f"{one.help} ({one.accepts})" for key, one in declared.items()}
        rows.append((name, summary, uses, defaults, helps))
    if form is not Format.TABLE:
        show(["method", "summary", "uses", "params", "help"], rows, form)
        return
    for name, summary, uses, defaults, helps in rows:
        heading = f"{name}: {summary}" + (f" Uses {' and '.join(uses)}." if uses else "")
        print(printable_line(heading))
        for key, default in defaults.items():
            print(printable_line(f"  {f'{key}={as_typed(default)}':22} {helps[key]}"))
        print()


@app.command()
def status(
    job: Job = None,
    watch: Annotated[bool, typer.Option("--watch", help="Follow the work until it ends")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show how far a job has come, or all of them."""
    from wsdbatch.jobs import control, following
    from wsdbatch.services.connection import connect

    service = connect()
    with service.engine.connect() as connection:
        job_ids = (
            control.job_ids(connection) if job is None else [control.checked_job(connection, job)]
        )
    for job_id in job_ids if watch else []:
        following.wait(service, job_id)
    with service.engine.connect() as connection:
        show(*following.status(connection, job_ids), form)


@app.command()
def resume(job: Job = None, wait: Wait = False, form: FormatOption = Format.TABLE) -> None:
    """Go on with an interrupted or failed job, or with all of them."""
    from wsdbatch.jobs import control
    from wsdbatch.queue.steering import RESUMABLE
    from wsdbatch.services.connection import connect

    service = connect()
    with service.engine.connect() as connection:
        job_ids = control.job_ids(connection, RESUMABLE) if job is None else [job]
    resumed, refusals = [], []
    for job_id in job_ids:
        try:
            if control.resume(service, job_id):
                resumed.append(job_id)
        except OtherCodeError as error:
            refusals.append(str(error))
    notice(f"Resumed job {', '.join(map(str, resumed))}" if resumed else "Nothing to resume")
    _follow(service, resumed or job_ids, wait and bool(resumed), form)
    if refusals:
        raise WsdError("\n".join(refusals))


@app.command()
def cancel(job: Annotated[int, typer.Argument(help="A job's id")]) -> None:
    """End a job for good, keeping the answers that it has stored."""
    from wsdbatch.jobs import control
    from wsdbatch.services.connection import connect

    with connect().engine.begin() as connection:
        cancelled = control.cancel(connection, job)
    notice(f"Cancelled job {job}" if cancelled else f"Job {job} had already ended")


@job_group.command("remove")
def job_remove(jobs: Annotated[list[int], typer.Argument(help="The jobs' ids")]) -> None:
    """Delete jobs with their runs and answers, and the artifacts that only they use."""
    from wsdbatch.jobs import control
    from wsdbatch.services.connection import connect

    with connect().engine.begin() as connection:
        control.remove(connection, jobs)


@job_group.command("export")
def job_export(
    jobs: Annotated[list[str], typer.Argument(help="The jobs' ids, or systems' names")],
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, readable=False)],
) -> None:
    """Write finished runs, with their parameters, signatures and answers, to one file."""
    from wsdbatch.analysis.sharing.exporting import export_jobs
    from wsdbatch.services.connection import connect

    count = export_jobs(connect().engine, jobs, output)
    notice(f"Wrote {counted(count, 'run')} to {output}")


@job_group.command("import")
def job_import(
    file: Annotated[Path, file_argument("What `job export` wrote")],
    prefix: Annotated[str, typer.Option(help="Put this before the names of its systems")] = "",
    form: FormatOption = Format.TABLE,
) -> None:
    """Add a colleague's jobs, less any that are here already."""
    from wsdbatch.analysis.sharing.importing import import_jobs
    from wsdbatch.services.connection import connect

    service = connect()
    _follow(service, import_jobs(service.engine, file, prefix), False, form)


def _follow(service: "Service", job_ids: list[int], wait: bool, form: Format) -> None:
    from wsdbatch.jobs import following
    from wsdbatch.store.results import job_results
    from wsdbatch.store.runs import runs_of_jobs

    ended = [following.wait(service, job_id) for job_id in job_ids if wait]
    with service.engine.connect() as connection:
        show_runs(job_results(connection, job_ids), form)
        show_seed_means(connection, runs_of_jobs(connection, job_ids), form)
    for job in ended:
        following.require_success(job)

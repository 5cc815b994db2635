"""Commands that make findings of results: compare, explain and report."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import Image, ImageOption, RunId
from wsdbatch.cli.output import Format, FormatOption, show, show_dicts, write_lines
from wsdbatch.common.progress import notice
from wsdbatch.common.terminal import printable_line
from wsdbatch.scoring.groupings import Grouping

app = typer.Typer()


@app.command()
def compare(
    first: RunId,
    second: RunId,
    unit: Annotated[
        Grouping, typer.Option(case_sensitive=False, help="What the tests take to be independent")
    ] = Grouping.SENTENCE,
    resamples: Annotated[int, typer.Option(min=100, max=10**6)] = 10_000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    words: Annotated[int, typer.Option(min=0, help="How many to list each way")] = 10,
    form: FormatOption = Format.TABLE,
) -> None:
    """Test whether the first run's F1 differs from the second's."""
    from wsdbatch.analysis import comparison
    from wsdbatch.services.connection import connect

    with connect().engine.connect() as connection:
        compared = comparison.compare(connection, first, second, resamples, seed, words, unit)
    if form.is_for_programs:
        row = compared.as_dict()
        show_dicts(list(row), [row], form)
        return
    show_dicts(list(compared.summary), [compared.summary], form)
    verdict = "significant" if compared.summary["bootstrap_p"] < 0.05 else "not significant"
    notice(f"The difference is {verdict} at 0.05, resampling {unit}s; the interval is 95%.")
    print()
    show(comparison.WordChange._fields, [*compared.gained, *compared.lost], form)


@app.command()
def explain(
    run: RunId,
    instance: Annotated[str, typer.Argument(help="An id from `results --by instance`")],
    form: FormatOption = Format.TABLE,
) -> None:
    """Show an instance's context, candidates and evidence."""
    from wsdbatch.analysis import explanation
    from wsdbatch.services.connection import connect

    found = explanation.explain(connect().engine, run, instance)
    if form is not Format.TABLE:
        rows = found.as_dicts()
        show_dicts(list(rows[0]), rows, form)
        return
    _paragraph(f"{instance}, {'.'.join(found.instance.phrase)}: {found.outcome}")
    _paragraph(found.context, "  ")
    for candidate in found.candidates:
        score = "" if candidate.score is None else f"score {candidate.score:.6g}"
        marks = [candidate.sense, score, "[answer]" * candidate.chosen, "[gold]" * candidate.gold]
        print()
        _paragraph("  ".join(filter(None, marks)))
        _paragraph(candidate.gloss or "", "  ")
        _paragraph(
            ", ".join(f"{what} {amount:.3g}" for what, amount in candidate.evidence.items()), "  + "
        )


@app.command()
def report(
    jobs: Annotated[list[int], typer.Argument(help="The jobs' ids")],
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, readable=False)] = Path(
        "report.html"
    ),
    plots: Annotated[
        Path | None, typer.Option(file_okay=False, help="A folder for the plots")
    ] = None,
    image: ImageOption = Image.PDF,
) -> None:
    """Write one HTML page about some jobs."""
    from wsdbatch.analysis.reports.contents import gather
    from wsdbatch.analysis.reports.html import render
    from wsdbatch.analysis.reports.plots import plot_table, save
    from wsdbatch.jobs.control import checked_job
    from wsdbatch.services.connection import connect

    engine = connect().engine
    with engine.connect() as connection:
        job_ids = [checked_job(connection, job) for job in jobs]
        sections = gather(connection, job_ids)
    write_lines([render(sections)], output)
    notice(f"Wrote {output}")
    for sweep in (sweep for section in sections for sweep in section.sweeps if plots):
        path = Path(plots or "", f"job-{sweep.job_id}.{image}")
        save(plot_table(sweep.title, "F1", sweep.rows), path)
        notice(f"Wrote {path}")


def _paragraph(text: str, indent: str = "") -> None:
    if text:
        print(
            textwrap.fill(
                printable_line(text),
                100,
                initial_indent=indent,
                subsequent_indent=" " * len(indent),
            )
        )

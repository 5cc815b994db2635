"""Commands that make findings of results: compare, explain and report."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsdbatch.cli import options
from wsdbatch.cli.options import Image, ImageOption, RunId
from wsdbatch.cli.output import Format, FormatOption, show, show_dicts, write_lines
from wsdbatch.common.progress import notice
from wsdbatch.common.terminal import printable_line
from wsdbatch.scoring.groupings import Grouping

if TYPE_CHECKING:
    from wsdbatch.analysis.agreement import Agreement

app = typer.Typer()

_SIDES = ("first", "second")


@app.command()
def compare(
    first: RunId,
    second: RunId,
    by: Annotated[str | None, typer.Option(help=f"A test for each grain, {options.SPLITS}")] = None,
    pos: options.Pos = None,
    source: options.Source = None,
    only: options.Only = None,
    train: options.Train = None,
    grain: options.Grain = None,
    unit: options.Unit = Grouping.SENTENCE,
    resamples: options.Resamples = 10_000,
    seed: options.Seed = 0,
    words: Annotated[int, typer.Option(min=0, help="How many to list each way")] = 10,
    form: FormatOption = Format.TABLE,
) -> None:
    """Test whether two runs' F1 differs. On text with no gold senses, show how far they agree."""
    from wsdbatch.analysis import comparison
    from wsdbatch.analysis.agreement import Agreement
    from wsdbatch.analysis.selection import Selection
    from wsdbatch.services.connection import connect

    selection = Selection.of(options.conditions(only), pos, source, train, grain)
    test, by = comparison.Test(unit, resamples, seed), by and by.lower()
    with connect().engine.connect() as connection:
        found = comparison.compare(connection, (first, second), selection, test, by, words)
    if isinstance(found, Agreement):
        _show_agreement(found, form)
        return
    if form.is_for_programs:
        rows = [one.as_dict() for one in found]
        show_dicts(list(rows[0]), rows, form)
        return
    summary, systems, gained, lost = found[0]
    about = [(k, summary[k], systems[f"{k}_dataset"], systems[f"{k}_system"]) for k in _SIDES]
    show(["side", "run_id", "dataset", "system"], about, form)
    print()
    show_dicts([key for key in summary if key not in _SIDES], [one.summary for one in found], form)
    if systems["subset"]:
        notice(f"Scores are {systems['subset']}.")
    how = f"at {comparison.LEVEL}, resampling {unit}s"
    if by:
        count = sum(one.summary["corrected_p"] < comparison.LEVEL for one in found)
        notice(f"{count} of {len(found)} are significant {how}, after Holm's correction.")
        return
    verdict = "significant" if summary["bootstrap_p"] < comparison.LEVEL else "not significant"
    notice(f"The difference is {verdict} {how}; the interval is 95%.")
    print()
    show(comparison.WordChange._fields, [*gained, *lost], form)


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
    _paragraph(found.system)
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
    jobs: Annotated[list[str], typer.Argument(help="The jobs' ids, or systems' names")],
    against: options.Against = None,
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
    from wsdbatch.analysis.results import runs_of
    from wsdbatch.services.connection import connect

    with connect().engine.connect() as connection:
        report = gather(connection, runs_of(connection, jobs), against)
    write_lines([render(report)], output)
    notice(f"Wrote {output}")
    for sweep in (sweep for section in report.sections for sweep in section.sweeps if plots):
        path = Path(plots or "", f"{sweep.file_stem}.{image}")
        save(plot_table(sweep.title, "F1", sweep.rows), path)
        notice(f"Wrote {path}")


def _show_agreement(found: "Agreement", form: Format) -> None:
    summary, systems, disputed = found
    if form.is_for_programs:
        show_dicts(list(row := found.as_dict()), [row], form)
        return
    about = [
        (side, summary[side], systems["dataset"], systems[f"{side}_system"]) for side in _SIDES
    ]
    show(["side", "run_id", "dataset", "system"], about, form)
    print()
    show_dicts([key for key in summary if key not in _SIDES], [summary], form)
    if disputed:
        print()
        show(disputed[0]._fields, disputed, form)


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

"""The report as one HTML page that needs nothing else."""

import io
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from wsdbatch import __version__
from wsdbatch.analysis.reports.contents import MAX_ERRORS, Report
from wsdbatch.analysis.reports.plots import plot_table
from wsdbatch.analysis.reports.sweeps import Sweep


def render(report: Report) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("page")), autoescape=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters |= {"svg": _svg, "percent": _percent}
    page = templates.get_template("report.html")
    return page.render(**report._asdict(), version=__version__, max_errors=MAX_ERRORS)


def _svg(sweep: Sweep) -> str:
    text = io.StringIO()
    plot_table(sweep.title, "F1", sweep.rows).savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()[text.getvalue().index("<svg") :]


def _percent(fraction: object) -> str:
    return f"{100 * fraction:.1f}" if isinstance(fraction, int | float) else ""

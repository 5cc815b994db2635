"""Plots of scores."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wsdbatch.files.output import output_stream

Row = Mapping[str, Any]

matplotlib.rcParams["text.parse_math"] = False  # a label with dollar signs stays text
matplotlib.rcParams["svg.fonttype"] = "none"


def plot_table(title: str, metric: str, rows: Sequence[Row]) -> Figure:
    """Measured figures are solid lines, published ones dashed. One with no setting is level.

    A measured figure with an `sd` has a band of that width on each side.
    """
    rows = [row for row in rows if row["setting"] != "mean"]
    settings = list(dict.fromkeys(row["setting"] for row in rows if row["setting"]))
    many = len(settings) > 20
    figure = Figure(figsize=(max(9, len(settings) / 6), 5), layout="constrained")
    axes = figure.subplots()
    series = defaultdict(list)
    for row in rows:
        series[row["series"]].append(row)
    for number, (label, series_rows) in enumerate(series.items()):
        for column, line, marker in ("measured", "-", "o"), ("published", "--", "x"):
            points = [
                (row["setting"], row[column]) for row in series_rows if row.get(column) is not None
            ]
            name = label if column == "measured" else f"{label}, published"
            style: dict[str, Any] = {"color": f"C{number}", "label": name, "linestyle": line}
            if points and not points[0][0]:
                axes.axhline(points[0][1], **style)
            elif points:
                places = [settings.index(setting) for setting, _ in points]
                style |= {"marker": marker, "markersize": 5} | ({"linestyle": ""} if many else {})
                axes.plot(places, [score for _, score in points], **style)
        _draw_band(axes, series_rows, settings, f"C{number}")
    axes.set_xticks(range(len(settings)), settings, rotation=90 if many else 0)
    swept = next((row["swept"] for row in rows if row.get("swept")), "")
    axes.set(title=title, xlabel=swept, ylabel=metric)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _draw_band(axes: Axes, rows: Sequence[Row], settings: Sequence[str], colour: str) -> None:
    if not (spread := [row for row in rows if row.get("sd") is not None]):
        return
    low, high = ([row["measured"] + sign * row["sd"] for row in spread] for sign in (-1, 1))
    style: dict[str, Any] = {"color": colour, "alpha": 0.2, "linewidth": 0}
    if spread[0]["setting"]:
        axes.fill_between([settings.index(row["setting"]) for row in spread], low, high, **style)
    else:
        axes.axhspan(low[0], high[0], **style)


def save(figure: Figure, path: Path) -> None:
    with output_stream(path) as stream:
        figure.savefig(stream, format=path.suffix.removeprefix("."), dpi=150)

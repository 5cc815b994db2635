"""The curve of each job that is a sweep."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from wsdbatch.analysis.reports.labels import label
from wsdbatch.analysis.systems import SEED

Row = dict[str, Any]


class Sweep(NamedTuple):
    file_stem: str
    title: str
    rows: list[Row]  # as `plot_table` takes them


def sweeps_of(
    runs: Sequence[Row], baseline: Row, datasets_of_job: Mapping[int, int]
) -> Iterator[Sweep]:
    """For each job, F1 along the parameter with most values, and a line for each of the others'."""
    for job_id in sorted({run["job_id"] for run in runs}):
        of_job = sorted((run for run in runs if run["job_id"] == job_id), key=lambda r: r["run_id"])
        first = of_job[0]
        values = {name: {run["params"].get(name) for run in of_job} for name in first["params"]}
        if not (swept := [name for name in values if len(values[name]) > 1]):
            continue
        if others := [name for name in swept if name != SEED]:
            axis = max(others, key=lambda name: (_has_numbers(values[name]), len(values[name])))
            rows = _means(of_job, axis, others)
        else:
            rows = [*_means(of_job, SEED, []), _mean(of_job) | {"series": "mean", "setting": ""}]
        rows.append({"series": baseline["label"], "setting": "", "measured": baseline["f1"]})
        stem = f"job-{job_id}" + f"-{first['dataset']}" * (datasets_of_job[job_id] > 1)
        title = f"Job {job_id}: {first['name'] or first['method']} on {first['dataset']}"
        yield Sweep(stem, title + ", mean ± sd over seeds" * (SEED in swept), rows)


def _has_numbers(values: set[Any]) -> bool:
    return not all(isinstance(value, str) for value in values)


def _means(runs: Sequence[Row], axis: str, swept: Sequence[str]) -> list[Row]:
    """Numbers come before words such as `all`."""
    points = defaultdict(list)
    for run in sorted(runs, key=lambda r: (isinstance(r["params"][axis], str), r["params"][axis])):
        series = label({name: run["params"][name] for name in swept if name != axis})
        points[series or run["method"], str(run["params"][axis])].append(run)
    return [
        _mean(of_seeds) | {"series": series, "setting": setting, "swept": axis}
        for (series, setting), of_seeds in points.items()
    ]


def _mean(runs: Sequence[Row]) -> Row:
    scores = [run["f1"] for run in runs]
    return {"measured": fmean(scores), "sd": stdev(scores) if scores[1:] else None}

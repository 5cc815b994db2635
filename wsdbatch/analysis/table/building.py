"""Fills a table once, for every format to be written from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from wsdbatch.analysis.comparison import LEVEL, Test
from wsdbatch.analysis.reports.labels import params_to_show
from wsdbatch.analysis.selection import Selection
from wsdbatch.analysis.systems import SEED, System, systems_of, title_of, with_runs_named
from wsdbatch.analysis.table.columns import TOGETHER, Column, choose_columns
from wsdbatch.analysis.table.published import Figures, built_in_figures, read_figures
from wsdbatch.analysis.tallying import Part, Tallier
from wsdbatch.common.wording import counted
from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.files.reading import UTF8
from wsdbatch.scoring.tallies import Tallies, difference_p, holm
from wsdbatch.store import resources
from wsdbatch.store.names import Reference, runs_meant, shortest_reference
from wsdbatch.store.results import only_finished
from wsdbatch.store.runs import signatures_read

MEASURED, IMPORTED, PUBLISHED = "measured", "imported", "published"


@dataclass
class Cell:
    f1: float  # in percent; the mean, if there are several seeds
    sd: float | None = None
    seeds: int = 1
    p: float | None = None  # corrected
    sign: int = 0  # of a significant difference
    is_best: bool = False


class Row(NamedTuple):
    title: str
    kind: str
    cells: list[Cell | None]
    runs: Sequence[Any] = ()

    @property
    def heading(self) -> str:
        return self.title if self.kind == MEASURED else f"{self.title} [{self.kind}]"

    @property
    def is_published(self) -> bool:
        return self.kind == PUBLISHED


class Table(NamedTuple):
    columns: list[Column]
    rows: list[Row]
    notes: list[str]
    legend: list[str]  # what each system is, and its runs

    def dicts(self) -> list[dict[str, Any]]:
        """A column has its `sd` and corrected `p` beside it, if any row has them."""
        found = [_about(row) for row in self.rows]
        for at, column in enumerate(self.columns):
            title = f"{column.title} f1" if column.title in _about(self.rows[0]) else column.title
            for field, heading in ("f1", title), ("sd", f"{title} sd"), ("p", f"{title} p"):
                values = [getattr(row.cells[at], field, None) for row in self.rows]
                if field == "f1" or any(value is not None for value in values):
                    for one, value in zip(found, values, strict=True):
                        one[heading] = value
        return found


class Layout(NamedTuple):
    """What a table has besides its runs."""

    by: Sequence[str] = ()
    against: Reference | None = None
    published: bool = False
    figures: Path | None = None  # a file of published ones
    encoding: str = UTF8
    datasets: Sequence[str] = ()  # only these, in this order


def build_table(
    connection: Connection, runs: Sequence[Any], layout: Layout, selection: Selection, test: Test
) -> Table:
    runs = only_finished(_on_datasets(connection, runs, layout.datasets))
    baseline_runs = _baseline_runs(connection, layout.against, runs)
    runs = list({run.id: run for run in [*runs, *baseline_runs]}.values())
    selection = selection.for_splits(layout.by)
    if selection.average == "sense" and "grain" in layout.by:
        raise UsageError("an average over senses is at fine grain")
    tallier = Tallier(connection, runs, selection)
    in_order = {name: place for place, name in enumerate(layout.datasets)}
    systems = systems_of(connection, runs)
    baseline = _baseline(systems, baseline_runs, layout.against)
    by_dataset = sorted(
        runs, key=lambda r: in_order.get(tallier.datasets[r.dataset_id].dataset.name, 0)
    )
    columns = choose_columns(connection, tallier, by_dataset, layout.by)

    rows = []
    for system in systems:
        cells = [_cell(_of_seeds(tallier, system, column)) for column in columns]
        rows.append(
            Row(system.title, IMPORTED if system.is_imported else MEASURED, cells, system.runs)
        )
    notes = ["; ".join(filter(None, ["F1 in percent", selection.description])) + "."]
    if seeds := sorted({cell.seeds for row in rows for cell in row.cells if cell} - {1}):
        count = str(seeds[0]) + f" to {seeds[-1]}" * (len(seeds) > 1)
        notes.append(
            f"A figure with ± is the mean over {count} seeds, with its standard deviation."
        )
    if baseline:
        notes.append(_mark_differences(tallier, columns, systems, rows, baseline, test))
    if any(column.title == TOGETHER for column in columns):
        notes.append("Parts of speech are over the data sets together.")
    for figures in _published(layout, columns, selection):
        for name, of_title in figures.items():
            cells = [
                Cell(100 * of_title[c.title]) if c.title in of_title else None for c in columns
            ]
            rows.append(Row(name, PUBLISHED, cells))
    _mark_best(rows)
    names = {id_: instances.dataset.name for id_, instances in tallier.datasets.items()}
    return Table(
        columns, rows, notes, [_legend(connection, row, names) for row in rows if row.runs]
    )


def _legend(connection: Connection, row: Row, dataset_names: dict[int, str]) -> str:
    """Such as `ours: vote k=20, run 3 on senseval2, run 4 on s10-new.`"""
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    has_seeds = any(cell and cell.seeds > 1 for cell in row.cells)
    shown = params_to_show([run._mapping for run in row.runs])
    for run, params in zip(row.runs, shown, strict=True):
        params = {k: v for k, v in params.items() if not (has_seeds and k == SEED)}
        of_runs = {name: run.params[name] for name in signatures_read(run.signed)}
        params = with_runs_named(params | of_runs, run, partial(shortest_reference, connection))
        settings = "imported" if row.kind == IMPORTED else title_of(None, run.method, params)
        groups[settings][dataset_names[run.dataset_id]].append(str(run.id))
    each = (
        f"{settings}, "
        + ", ".join(
            f"run{'s' * bool(ids[1:])} {' '.join(ids)} on {name}" for name, ids in runs.items()
        )
        for settings, runs in groups.items()
    )
    return f"{row.title}: {'; '.join(each)}."


def _about(row: Row) -> dict[str, Any]:
    """The parameters are those that all of its runs share."""
    params = [run.params for run in row.runs]
    shared = (
        {k: v for k, v in params[0].items() if all(p.get(k) == v for p in params)}
        if params
        else None
    )
    method = row.runs[0].method if row.runs else None
    about = {"system": row.title, "kind": row.kind, "method": method, "params": shared}
    return about | {"run_ids": [run.id for run in row.runs]}


def _on_datasets(connection: Connection, runs: Sequence[Any], names: Sequence[str]) -> list[Any]:
    name_of = {id_: resources.by_id(connection, id_).name for id_ in {r.dataset_id for r in runs}}
    for name in names:
        if name not in name_of.values():
            raise UnknownNameError("data set of these runs", name, sorted(name_of.values()))
    return [run for run in runs if not names or name_of[run.dataset_id] in names]


def _baseline_runs(
    connection: Connection, against: Reference | None, runs: Sequence[Any]
) -> list[Any]:
    """Those on other data sets would only add columns that nothing is compared in."""
    if against is None:
        return []
    meant, datasets = runs_meant(connection, against), {run.dataset_id for run in runs}
    return only_finished([run for run in meant if run.dataset_id in datasets] or meant)


def _baseline(
    systems: Sequence[System], runs: Sequence[Any], against: Reference | None
) -> System | None:
    """A run stands for its whole row."""
    ids, signatures = {run.id for run in runs}, {run.signature for run in runs}
    found = [one for one in systems if any(run.id in ids for run in one.runs)] or [
        one for one in systems if any(run.signature in signatures for run in one.runs)
    ]
    if len(found) > 1:
        listed = "; ".join(f"run {one.runs[0].id} is {one.title}" for one in found[:10])
        raise UsageError(f"--against takes one system, and {against} has several: {listed}")
    return found[0] if found else None


def _of_seeds(tallier: Tallier, system: System, column: Column) -> list[Tallies]:
    """For each seed whose runs have answered all of the column."""
    runs_of_seed = defaultdict(list)
    for run in system.runs:
        runs_of_seed[run.params.get(SEED)].append(run)
    found = []
    for runs in runs_of_seed.values():
        parts, start = [], 0
        for part in column.parts:
            if (tallies := _on_part(tallier, runs, part, column.grain)) is None:
                break
            parts.append(tallies._replace(places=tallies.places + start))
            start += len(part.numbers)
        else:
            found.append(Tallies.joined(parts))
    return found


def _on_part(
    tallier: Tallier, runs: Sequence[Any], part: Part, grain: str | None
) -> Tallies | None:
    """A run on the data set itself comes before one on another that holds it."""
    for run in sorted(runs, key=lambda run: run.dataset_id != part.instances.dataset.id):
        if (numbers := tallier.located(run, part)) is not None:
            return tallier.tallies(run, numbers, grain)
    return None


def _cell(of_seeds: Sequence[Tallies]) -> Cell | None:
    if not (scores := [100 * tallies.averages().f1 for tallies in of_seeds]):
        return None
    return Cell(fmean(scores), stdev(scores) if scores[1:] else None, len(scores))


def _mark_differences(
    tallier: Tallier,
    columns: Sequence[Column],
    systems: Sequence[System],
    rows: Sequence[Row],
    baseline: System,
    test: Test,
) -> str:
    """Gives the note that explains the marks."""
    base_cells = rows[systems.index(baseline)].cells
    pairs = [
        (system, column, cell, base)
        for system, row in zip(systems, rows, strict=True)
        for column, cell, base in zip(columns, row.cells, base_cells, strict=True)
        if cell and base and system is not baseline
    ]
    if not pairs:
        raise UsageError(f"no other system has a column in common with {baseline.title}")
    test, p_values = test.one_of(len(pairs)), []
    for system, column, *_ in pairs:
        first, second = (Tallies.mean(_of_seeds(tallier, s, column)) for s in (system, baseline))
        units = [
            instances.groups(test.grouping)[numbers] * len(column.parts) + at
            for at, (instances, numbers) in enumerate(column.parts)
        ]
        _, groups = np.unique(np.concatenate(units), return_inverse=True)
        p_values.append(difference_p(first, second, groups, test.resamples, test.seed))
    for (*_, cell, base), p in zip(pairs, holm(p_values), strict=True):
        cell.p, cell.sign = p, int(np.sign(cell.f1 - base.f1)) * (p < LEVEL)
    untested = [column.title for column, base in zip(columns, base_cells, strict=True) if not base]
    return (
        f"↑ is above {baseline.title} and ↓ below it, at {LEVEL} after Holm's correction for "
        f"{counted(len(pairs), 'test')}, resampling {test.unit}s."
    ) + f" Not tested: {', '.join(untested)}." * bool(untested)


def _published(
    layout: Layout, columns: Sequence[Column], selection: Selection
) -> Iterator[Figures]:
    if layout.published:
        is_usual = selection.average == "micro" and selection.grain in (None, "fine")
        yield built_in_figures(columns) if is_usual else {}
    if layout.figures:
        yield read_figures(layout.figures, columns, layout.encoding)


def _mark_best(rows: Sequence[Row]) -> None:
    """Figures that are printed alike are equally good."""
    for of_column in zip(*(row.cells for row in rows), strict=True):
        if len(cells := [cell for cell in of_column if cell]) > 1:
            best = max(round(cell.f1, 1) for cell in cells)
            for cell in cells:
                cell.is_best = round(cell.f1, 1) == best

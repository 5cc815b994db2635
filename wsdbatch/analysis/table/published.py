"""Figures from papers, which stand in a table beside those that were measured."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wsdbatch.analysis.table.columns import Column
from wsdbatch.common.progress import notice
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import check_held
from wsdbatch.files.records import Columns, read_records
from wsdbatch.inventories.words import PARTS_OF_SPEECH, as_lemma, pos_in_cell

Figures = dict[str, dict[str, float]]
"""F1 by system, and by the title of the column."""

_BUILT_IN = Path(__file__).parents[1] / "reports/published.toml"
_COLUMNS = Columns(
    {"system": "system name", "dataset": "dataset column", "pos": "pos", "f1": "f1 score"},
    required=("system", "dataset", "f1"),
)
_NO_FIGURE = ("", "-", "n/a")
_WHOLE = ("", "all")  # as a part of speech


def published_rows(dataset: str, pos: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Those that come with wsdbatch. Some have a precision alone."""
    listed = tomllib.loads(_BUILT_IN.read_text("utf-8"))
    for name, precision, *recalls in listed.get(f"{dataset} {','.join(pos)}", []):
        row = {"label": name, "kind": "published", "precision": precision}
        for recall in recalls:
            row |= {"recall": recall, "f1": 2 * precision * recall / (precision + recall)}
        yield row


def built_in_figures(columns: Sequence[Column]) -> Figures:
    """For the columns that have the whole of a data set, or of some of its parts of speech."""
    figures: Figures = defaultdict(dict)
    for column in columns:
        (instances, numbers), *others = column.parts
        present = set(instances.facts.pos[numbers])
        is_whole = len(numbers) == sum(pos in present for pos in instances.facts.pos)
        if is_whole and not (others or column.grain):
            pos = [pos for pos in PARTS_OF_SPEECH if pos in present]
            for row in published_rows(instances.dataset.name, pos):
                if "f1" in row:
                    figures[row["label"]][column.title] = row["f1"]
    return figures


def read_figures(path: Path, columns: Sequence[Column], encoding: str) -> Figures:
    """A row for each figure: a system, a data set or other heading, perhaps a `pos`, and an F1."""
    check_held([path])
    titles = {column.title.lower(): column.title for column in columns}
    for column in columns:  # a table of one data set does not name it over each part
        (instances, _), *others = column.parts
        of_dataset = "together" if others else instances.dataset.name
        titles.setdefault(f"{of_dataset} {column.title.lower()}", column.title)
    figures: Figures = defaultdict(dict)
    spellings: dict[str, str] = {}  # the first of each system's name
    lacking, highest = [], 0.0
    for line, cells in read_records(path, _COLUMNS, encoding):
        if cells["f1"] in _NO_FIGURE:
            continue
        system = spellings.setdefault(as_lemma(cells["system"]).rstrip("."), cells["system"])
        pos = cells.get("pos", "").lower()
        pos = "" if pos in _WHOLE else pos_in_cell(pos, path, line)
        heading = f"{cells['dataset'].lower()} {pos}".strip()
        percent = _percent(cells["f1"], path, line)
        highest = max(highest, percent)
        if not (system and cells["dataset"]):
            raise FileFormatError(path, line, "the row lacks its system or data set")
        if heading not in titles:
            lacking.append(heading)
        elif figures[system].setdefault(titles[heading], percent / 100) != percent / 100:
            raise FileFormatError(path, line, f"{system} has another figure for {heading} above")
    if not figures:
        headings = ", ".join(column.title for column in columns)
        raise FileFormatError(path, None, f"no figure is for a column of this table: {headings}")
    if highest <= 1:
        raise FileFormatError(path, None, "give F1 in percent, such as 80.7")
    if lacking:
        notice(f"{path.name}: the table has no column for {', '.join(sorted(set(lacking))[:10])}")
    return figures


def _percent(text: str, path: Path, line: int) -> float:
    try:
        percent = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        percent = -1
    if not 0 <= percent <= 100:
        raise FileFormatError(path, line, f"F1 is in percent, such as 80.7, not {text[:50]!r}")
    return percent

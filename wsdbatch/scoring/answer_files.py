"""Reads the lines of an answer file, `item id tag…` or `id tag…`, and writes them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.inventories.sense_keys import any_resembles_key
from wsdbatch.scoring.answer_key import AnswerKey
from wsdbatch.scoring.headers import Role
from wsdbatch.scoring.labels import REMARK, WEIGHTED
from wsdbatch.scoring.rows import as_id, read_sense_rows

_FRACTION = re.compile(r"-?\d*[.,]\d+")
_NEEDS_QUOTES = re.compile(rf'[\s",;]|^#|{REMARK}')
# What spreadsheets, pandas and R write in an empty cell.
_NO_ANSWER = {"na", "n/a", "#n/a", "<na>", "nan", "none", "null", "-", "[]"}


class AnswerLine(NamedTuple):
    line: int
    item: str | None
    id: str
    tags: list[str]  # each perhaps with a weight


class AnswerFile(NamedTuple):
    lines: list[AnswerLine]
    has_header: bool


def read_answer_file(path: Path, key: AnswerKey, encoding: str) -> AnswerFile:
    rows, has_items = read_sense_rows(path, encoding, Role.PREDICTED, key.ids, key.labels)
    has_header = has_items is not None
    if not has_header:
        first_fields = (fields[0] for _, fields in rows)
        second_fields = (fields[1] for _, fields in rows if len(fields) > 1)
        has_items = _count_ids(second_fields, key) > _count_ids(first_fields, key)
    lines = []
    for line, fields in rows:
        id_, *tags = (fields[1:] or [""]) if has_items else fields
        if " ".join(tags) in key.labels:  # a label with spaces, typed without quotes
            tags = [" ".join(tags)]
        tags = [tag for tag in tags if tag in key.labels or tag.lower() not in _NO_ANSWER]
        lines.append(AnswerLine(line, fields[0] if has_items else None, as_id(id_), tags))
    return AnswerFile(lines, has_header)


def _count_ids(fields: Iterable[str], key: AnswerKey) -> int:
    """An id may have the name of a data set before it, as in `senseval2.d000.s000.t000`."""
    ids = map(as_id, fields)
    return sum(key.has_id(id_) or key.has_id(id_.partition(".")[2]) for id_ in ids)


def weights_of(answer: AnswerLine, key: AnswerKey, path: Path) -> dict[str, float]:
    """Weights count only if every tag has one. A tag that is listed twice gets both shares."""
    tags = answer.tags
    if any_resembles_key(tags) and any(map(_FRACTION.fullmatch, tags)):
        problem = "write a weight as sense/weight, or name the columns"
        raise FileFormatError(path, answer.line, problem)
    matches = [None if tag in key.labels else WEIGHTED.fullmatch(tag) for tag in tags]
    given = [float(match[2].replace(",", ".")) for match in matches if match]
    if len(given) < len(tags):
        given = [1.0] * len(tags)
    total = sum(given)
    if min(given) < 0 or not 0 < total < math.inf:
        raise FileFormatError(path, answer.line, "weights must be 0 or more, and not all 0")
    weights: dict[str, float] = {}
    for tag, match, weight in zip(tags, matches, given, strict=True):
        label = key.label_of(match[1] if match else tag)
        weights[label] = weights.get(label, 0) + weight / total
    return weights


def format_answer(names: Sequence[str], weights: Mapping[str, float]) -> str:
    """A line that `read_answer_file` reads back. `names` are the item, if any, and the id."""
    # A lone label needs no weight, unless its own end would pass for one, as in `1/2`.
    needs_weights = len(weights) > 1 or any(map(WEIGHTED.fullmatch, weights))
    tags = [f"{label}/{weight}" if needs_weights else label for label, weight in weights.items()]
    return " ".join(map(_quoted_if_needed, [*names, *tags]))


def _quoted_if_needed(field: str) -> str:
    return '"{}"'.format(field.replace('"', '""')) if _NEEDS_QUOTES.search(field) else field

"""Key, answer and sense-map files.

A line is in SENSEVAL's form, `item id tag…`, or in the unified one, `id tag…`. The form is decided
once for each file.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import Row
from wsdbatch.files.reading import UTF8
from wsdbatch.inventories.sense_keys import (
    any_resembles_key,
    is_cut_short,
    is_sense_key,
    resembles_key,
)
from wsdbatch.scoring.rows import data_rows, rows_after_header
from wsdbatch.scoring.scorer import SenseMap

_POS_SUFFIX = re.compile(r"[.-][nvar]$")
_FRACTION = re.compile(r"-?\d*[.,]\d+")
_WEIGHTED = re.compile(r"(.+)/([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)")


class KeyLine(NamedTuple):
    line: int
    item: str | None
    id: str
    tags: tuple[str, ...]


class Answers(NamedTuple):
    weights: dict[tuple[str | None, str], dict[str, float]]  # by the key's item and id
    unmatched: int  # lines for an instance that the key lacks
    repeated: int  # later lines for one instance
    empty: int  # lines with no tag

    def remarks(self, gold: Iterable[str]) -> list[str]:
        """What was passed over, and what cannot be right if the gold labels are sense keys."""
        odd = sum(
            not all(map(_is_sense, tags)) for tags in self.weights.values()
        ) * any_resembles_key(gold)
        counts = {
            "had no instance in the key": self.unmatched,
            "repeated an instance": self.repeated,
            "had no sense": self.empty,
            "had a tag that is no whole sense key": odd,
        }
        return [f"{n:,} answer line{'s' * (n != 1)} {what}" for what, n in counts.items() if n]


def read_key(path: Path, encoding: str = UTF8) -> list[KeyLine]:
    rows = data_rows(path, encoding, ["gold", "sense"])
    if not rows:
        raise FileFormatError(path, None, "the key is empty")
    has_items = _has_items(rows)
    lines: dict[tuple[str | None, str], KeyLine] = {}
    for number, fields in rows:
        item, id_, *tags = fields if has_items else [None, *fields]
        line = KeyLine(number, item, str(id_), tuple(dict.fromkeys(map(str, tags))))
        if is_sense_key(fields[0]):
            raise FileFormatError(path, number, "the id must come before the senses")
        if not tags:
            raise FileFormatError(path, number, f"{line.id[:100]!r} has no sense")
        if cut := [tag for tag in line.tags if is_cut_short(tag)]:
            raise FileFormatError(path, number, f"{cut[0][:100]!r} is not a whole sense key")
        if set(lines.setdefault((item, line.id), line).tags) != set(tags):
            raise FileFormatError(path, number, f"{line.id[:100]!r} already has other senses")
    _refuse_remarks([line.tags for line in lines.values()], path)
    return list(lines.values())


def _has_items(rows: Sequence[Row]) -> bool:
    seconds = [fields[1] for _, fields in rows if len(fields) > 1]
    if 2 * sum(map(is_sense_key, seconds)) > len(rows):
        return False
    return len(seconds) == len(rows) and (
        all(len(fields) > 2 for _, fields in rows)
        or 2 * len({fields[0] for _, fields in rows}) <= len(rows)
    )


def read_answers(
    path: Path, instances: Iterable[tuple[str | None, str]], encoding: str = UTF8, prefix: str = ""
) -> Answers:
    """`instances` are the key's items and ids. Items must match where both files have them.

    An id may have `prefix` before it, and an item may have or lack its part of speech.
    """
    known = {(item and _POS_SUFFIX.sub("", item), id_): (item, id_) for item, id_ in instances}
    by_id = {start + key[1]: key for start in (prefix, "") for key in known}
    rows = rows_after_header(path, encoding, ["sense"])
    column = max((0, 1), key=lambda at: sum(f[at] in by_id for _, f in rows if len(f) > at))
    weights: dict[tuple[str | None, str], dict[str, float]] = {}
    ignored: Counter[str] = Counter()
    for line, fields in rows:
        id_, *tags = fields[column:] or [""]
        key = by_id.get(id_)
        if column and key and key[0]:
            key = _POS_SUFFIX.sub("", fields[0]), key[1]
        if key is None or key not in known:
            ignored["unmatched"] += 1
        elif not tags:
            ignored["empty"] += 1
        elif known[key] in weights:
            ignored["repeated"] += 1
        else:
            weights[known[key]] = _weights(tags, path, line)
    if not weights:
        example = " ".join(filter(None, min(known.values(), key=str)))
        raise FileFormatError(
            path, None, f"no line answers an instance, as `{example} SENSE` would"
        )
    _refuse_remarks(weights.values(), path)
    return Answers(weights, ignored["unmatched"], ignored["repeated"], ignored["empty"])


def _refuse_remarks(lines: Collection[Collection[str]], path: Path) -> None:
    if 2 * sum(any_resembles_key(tags) and any(map(_is_word, tags)) for tags in lines) > len(lines):
        problem = "most lines have more than senses; name the columns, as in id,sense,note"
        raise FileFormatError(path, None, problem)


def _is_word(tag: str) -> bool:
    return not resembles_key(tag) and not _is_sense(tag)


def _is_sense(tag: str) -> bool:
    return tag in ("U", "P") or is_sense_key(tag)


def _weights(tags: Sequence[str], path: Path, line: int) -> dict[str, float]:
    """Weights count only if every tag has one. A tag that is listed twice gets both shares."""
    if any_resembles_key(tags) and any(map(_FRACTION.fullmatch, tags)):
        raise FileFormatError(path, line, "write a weight as sense/weight, or name the columns")
    matches = [_WEIGHTED.fullmatch(tag) for tag in tags]
    given = [float(match[2].replace(",", ".")) for match in matches if match]
    if len(given) < len(tags):
        given = [1.0] * len(tags)
    if min(given) < 0 or not 0 < (total := sum(given)) < math.inf:
        raise FileFormatError(path, line, "weights must be 0 or more, and not all 0")
    weights: dict[str, float] = {}
    for tag, match, weight in zip(tags, matches, given, strict=True):
        name = match[1] if match else tag
        weights[name] = weights.get(name, 0) + weight / total
    return weights


def read_sensemap(path: Path, encoding: str = UTF8) -> SenseMap:
    """A line is a lone sense, or `sense count parent`, which may go on with `count grandparent`."""
    groups: dict[str, tuple[str, int]] = {}
    rows = data_rows(path, encoding)
    if not rows:
        raise FileFormatError(path, None, "the sense map is empty")
    for line, fields in rows:
        senses, counts = fields[::2], fields[1::2]
        if len(senses) == len(counts) or not all(n.isdecimal() and int(n) for n in counts):
            raise FileFormatError(path, line, "expected `sense` or `sense count parent`")
        for sense, parent, count in zip(senses, senses[1:], counts, strict=False):
            if sense in _ancestors(parent, groups):
                raise FileFormatError(path, line, f"{sense!r} would be its own ancestor")
            groups.setdefault(sense, (parent, int(count)))
    return groups


def _ancestors(sense: str, groups: Mapping[str, tuple[str, int]]) -> Iterator[str]:
    yield sense
    while sense in groups:
        yield (sense := groups[sense][0])

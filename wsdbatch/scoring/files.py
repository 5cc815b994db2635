"""Key, answer and sense-map files.

A line is in SENSEVAL's form, `item id tag…`, or in the unified one, `id tag…`. The form is decided
once for each file.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files import UTF8
from wsdbatch.lexicon.words import is_sense_key
from wsdbatch.scoring.scorer import SenseMap
from wsdbatch.tabular import Row, word_rows_of

_HEADER_WORDS = {
    "answer",
    "gold",
    "id",
    "instance",
    "item",
    "key",
    "label",
    "sense",
    "senses",
    "tag",
}
_HEADING = 3  # rows of title and header, at most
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

    def ignored(self) -> list[str]:
        reasons = "had no instance in the key", "repeated an instance", "had no sense"
        counts = zip(self[1:], reasons, strict=True)
        return [f"{n:,} answer line{'s' * (n != 1)} {reason}" for n, reason in counts if n]


def read_key(path: Path, encoding: str = UTF8) -> list[KeyLine]:
    rows = _body(path, encoding)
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
        if cut := [tag for tag in line.tags if "%" in tag and tag.count(":") < 4]:
            raise FileFormatError(path, number, f"{cut[0][:100]!r} is not a whole sense key")
        if set(lines.setdefault((item, line.id), line).tags) != set(tags):
            raise FileFormatError(path, number, f"{line.id[:100]!r} already has other senses")
    return list(lines.values())


def _has_items(rows: Sequence[Row]) -> bool:
    seconds = [fields[1] for _, fields in rows if len(fields) > 1]
    if 2 * sum(map(is_sense_key, seconds)) > len(rows):
        return False
    return len(seconds) == len(rows) and (
        all(len(fields) > 2 for _, fields in rows)
        or 2 * len({fields[0] for _, fields in rows}) <= len(rows)
    )


def _rows(path: Path, encoding: str) -> list[Row]:
    rows = list(word_rows_of(path, encoding, comment="!!"))
    if rows and rows[0].fields[0].startswith("<"):
        raise FileFormatError(path, rows[0].line, "expected lines of ids and senses, not XML")
    return rows


def _body(path: Path, encoding: str) -> list[Row]:
    """The rows after any title and header."""
    rows = _rows(path, encoding)
    keyed = [row for row in rows if any("%" in field for field in row.fields)]
    if keyed and 2 * len(keyed) >= len(rows):
        return list(dropwhile(lambda row: _is_heading(row, keyed[0]), rows))
    words = (map(str.lower, row.fields) for row in rows[:_HEADING])
    headers = [at for at, fields in enumerate(words) if _HEADER_WORDS.issuperset(fields)]
    return rows[headers[-1] + 1 :] if headers else rows


def _is_heading(row: Row, first_keyed: Row) -> bool:
    """Whether it has no sense, and no id either: nothing with digits where that row has them."""
    pairs = zip(row.fields[:2], first_keyed.fields[:2], strict=False)
    has_id = any(_shape(field) == _shape(other) != other for field, other in pairs)
    return not (row is first_keyed or has_id or row.fields[-1] in ("U", "P"))


def _shape(field: str) -> str:
    return re.sub(r"\d+", "#", field)


def read_answers(
    path: Path, instances: Iterable[tuple[str | None, str]], encoding: str = UTF8, prefix: str = ""
) -> Answers:
    """`instances` are the key's items and ids. Items must match where both files have them.

    An id may have `prefix` before it.
    """
    known = set(instances)
    by_id = {f"{start}{id_}": (item, id_) for start in (prefix, "") for item, id_ in known}
    rows = _rows(path, encoding)
    column = max(
        (0, 1), key=lambda at: sum(by_id.keys() & row.fields[at : at + 1] != set() for row in rows)
    )
    weights: dict[tuple[str | None, str], dict[str, float]] = {}
    ignored: Counter[str] = Counter()
    for line, fields in rows:
        id_, *tags = fields[column:] or [""]
        found = by_id.get(id_)
        instance = (fields[0], found[1]) if column and found and found[0] else found
        if instance is None or instance not in known:
            ignored["unmatched"] += 1
        elif not tags:
            ignored["empty"] += 1
        elif instance in weights:
            ignored["repeated"] += 1
        else:
            weights[instance] = _weights(tags, path, line)
    if ignored["unmatched"] == len(rows):
        example = " ".join(filter(None, min(known, key=str)))
        raise FileFormatError(
            path, None, f"no line answers an instance of the key, such as {example!r}"
        )
    return Answers(weights, ignored["unmatched"], ignored["repeated"], ignored["empty"])


def _weights(tags: Sequence[str], path: Path, line: int) -> dict[str, float]:
    """Weights count only if every tag has one. A tag that is listed twice gets both shares."""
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
    rows = _body(path, encoding)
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

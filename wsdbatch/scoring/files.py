"""Key and sense-map files.

A key line is in SENSEVAL's form, `item id tag…`, or in the unified one, `id tag…`. The form is
decided once for each file.
"""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import Row
from wsdbatch.files.reading import UTF8
from wsdbatch.inventories.sense_keys import (
    any_resembles_key,
    is_damaged_key,
    is_sense_key,
    resembles_key,
)
from wsdbatch.scoring.headers import Role
from wsdbatch.scoring.labels import SPECIAL_TAGS
from wsdbatch.scoring.rows import as_id, read_sense_rows, without_titles
from wsdbatch.scoring.scorer import SenseMap


class KeyLine(NamedTuple):
    line: int
    item: str | None
    id: str
    tags: tuple[str, ...]


def read_key(path: Path, encoding: str = UTF8) -> list[KeyLine]:
    rows, has_items = read_sense_rows(path, encoding, Role.GOLD)
    if has_items is None:
        rows = without_titles(rows, path)
        has_items = _has_items(rows)
    if not rows:
        raise FileFormatError(path, None, "the key is empty")
    lines: dict[tuple[str | None, str], KeyLine] = {}
    for number, fields in rows:
        item = fields[0] if has_items else None
        id_, *tags = fields[1:] if has_items else fields
        if is_sense_key(fields[0]):
            raise FileFormatError(path, number, "the id must come before the senses")
        if not tags:
            raise FileFormatError(path, number, f"{id_[:100]!r} has no sense")
        if damaged := [tag for tag in tags if is_damaged_key(tag)]:
            raise FileFormatError(path, number, f"{damaged[0][:100]!r} is not a whole sense key")
        line = KeyLine(number, item, as_id(id_), tuple(dict.fromkeys(tags)))
        if set(lines.setdefault((item, line.id), line).tags) != set(tags):
            raise FileFormatError(path, number, f"{id_[:100]!r} already has other senses")
    refuse_other_columns([line.tags for line in lines.values()], path)
    return list(lines.values())


def _has_items(rows: Sequence[Row]) -> bool:
    """Whether the second field is the id: it is no sense key, and the first field is no id."""
    second_fields = [fields[1] for _, fields in rows if len(fields) > 1]
    if 2 * sum(map(is_sense_key, second_fields)) > len(rows) or len(second_fields) < len(rows):
        return False
    all_have_three_fields = all(len(fields) > 2 for _, fields in rows)
    first_fields_repeat = 2 * len({fields[0] for _, fields in rows}) <= len(rows)
    return all_have_three_fields or first_fields_repeat


def refuse_other_columns(tag_lists: Collection[Collection[str]], path: Path) -> None:
    """Without a header, a column of words or notes beside sense keys would count as senses."""

    def has_other_field(tags: Collection[str]) -> bool:
        return any(not resembles_key(tag) and tag not in SPECIAL_TAGS for tag in tags)

    mixed = sum(has_other_field(tags) and any_resembles_key(tags) for tags in tag_lists)
    if 2 * mixed > len(tag_lists):
        problem = "most lines have more than senses; name the columns, as in id,sense,note"
        raise FileFormatError(path, None, problem)


def read_sensemap(path: Path, encoding: str = UTF8) -> SenseMap:
    """A line is a lone sense, or `sense count parent`, which may go on with `count grandparent`."""
    groups: dict[str, tuple[str, int]] = {}
    rows = without_titles(read_sense_rows(path, encoding, None).rows, path)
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


def _ancestors(sense: str, groups: SenseMap) -> Iterator[str]:
    yield sense
    while sense in groups:
        sense, _ = groups[sense]
        yield sense

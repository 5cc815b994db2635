"""Gives a data set's targets their gold senses from key files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.datasets.model import Target
from wsdbatch.errors import FileFormatError
from wsdbatch.lexicon.words import is_sense_key
from wsdbatch.tabular import word_rows_of


class _KeyLine(NamedTuple):
    line: int
    target: Target
    item: str
    tags: tuple[str, ...]


def apply_keys(builder: DatasetBuilder, paths: Sequence[Path], encoding: str) -> None:
    """Every target must end up with a gold sense, or its scores would be wrong in silence."""
    targets = {target.id: target for target in builder.dataset.targets}
    keyed: dict[str, Target] = {}
    for path in paths:
        for line, target, item, tags in _read_key(path, targets, encoding):
            if target.id in keyed and set(keyed[target.id].gold) != set(tags):
                raise FileFormatError(path, line, f"{target.id!r} already has other senses")
            keyed[target.id] = target._replace(item=item, gold=tags)
    builder.dataset.targets = list((targets | keyed).values())
    if missing := [target.id for target in builder.dataset.targets if not target.gold]:
        problem = f"{len(missing):,} instances have no gold sense, the first being {missing[0]!r}"
        advice = f"in {', '.join(map(str, paths))}" if paths else "name the key file with --key"
        raise FileFormatError(*builder.origins[missing[0]], f"{problem} ({advice})")


def _read_key(path: Path, targets: Mapping[str, Target], encoding: str) -> Iterator[_KeyLine]:
    """The first line that names an instance settles the form: `id tag…` or `item id tag…`."""
    by_id = {id_.lower(): target for id_, target in targets.items()} | dict(targets)
    column = None
    for line, fields in word_rows_of(path, encoding, comment="!!"):
        named = [by_id.get(field) or by_id.get(field.lower()) for field in [*fields, ""][:2]]
        if column is None and any(named):
            column = 1 if named[1] and len(fields) > 2 else 0
        if column is None and not any("%" in field for field in fields):
            continue  # a title or a header
        if column is None or not (target := named[column]):
            shown = " ".join(fields[:2])[:100]
            raise FileFormatError(path, line, f"{shown!r} names no instance of the data set")
        if not (tags := tuple(dict.fromkeys(fields[column + 1 :]))):
            raise FileFormatError(path, line, f"{target.id!r} has no sense")
        if cut := [tag for tag in tags if "%" in tag and not is_sense_key(tag)]:
            raise FileFormatError(path, line, f"{cut[0][:100]!r} is not a whole sense key")
        yield _KeyLine(line, target, fields[0] if column else target.item, tags)
    if column is None:
        raise FileFormatError(path, None, "no line names an instance of the data set")

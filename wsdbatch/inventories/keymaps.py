"""Matches the labels of a data set with the keys of an inventory."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import HEADING, Row, cell_at, column_names, read_table
from wsdbatch.files.reading import numbered_lines
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.key_files import split_at_keys
from wsdbatch.inventories.sense_keys import any_resembles_key, standard_key

# Keys of SENSEVAL-2's data that WordNet has renamed since, with their successors in 3.0.
RETIRED_KEYS = Path(__file__).with_name("retired_keys.tsv")
_RETIRED_COLUMNS = "old_key", "wn30_same_lemma_key"

_COLUMNS = {"key": "key sense sensekey wn30 wn30key wordnet", "label": "label tag"}

Keymap = Sequence[tuple[str, str]]
"""Pairs of an inventory's key and a data set's label."""


def match_labels(labels: Iterable[str], keymap: Keymap, inventory: Inventory) -> dict[str, str]:
    """The label of each sense that the data set does not know by its key.

    A label that is itself a key stands for that sense, unless the keymap says otherwise.
    """

    def is_key(label: str) -> bool:
        sense = inventory.sense(label)
        return sense is not None and sense.key == label

    used = sorted(set(labels))
    as_written = {standard_key(label): label for label in reversed(used)}
    as_written |= {label: label for label in used}
    mapped = [(key, as_written[label]) for key, label in keymap if label in as_written]
    mapped_labels = {label for _, label in mapped}
    unmapped = [label for label in used if label not in mapped_labels]

    # A sense takes the first label that fits: its key, the keymap's, or a variant of its key.
    label_of = {label: label for label in unmapped if is_key(label)}
    for key, label in mapped:
        label_of.setdefault(key, label)
    for label in unmapped:
        if sense := next(filter(None, map(inventory.sense, _with_apostrophes(label))), None):
            label_of.setdefault(sense.key, label)
    for key in filter(is_key, mapped_labels):
        label_of.setdefault(key, f"{key}@3.0")  # or it would pass for the sense that took its name
    return {key: label for key, label in label_of.items() if key != label}


def _with_apostrophes(label: str) -> Iterator[str]:
    """SENSEVAL writes an apostrophe as a hyphen, so each hyphen is tried as one."""
    yield label
    for position, character in enumerate(label):
        if character == "-":
            yield f"{label[:position]}'{label[position + 1 :]}"


def read_keymap(path: Path, inventory: Inventory, encoding: str) -> Keymap:
    """From two columns in either order, or from a table of retired keys."""
    lines = (line for _, line in numbered_lines(path, encoding) if not line.startswith("#"))
    header = next(lines, "").split("\t")
    if set(_RETIRED_COLUMNS) <= set(header):
        records = (dict(zip(header, line.split("\t"), strict=False)) for line in lines)
        pairs = (map(record.get, _RETIRED_COLUMNS) for record in records)
        return [(new, old) for old, new in pairs if old and new]

    rows = _without_other_columns(path, encoding)
    keys_in_column = [
        sum(inventory.sense(fields[column]) is not None for _, fields in rows if len(fields) == 2)
        for column in (0, 1)
    ]
    if not any(keys_in_column):
        raise FileFormatError(path, None, f"no line pairs a key of {inventory.name} with a label")
    key_column = keys_in_column.index(max(keys_in_column))
    keymap: list[tuple[str, str]] = []
    for line, fields in rows:
        if not keymap and not any_resembles_key(fields):
            continue  # a title or a header
        if len(fields) != 2:
            raise FileFormatError(path, line, f"expected a key of {inventory.name} and a label")
        keymap.append((standard_key(fields[key_column]), fields[1 - key_column]))
    return keymap


def _without_other_columns(path: Path, encoding: str) -> list[Row]:
    """Each row's keys and labels. A header such as `label,key,note` says where they are."""
    rows = list(read_table(path, encoding).rows)
    for header in rows[:HEADING]:
        names = column_names(header.fields, _COLUMNS)
        if names.count("key") == names.count("label") == 1:
            columns = names.index("key"), names.index("label")
            below = (row for row in rows if row.line > header.line)
            rows = [Row(row.line, [cell_at(row, column) for column in columns]) for row in below]
            break
    return [
        Row(line, [label for cell in cells for label in split_at_keys(cell)])
        for line, cells in rows
    ]

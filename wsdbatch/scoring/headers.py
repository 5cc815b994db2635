"""Finds the header of a key or an answer file, and the columns that it means.

One table often has both the gold senses and a system's answers, so the names are ranked from the
surely gold to the surely predicted. A key takes the one end and an answer file the other.
"""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import HEADING, SPACE, Row, cell_at, column_names, filled_width
from wsdbatch.inventories.sense_keys import any_resembles_key, resembles_key


class Role(IntEnum):
    GOLD = 0
    EITHER = 1  # `sense` or `label`
    ANSWER = 2  # the system's beside `label`, but the right one beside `prediction`
    PREDICTED = 3


_ROLE_WORDS = {
    Role.GOLD: "gold golden true truth groundtruth gt correct reference ref expected actual",
    Role.PREDICTED: "prediction pred predicted predict system sys output guess hypothesis hyp",
    Role.ANSWER: "answer",
    Role.EITHER: "sense key label tag class",
}
_FILLERS = "id y model ground standard target word wn wordnet"
_ROLE_OF_WORD = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
_WORD = "|".join(sorted([*_ROLE_OF_WORD, *_FILLERS.split()], key=len, reverse=True))
_NAME_OF_SENSES = re.compile(f"(?:(?:{_WORD})(?:es|s)??)+")
_OTHER_COLUMNS = {
    "instance": "instance instanceid instid",
    "id": "id ids",
    "item": "item lexelt",
    "text": "text textid document doc docid documentid",
    "other": "count parent word lemma pos sentence context note notes comment run runid fold "
    "weight score confidence probability start end position index rank",
}


class Columns(NamedTuple):
    item: int | None
    id: int
    senses: list[int]
    overflows: bool  # whether cells past the header's are further senses


def role_of(name: str) -> Role | None:
    """Of names such as `gold_sense`, `y_pred` and `Sense key`, but not `pred_score`."""
    letters = re.sub(r"[\W\d_]+", "", name.lower())
    if letters == "correct" or not _NAME_OF_SENSES.fullmatch(letters):  # that is often 0 or 1
        return None
    roles = {_ROLE_OF_WORD.get(word) for word in re.findall(_WORD, letters)}
    return next((role for role in _ROLE_WORDS if role in roles), None)


def is_only_names(cells: Sequence[str]) -> bool:
    """Whether every word of a row is the name of some column."""
    words = " ".join(cells).split()
    if _has_digit(words):  # as `sense sense.1 sense%1:09:00::` has
        return False
    names = column_names(words, _OTHER_COLUMNS)
    pairs = zip(words, names, strict=True)
    return len(words) > 1 and all(name or role_of(word) is not None for word, name in pairs)


def is_header(cells: Sequence[str], others: Sequence[Row], separator: str) -> bool:
    """`others` are some of the other rows. A title such as `My gold key` is no header."""
    width = filled_width(cells)
    if width < 2 or any_resembles_key(cells):
        return False
    widest = max((len(row.fields) for row in others[-HEADING:]), default=width)
    if separator == SPACE and width > widest:
        return False
    starts_alike = [row for row in others if row.fields[0] == cells[0] != ""]
    if any(row.fields != cells and _has_digit(row.fields) for row in starts_alike):
        return False  # the item of a lexical sample, which happens to be such a name
    roles = [role for role in map(role_of, cells) if role is not None]
    names = column_names(cells if roles or separator != SPACE else cells[:1], _OTHER_COLUMNS)
    if "id" in names or "instance" in names:
        return True
    named = [cell for cell in cells if not cell.startswith("Unnamed")]  # pandas' index
    if _has_digit(named) or any(cells[-1] == row.fields[-1] != "" for row in others):
        return False
    if separator == SPACE:
        return Role.PREDICTED in roles and len(roles) > 1
    if width > 2 and width == widest and all(any_resembles_key(row.fields) for row in others):
        return bool(others)  # it names every column, if not by names that are known here
    has_some_id = any(cell.lower().endswith("id") for cell in cells)  # as in `token_id`
    return bool(roles) and (has_some_id or role_of(cells[0]) is None or len(roles) > 1)


def _has_digit(cells: Sequence[str]) -> bool:
    return any(map(str.isdigit, "".join(cells)))


def choose_columns(
    header: Row,
    rows: Sequence[Row],
    wanted: Role,
    known_ids: Collection[str],
    known_labels: Collection[str],
    path: Path,
) -> Columns:
    """`wanted` is GOLD for a key and PREDICTED for answers, of which the key is known."""
    cells = header.fields[: filled_width(header.fields)]
    names = column_names(cells, _OTHER_COLUMNS)
    values = [[cell_at(row, column) for row in rows] for column in range(len(cells))]
    roles = {column: role for column, role in enumerate(map(role_of, cells)) if role is not None}
    id_column = _id_column(cells, names, values, roles, known_ids)

    labels = {*known_labels, *(value for column in roles for value in values[column])}
    unnamed = [
        column
        for column, name in enumerate(names)
        if name is None and cells[column] and column != id_column and column not in roles
        if _holds_senses(values[column], labels)
    ]
    if not roles and not unnamed:  # as in `id,meaning`, with labels of the user's own
        unnamed = [
            column for column, name in enumerate(names) if name is None and column > id_column
        ]
    try:
        senses = _sense_columns(cells, values, roles, unnamed, wanted)
    except ValueError as error:
        advice = "gold" if wanted is Role.GOLD else "prediction"
        problem = f"{error}; name the one column to read `{advice}`"
        raise FileFormatError(path, header.line, problem) from None

    item = names.index("item") if "item" in names else None
    # `text` names a text before the id, and is more often the sentence itself after it.
    if item is None and "text" in names[:id_column]:
        text = names.index("text")
        item = None if any(SPACE in value for value in values[text]) else text
    read_columns = {item, id_column, *senses}
    overflows = senses[-1] == len(cells) - 1 and read_columns >= set(range(len(cells)))
    return Columns(item, id_column, senses, overflows)


def _id_column(
    cells: Sequence[str],
    names: Sequence[str | None],
    values: Sequence[Sequence[str]],
    roles: Collection[int],
    known_ids: Collection[str],
) -> int:
    """By its name or, failing that, its content. Beside `instance`, `id` is a row's number."""

    def likelihood(column: int) -> tuple[int, ...]:
        is_named = names[column] in ("instance", "id")
        known = sum(value in known_ids for value in values[column])
        distinct = len(set(values[column]))
        has_name = bool(cells[column])
        return is_named, known, names[column] == "instance", distinct, has_name

    return max((c for c in range(len(cells)) if c not in roles), key=likelihood, default=0)


def _holds_senses(values: Sequence[str], labels: Collection[str]) -> bool:
    filled = [value for value in values if value]
    return 2 * sum(value in labels or resembles_key(value) for value in filled) > len(filled)


def _sense_columns(
    cells: Sequence[str],
    values: Sequence[Sequence[str]],
    roles: dict[int, Role],
    unnamed: list[int],
    wanted: Role,
) -> list[int]:
    """`unnamed` are the columns that hold senses under some other name, such as a system's."""
    opposite = Role.PREDICTED if wanted is Role.GOLD else Role.GOLD
    distance = {column: abs(role - wanted) for column, role in roles.items() if role != opposite}
    nearest = [column for column in distance if distance[column] == min(distance.values())]
    is_certain = wanted in roles.values()
    candidates = nearest if is_certain else sorted([*nearest, *unnamed])
    meant = "the gold senses" if wanted is Role.GOLD else "the answers"
    if not candidates:
        other = "predictions" if wanted is Role.GOLD else "gold senses"
        only = f", only {other} in {cells[min(roles)]!r}" if roles else ""
        raise ValueError(f"the header has no column for {meant}{only}")

    # `sense1` and `sense2` are alternatives, but `pred1` and `pred2` may be two systems.
    stems = {re.sub(r"[\W\d_]+", "", cells[column].lower()) for column in candidates}
    is_numbered = len(stems) == 1 and len({cells[c] for c in candidates}) == len(candidates)
    if is_numbered and roles.get(candidates[0]) in (Role.GOLD, Role.EITHER):
        return candidates
    # Beside sense keys, a second column of the same rank may be their numbers.
    if candidates == nearest:
        candidates = [c for c in candidates if any_resembles_key(values[c])] or candidates
    if len(candidates) > 1:
        listed = " or ".join(repr(cells[column]) for column in candidates)
        raise ValueError(f"{meant} could be in the column {listed}")
    return candidates

"""A data set's own sense labels, and how they stand to WordNet 3.0."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.files import numbered_lines
from wsdbatch.lexicon.wordnet import WordNet
from wsdbatch.lexicon.words import standard_key
from wsdbatch.scoring.scorer import SenseMap
from wsdbatch.tabular import word_rows_of

UNIFIED, ALL_WORDS, LEXICAL_SAMPLE = "unified", "all-words", "lexical sample"
OWN_TEXT = "own text"  # which has no gold senses
_RETIRED_COLUMNS = "old_key", "wn30_same_lemma_key"


@dataclass(frozen=True)
class Inventory:
    style: str = UNIFIED
    spelling: Mapping[str, str] = field(default_factory=dict)  # where a 3.0 key has another label
    groups: SenseMap = field(default_factory=dict)

    def spell(self, sense: str) -> str:
        return self.spelling.get(sense, sense)

    def meaning(self, label: str) -> str:
        """The WordNet 3.0 key that is spelled so, or else the label itself."""
        return self._meanings.get(label, label)

    @cached_property
    def _meanings(self) -> dict[str, str]:
        return {label: sense for sense, label in sorted(self.spelling.items(), reverse=True)}


def find_spelling(
    labels: Iterable[str], keymap: Sequence[tuple[str, str]], wordnet: WordNet
) -> dict[str, str]:
    """How these labels spell WordNet 3.0's senses. `keymap` has (3.0 key, label) pairs.

    A label that is a 3.0 key stands for it, unless the keymap says that it means another.
    """
    used = sorted(set(labels))
    standard = {standard_key(label): label for label in reversed(used)} | {u: u for u in used}
    mapped = [(sense, standard[label]) for sense, label in keymap if label in standard]
    remapped = {label for _, label in mapped}
    spelling = {label: label for label in used if label not in remapped and wordnet.has_key(label)}
    for sense, label in mapped:
        spelling.setdefault(sense, label)
    for label in used:
        if label not in remapped and (
            found := next(filter(None, map(wordnet.sense, _respelled(label))), None)
        ):
            spelling.setdefault(found.key, label)
    for label in filter(wordnet.has_key, remapped):
        spelling.setdefault(label, f"{label}@3.0")  # or it would pass for the other sense
    return {sense: label for sense, label in spelling.items() if sense != label}


def _respelled(label: str) -> Iterator[str]:
    """SENSEVAL writes an apostrophe as a hyphen."""
    yield label
    yield from (f"{label[:at]}'{label[at + 1 :]}" for at, mark in enumerate(label) if mark == "-")


def read_keymap(path: Path, wordnet: WordNet, encoding: str) -> list[tuple[str, str]]:
    """(3.0 key, label) pairs, from two columns in either order or from a table of retired keys."""
    lines = numbered_lines(path, encoding)
    header = next(lines, (0, ""))[1].split("\t")
    if set(_RETIRED_COLUMNS) <= set(header):
        rows = (dict(zip(header, line.split("\t"), strict=False)) for _, line in lines)
        pairs = (map(row.get, _RETIRED_COLUMNS) for row in rows)
        return [(new, old) for old, new in pairs if old and new]

    listed = list(word_rows_of(path, encoding))
    found = [
        sum(wordnet.sense(f[at]) is not None for _, f in listed if len(f) == 2) for at in (0, 1)
    ]
    if not any(found):
        raise FileFormatError(path, None, "no line pairs a WordNet 3.0 sense key with a label")
    column = found.index(max(found))
    keymap: list[tuple[str, str]] = []
    for line, fields in listed:
        if not keymap and not any("%" in field for field in fields):
            continue  # a title or a header
        if len(fields) != 2:
            raise FileFormatError(path, line, "expected a WordNet 3.0 sense key and a label")
        keymap.append((standard_key(fields[column]), fields[1 - column]))
    return keymap

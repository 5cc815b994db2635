"""Word vectors in the text form of word2vec (with a line of sizes) or GloVe (without)."""

from pathlib import Path

import numpy as np

from wsdbatch.common.progress import bar, notice
from wsdbatch.common.wording import counted
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8, check_sizes, numbered_lines
from wsdbatch.inventories.words import are_tagged, as_lemma, split_tagged_lemma
from wsdbatch.spaces.space import Vector, WordSpace

MAX_FILE = 10 * 10**9  # bytes; GloVe's largest has 5.6 billion
_BEST_PACKING = 4  # vectors as text shrink less than this under gzip
_HEADERS = ("word", "token", "lemma")


def read_vectors(path: Path, encoding: str = UTF8) -> WordSpace:
    """Of words that differ only in case, the first is kept: such files put the commoner first."""
    if path.stat().st_size * _BEST_PACKING > MAX_FILE:
        check_sizes({path: MAX_FILE})
    vectors: dict[str, Vector] = {}
    promised = None
    dimensions = count = 0
    for number, line in bar("Reading", numbered_lines(path, encoding, MAX_FILE), unit=" lines"):
        fields = [field for field in line.replace("\t", " ").split(" ") if field]
        if not fields:
            continue
        if not dimensions and len(fields) == 2 and all(map(str.isdecimal, fields)):
            promised, dimensions = map(int, fields)
            continue
        if not count and _is_header_of_pandas(fields):
            continue
        if not count and "." in fields[0] and _numbers(fields[:1]) is not None:
            raise FileFormatError(path, number, "each vector must have its word before it")
        dimensions = dimensions or len(fields) - 1
        # A few of GloVe's words have spaces in them, so the numbers are counted from the right.
        word_parts, vector = fields[: len(fields) - dimensions], _numbers(fields[-dimensions:])
        has_extra_number = len(word_parts) > 1 and _numbers(word_parts[-1:]) is not None
        if not dimensions or not word_parts or vector is None or has_extra_number:
            expected = f"{dimensions} numbers" if count or promised else "its numbers"
            raise FileFormatError(
                path, number, f"expected a word and {expected}, separated by spaces"
            )
        vectors.setdefault(as_lemma(" ".join(word_parts)), vector)
        count += 1
    if not count or promised not in (None, count):
        problem = f"it has {count:,} vectors" + (f", but promises {promised:,}" if promised else "")
        raise FileFormatError(path, None, problem)
    if are_tagged(list(vectors)):
        vectors = _without_tags(vectors)
    if repeats := count - len(vectors):
        notice(f"{path}: passed over {counted(repeats, 'vector')} of a word that came earlier")
    return WordSpace(list(vectors), np.array(list(vectors.values())))


def _without_tags(vectors: dict[str, Vector]) -> dict[str, Vector]:
    """A space has one row for a lemma, which is the first of `run_verb` and `run_noun`."""
    by_lemma: dict[str, Vector] = {}
    for name, vector in vectors.items():
        word = split_tagged_lemma(name)
        by_lemma.setdefault(word.lemma if word else name, vector)
    return by_lemma


def _is_header_of_pandas(fields: list[str]) -> bool:
    """`word 0 1 2 …`"""
    name, *columns = fields
    is_numbered = columns == [str(column) for column in range(len(columns))]
    return name.lower() in _HEADERS and len(columns) > 1 and is_numbered


def _numbers(fields: list[str]) -> Vector | None:
    try:
        with np.errstate(over="ignore"):
            vector = np.array(fields, np.float32)
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None

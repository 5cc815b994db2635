"""Word vectors in the text form of word2vec (with a line of sizes) or GloVe (without)."""

from pathlib import Path

import numpy as np

from wsdbatch.common.progress import bar
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8, numbered_lines
from wsdbatch.inventories.words import as_lemma
from wsdbatch.spaces.space import Vector, WordSpace

MAX_FILE = 10 * 10**9  # bytes; GloVe's largest has 5.6 billion
_HEADERS = ("word", "token", "lemma")


def read_vectors(path: Path, encoding: str = UTF8) -> WordSpace:
    """Of words that differ only in case, the first is kept: such files put the commoner first."""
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
        if (
            not count
            and fields[0].lower() in _HEADERS
            and fields[1:] == list(map(str, range(max(len(fields) - 1, 2))))
        ):
            continue  # pandas' header
        if not count and "." in fields[0] and _numbers(fields[:1]) is not None:
            raise FileFormatError(path, number, "each vector must have its word before it")
        dimensions = dimensions or len(fields) - 1
        # A few of GloVe's words have spaces in them, so the numbers are counted from the right.
        word, numbers = fields[: len(fields) - dimensions], fields[-dimensions:]
        vector = _numbers(numbers)
        if (
            not (dimensions and word)
            or vector is None
            or _numbers(word[1:][-1:] or ["x"]) is not None
        ):
            expected = f"{dimensions} numbers" if count or promised else "its numbers"
            raise FileFormatError(path, number, f"expected a word and {expected}, parted by spaces")
        vectors.setdefault(as_lemma(" ".join(word)), vector)
        count += 1
    if not count or promised not in (None, count):
        problem = f"it has {count:,} vectors" + (f", but promises {promised:,}" if promised else "")
        raise FileFormatError(path, None, problem)
    return WordSpace(list(vectors), np.array(list(vectors.values())))


def _numbers(fields: list[str]) -> Vector | None:
    try:
        with np.errstate(over="ignore"):
            vector = np.array(fields, np.float32)
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None

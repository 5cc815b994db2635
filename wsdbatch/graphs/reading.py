"""Reads edges from a user's table, and from SyntagNet's file."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from wsdbatch.errors import FileFormatError, UsageError
from wsdbatch.files.delimited import HEADING, Row, cell_at, column_names, read_table
from wsdbatch.files.reading import UTF8, numbered_lines
from wsdbatch.graphs.edges import Edges
from wsdbatch.inventories.conversion import find_synset
from wsdbatch.inventories.sense_keys import resembles_key
from wsdbatch.similarity.pairs import named_synset
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.weights import NUMBER, find_decimal_mark, parse_weight

SYNTAGNET_WEIGHT = 1.5  # against a relation's 1; chosen on SemCor and SemEval-2007
MOST_WEIGHT = 10**6
_IN_SYNTAGNET = re.compile(r"(  - )?'(.*)':?")
_UKB_FIELD = re.compile(r"[uvw]:(.+)")
_WEIGHT = {"weight": "weight w strength score count frequency"}


def read_syntagnet(path: Path, wordnet: Lexicon) -> Edges:
    """Its YAML has a line for a sense, and then an indented one for each that it occurs with."""
    pairs, head = [], 0
    for _, line in numbered_lines(path):
        if found := _IN_SYNTAGNET.fullmatch(line):
            synset = named_synset(found[2].replace("''", "'"), wordnet)
            if found[1]:
                pairs.append((head, synset))
            else:
                head = synset
    return Edges.of(pairs, SYNTAGNET_WEIGHT)


def read_edges(paths: Sequence[Path], lexicon: Lexicon, encoding: str = UTF8) -> Edges:
    """Each row has two senses, and perhaps a weight. Other columns are passed over."""
    return Edges.joined(_read_table(path, lexicon, encoding) for path in paths)


def _read_table(path: Path, lexicon: Lexicon, encoding: str) -> Edges:
    synset_of = cache(
        partial(find_synset, inventory=lexicon.inventory, wordnet=lexicon.base.inventory)
    )
    pairs: list[list[int]] = []
    weights, header = [], None
    for skipped, row in enumerate(_rows(path, encoding)):
        synsets = [one for one in map(synset_of, row.fields) if one is not None]
        if len(synsets) == 2:
            pairs.append(synsets)
            weights.append((row.line, _weight_cell(row, header, path)))
        elif pairs or synsets or skipped >= HEADING or any(map(resembles_key, row.fields)):
            raise FileFormatError(path, row.line, _problem(row, len(synsets), lexicon))
        else:
            header = row
    if not pairs:
        raise FileFormatError(path, None, "no line has two senses")
    mark = find_decimal_mark(weights, False, path)
    return Edges.of(pairs, [_weight(cell, mark, path, line) for line, cell in weights])


def _rows(path: Path, encoding: str) -> Iterator[Row]:
    for line, cells in read_table(path, encoding).rows:
        is_ukb = any(cell.startswith("u:") for cell in cells)
        fields = (found[1] for found in map(_UKB_FIELD.fullmatch, cells) if found)
        yield Row(line, list(fields) if is_ukb else cells)


def _weight_cell(row: Row, header: Row | None, path: Path) -> str:
    names = column_names(header.fields, _WEIGHT) if header else []
    if "weight" in names:
        return cell_at(row, names.index("weight")) or "1"
    # A number before the senses is the row's own, as pandas writes it.
    first_text = next(at for at, cell in enumerate(row.fields) if not NUMBER.fullmatch(cell or "0"))
    numbers = list(filter(NUMBER.fullmatch, row.fields[first_text:]))
    if numbers[1:] or (numbers and len(names) >= len(row.fields)):
        raise FileFormatError(path, row.line, "name the column of weights `weight`, in a header")
    return numbers[0] if numbers else "1"


def _weight(cell: str, decimal_mark: str, path: Path, line: int) -> float:
    try:
        if 0 <= (weight := parse_weight(cell, decimal_mark)) <= MOST_WEIGHT:
            return weight
    except ValueError:
        pass
    raise FileFormatError(path, line, f"a weight is from 0 to {MOST_WEIGHT:,}, not {cell[:50]!r}")


def _problem(row: Row, senses: int, lexicon: Lexicon) -> str:
    try:
        for cell in row.fields if senses < 2 else ():
            if cell and not NUMBER.fullmatch(cell):
                named_synset(cell, lexicon)
    except UsageError as error:
        return str(error)
    return f"expected two senses, found {senses}"

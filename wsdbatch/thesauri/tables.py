"""Thesauri as tables: a word, a neighbour, and perhaps a weight and a part of speech."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import Row, cell_at, column_names, filled_width
from wsdbatch.inventories.words import (
    OTHER_POS,
    PARTS_OF_SPEECH,
    UNKNOWN_POS,
    Word,
    as_lemma,
    pos_of_tag,
)
from wsdbatch.thesauri.thesaurus import Entry, ranked_entry
from wsdbatch.thesauri.weights import NUMBER, find_decimal_mark, parse_weight, report_negative

NOT_A_THESAURUS = "it is a dictionary, with definitions where a thesaurus has related words"
_COLUMNS = {
    "word": "word word1 w1 worda head headword lemma target source term entry",
    "neighbour": "neighbour neighbor neighbours neighbors word2 w2 wordb related relatedword "
    "relatedwords similar similarword synonym synonyms",
    "weight": "weight score similarity sim cos cosine cosinesimilarity pmi ppmi npmi mi llr dice "
    "logdice jaccard strength",
    "count": "count counts frequency freq n",
    "rank": "rank",
    "pos": "pos upos partofspeech wordclass",
    "definition": "definition definitions def gloss meaning description sense example",
    "other": "id index note notes comment",
}
_EXPECTED = "expected a word, a neighbour and a weight, or a header of those names"


class Columns(NamedTuple):
    word: int = 0
    neighbour: int = 1
    weight: int | None = None
    pos: int | None = None
    rank: int | None = None  # which orders the neighbours if nothing weighs them
    are_counts: bool = False
    width: int | None = None  # None where further neighbours may follow the last column


def columns_of_header(header: Row, below: Sequence[Row], path: Path) -> Columns | None:
    """None if the row is no header."""
    cells = header.fields[: filled_width(header.fields)]
    names = column_names(cells, _COLUMNS)
    if "word" not in names or any(map(NUMBER.fullmatch, cells)):
        return None
    numeric = [position for position in range(len(cells)) if _is_numeric(position, below)]
    if not numeric and 2 * names.count(None) > len(names):
        # Either `word,synonym1,synonym2`, or the thesaurus's own line for `word`.
        stems = column_names((cell.rstrip("0123456789") for cell in cells), _COLUMNS)
        return Columns() if stems[0] == "word" and set(stems[1:]) == {"neighbour"} else None
    if "neighbour" not in names and (numeric or "pos" in names or cells == ["source", "target"]):
        # It is then the one column of words that is left, as in `source,target,weight`.
        words = [c for c, name in enumerate(names) if name in ("word", None) and cells[c]]
        left = [c for c in words if c != names.index("word") and c not in numeric]
        if len(left) == 1 and "definition" not in names:
            names[left[0]] = "neighbour"
    column = {name: names.index(name) for name in names if name}
    if "neighbour" not in column:
        # `word,term,expression` may be a line of the thesaurus itself.
        if "definition" in column and None not in names:
            raise FileFormatError(path, header.line, NOT_A_THESAURUS)
        if numeric or (None not in names and len(column) > 1):
            raise FileFormatError(path, header.line, "the header names no neighbour column")
        return None

    weight = column.get("weight", column.get("count"))
    unknown = [cells[position] for position in numeric if cells[position] and not names[position]]
    if weight is None and unknown:
        problem = f"if a larger {unknown[0]!r} is more alike, name it `weight`; if not, remove it"
        raise FileFormatError(path, header.line, problem)
    overflows = weight is None and column["neighbour"] == len(cells) - 1
    return Columns(
        column["word"],
        column["neighbour"],
        weight,
        column.get("pos"),
        column.get("rank"),
        are_counts="weight" not in column,
        width=None if overflows else len(cells),
    )


def pos_column(rows: Sequence[Row]) -> int | None:
    """Without a header, a column after the first in which most rows have a part of speech."""
    wide_rows = [row for row in rows if len(row.fields) > 2]
    for column in 1, 2:
        tagged = sum(_pos(row.fields[column]) in PARTS_OF_SPEECH for row in wide_rows)
        if 2 * tagged > len(rows):
            return column
    return None


def _pos(tag: str) -> str:
    """Printed thesauri write `n.` and `(adj)`."""
    return pos_of_tag(tag.strip("().")) if tag else UNKNOWN_POS


def word_of_row(row: Row, columns: Columns, path: Path) -> Word:
    if columns.width is not None and filled_width(row.fields) > columns.width:
        problem = f"it has more than {columns.width} cells; quote a cell that holds the separator"
        raise FileFormatError(path, row.line, problem)
    tag = "" if columns.pos is None else cell_at(row, columns.pos)
    pos = _pos(tag)
    if pos == OTHER_POS:
        problem = f"{tag[:100]!r} is no noun, verb, adjective or adverb; {_EXPECTED}"
        raise FileFormatError(path, row.line, problem)
    return Word(as_lemma(cell_at(row, columns.word)), pos)


def weighted_entries(rows: Iterable[Row], columns: Columns, path: Path) -> Iterator[Entry]:
    assert columns.weight is not None
    links = []
    for row in rows:
        neighbour, text = cell_at(row, columns.neighbour), cell_at(row, columns.weight)
        links.append((row.line, word_of_row(row, columns, path), neighbour, text))
    written = ((line, text) for line, _, _, text in links)
    decimal_mark = find_decimal_mark(written, columns.are_counts, path)
    neighbours = defaultdict(list)
    negative = 0
    for line, word, neighbour, text in links:
        try:
            weight = parse_weight(text, decimal_mark)
        except ValueError:
            raise FileFormatError(path, line, _EXPECTED) from None
        if not (word.lemma and neighbour):
            raise FileFormatError(path, line, _EXPECTED)
        if weight < 0:
            negative += 1
        else:
            neighbours[word].append((as_lemma(neighbour), weight))
    if negative and not neighbours:
        raise FileFormatError(
            path, links[0][0], "every weight is negative, so no words are related"
        )
    report_negative(negative, path)
    return (ranked_entry(word, pairs) for word, pairs in neighbours.items())


def in_order_of_rank(rows: Iterable[Row], column: int, path: Path) -> list[Row]:
    def rank(row: Row) -> int:
        if not cell_at(row, column).isdecimal():
            raise FileFormatError(path, row.line, "a rank must be a whole number")
        return int(row.fields[column])

    return sorted(rows, key=rank)


def _is_numeric(column: int, rows: Sequence[Row]) -> bool:
    return 2 * sum(bool(NUMBER.fullmatch(cell_at(row, column))) for row in rows) > len(rows)

"""Reads a thesaurus in Lin's format, in Moby's, or as a table of words and neighbours."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from pathlib import Path

from wsdbatch.common.progress import notice
from wsdbatch.common.wording import counted
from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import HEADING, SPACE, Row, cell_at, filled_width, read_table
from wsdbatch.files.reading import UTF8, check_held, files_in, numbered_lines
from wsdbatch.inventories.sense_keys import is_sense_key
from wsdbatch.inventories.words import Word, are_tagged, as_lemma, split_tagged_lemma
from wsdbatch.thesauri import tables
from wsdbatch.thesauri.lin import HEAD, read_lin
from wsdbatch.thesauri.tables import Columns
from wsdbatch.thesauri.thesaurus import Entry, merged, ranked_entry
from wsdbatch.thesauri.weights import NUMBER

_FULL_STOP = re.compile(r"(?<=[^\W\d]{3})\.$")  # but not the dot of Mr. or U.S.
_BETWEEN_TERMS = (";", "|", ": ", " - ", " \N{EN DASH} ", " \N{EM DASH} ")  # besides commas
_OPENING = 20  # lines that show the format
_WIDEST_TABLE = 6  # columns; a longer line is a list of words
_LONGEST_TERM = 4  # words; more make a definition
_STARTS_OF_DEFINITIONS = ("a", "an", "the", "to", "any", "one", "someone", "something")


def read_thesaurus(paths: Sequence[Path], encoding: str = UTF8) -> list[Entry]:
    files = files_in(paths)
    check_held(files)
    entries: list[Entry] = []
    for path in files:
        if not (in_file := list(_read_file(path, encoding))):
            raise FileFormatError(path, None, "no line has a word and a neighbour")
        if entries and (entries[0].weights is None) != (in_file[0].weights is None):
            problem = "of this file and those before it, only some have weights"
            raise FileFormatError(path, None, problem)
        if are_tagged([entry.word.lemma for entry in in_file]):
            in_file = list(map(_without_tags, in_file))
        entries += in_file
    return merged(entries)


def _without_tags(entry: Entry) -> Entry:
    """The entry of `dog-n` is that of the noun `dog`. It drops neighbours tagged otherwise."""
    word = split_tagged_lemma(entry.word.lemma) or entry.word
    tagged = (
        (split_tagged_lemma(name) or Word(name, word.pos), weight)
        for name, weight in entry.weighted()
    )
    pairs = [(other.lemma, weight) for other, weight in tagged if other.pos == word.pos]
    if entry.weights is None:
        return Entry(word, list(dict(pairs)), None)
    return ranked_entry(word, pairs)


def _read_file(path: Path, encoding: str) -> Iterable[Entry]:
    lines = [line.strip() for _, line in islice(numbered_lines(path, encoding), _OPENING)]
    if any(map(HEAD.fullmatch, lines)):
        return read_lin(path, encoding)
    if "".join(lines).startswith(("<", "{", "[")):
        raise FileFormatError(path, 1, "a thesaurus cannot be XML or JSON")

    table = read_table(path, encoding)
    opening = list(islice(table.rows, _OPENING))
    for position, row in enumerate(opening[:HEADING]):
        below = opening[position + 1 :]
        if columns := tables.columns_of_header(row, below, path):
            # Files that were joined repeat their header.
            data = (other for other in chain(below, table.rows) if other.fields != row.fields)
            return _entries(data, columns, path)
        if table.separator != SPACE and filled_width(row.fields) > 2 and not _has_weights(below):
            break  # it is data, so no header follows

    # Without a header, an empty cell says nothing.
    filled = map(_without_empty_cells, chain(opening, table.rows))
    opening = list(map(_without_empty_cells, opening))
    if table.separator != SPACE:
        _refuse_other_data(opening, path)
    if _has_weights(opening):
        titles = list(takewhile(lambda row: _is_title(row, opening), opening))
        for title in titles:
            notice(f"{path}, line {title.line}: taken for a title")
        pos = tables.pos_column(opening[len(titles) :]) or 3
        neighbour, weight = (column for column in (1, 2, 3) if column != pos)
        columns = Columns(0, neighbour, weight, pos, width=4)
        return _entries(islice(filled, len(titles), None), columns, path)

    # The terms of a list may have spaces in them, so spaces do not part them.
    rows = map(_without_empty_cells, read_table(path, encoding, fallback=",").rows)
    opening = list(islice(rows, _OPENING))
    _refuse_other_data(opening, path)
    columns = Columns(pos=tables.pos_column([row for row in opening if len(row.fields) > 1]))
    return _entries(chain(opening, rows), columns, path)


def _without_empty_cells(row: Row) -> Row:
    return Row(row.line, list(filter(None, row.fields)))


def _is_title(row: Row, opening: Sequence[Row]) -> bool:
    """Rather than a row that lacks its weight."""
    starts_other_rows = sum(other.fields[0] == row.fields[0] for other in opening) > 1
    has_number = any(map(NUMBER.fullmatch, row.fields))
    return len(row.fields) < 3 and not has_number and not starts_other_rows


def _has_weights(rows: Sequence[Row]) -> bool:
    """A list of words may have `12` in it, but no fraction, and no number on most of its lines."""
    short_rows = (fields for _, fields in rows if len(fields) <= _WIDEST_TABLE)
    numbers_by_row = [list(filter(NUMBER.fullmatch, fields)) for fields in short_rows]
    has_fraction = any(not number.isdecimal() for number in chain(*numbers_by_row))
    return has_fraction or 2 * sum(map(bool, numbers_by_row)) > len(rows)


def _refuse_other_data(rows: Sequence[Row], path: Path) -> None:
    """A dictionary or a key, named by mistake, has the look of a list of words."""
    lists = [(line, terms) for line, cells in rows if len(terms := _terms(cells)) > 1]
    defining = [line for line, terms in lists if _is_definition(terms[1:])]
    if defining and 2 * len(defining) >= len(lists):
        raise FileFormatError(path, defining[0], tables.NOT_A_THESAURUS)
    for line, terms in lists:
        if any(map(is_sense_key, terms)):
            raise FileFormatError(path, line, "it has sense keys where a thesaurus has words")


def _is_definition(terms: Sequence[str]) -> bool:
    """Whether half of their words are in phrases that are long, or start as glosses do."""
    phrases = [term.split("_") for term in terms]
    in_prose = sum(
        len(words)
        for words in phrases
        if len(words) > _LONGEST_TERM or (len(words) > 2 and words[0] in _STARTS_OF_DEFINITIONS)
    )
    return 2 * in_prose >= sum(map(len, phrases))


def _terms(cells: Iterable[str]) -> list[str]:
    line = ",".join(filter(None, cells))
    if line.endswith("."):
        line = _FULL_STOP.sub("", line)
    for separator in _BETWEEN_TERMS:
        line = line.replace(separator, ",")
    return list(filter(None, map(as_lemma, line.split(","))))


def _entries(rows: Iterable[Row], columns: Columns, path: Path) -> Iterator[Entry]:
    if columns.weight is not None:
        return tables.weighted_entries(rows, columns, path)
    if columns.rank is not None:
        rows = tables.in_order_of_rank(rows, columns.rank, path)
    return _listed_entries(rows, columns, path)


def _listed_entries(rows: Iterable[Row], columns: Columns, path: Path) -> Iterator[Entry]:
    """A line belongs to its first word. One with no other word, such as a title, says nothing."""
    lone_words = 0
    for row in rows:
        word = tables.word_of_row(row, columns, path)
        end = None if columns.width is None else columns.neighbour + 1
        listed = row.fields[columns.neighbour : end]
        if columns.pos is not None and 0 <= columns.pos - columns.neighbour < len(listed):
            del listed[columns.pos - columns.neighbour]
        head, *related = dict.fromkeys(_terms([cell_at(row, columns.word), *listed]) or [""])
        if related and not word.lemma:
            raise FileFormatError(path, row.line, "it has neighbours but no word")
        if related:
            yield Entry(Word(head, word.pos), related, None)
        else:
            lone_words += 1
    if lone_words:
        notice(f"{path}: passed over {counted(lone_words, 'line')} with no neighbour")

"""CoNLL-U, the format of Universal Dependencies.

The `conllu` package is slower, and accepts short rows and heads that point outside the sentence.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files.delimited import Row
from wsdbatch.files.reading import STREAMED, UTF8, numbered_lines
from wsdbatch.inventories.words import UNKNOWN_POS, as_lemma, pos_of_tag

COLUMNS = 10
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_LARGEST_GAP = 40  # characters of a sentence's text between two of its words


class Node(NamedTuple):
    form: str
    lemma: str
    pos: str
    head: int | None  # its index in the sentence; None for the root, and in unparsed text
    relation: str


class ParsedSentence(NamedTuple):
    nodes: list[Node]
    line: int
    text: str
    document: str | None  # the id, perhaps empty, of the document that it starts
    lines: Sequence[str] = ()  # as the file has them, with tabs

    @property
    def spans(self) -> Iterator[tuple[int, int]]:
        """Where each word is in the text. One that is spelled otherwise there has no width."""
        stop = 0
        unplaced = 0  # characters of the words not found since the last that was
        for node in self.nodes:
            start = self.text.find(node.form, stop, stop + len(node.form) + _LARGEST_GAP)
            skipped = sum(map(str.isalnum, self.text[stop:start]))
            # A match that lies beyond other words is a later occurrence.
            if start < 0 or skipped > 2 * unplaced:
                unplaced += len(node.form)
                yield stop, stop
            else:
                stop, unplaced = start + len(node.form), 0
                yield start, stop


def looks_like_conllu(path: Path, encoding: str = UTF8) -> bool:
    if {".conllu", ".conll"} & {suffix.lower() for suffix in path.suffixes}:
        return True
    lines = (
        line
        for _, line in numbered_lines(path, encoding, STREAMED)
        if line.strip() and line[0] != "#"
    )
    return any(
        line.startswith("1\t") and line.rstrip().count("\t") == COLUMNS - 1
        for line in islice(lines, 3)
    )


def read_conllu(path: Path, encoding: str = UTF8) -> Iterator[ParsedSentence]:
    rows: list[Row] = []
    lines: list[str] = []
    comments = {"newdoc": ""}  # the file starts a document, even if it does not say so
    last_empty_line = (0, "")
    for number, raw in chain(numbered_lines(path, encoding, STREAMED), [last_empty_line]):
        line = raw.strip()
        if line.startswith("#"):
            key, _, value = line.lstrip("# ").partition("=")
            comments[key.strip().lower().removesuffix(" id")] = value.strip()
            lines.append(line)
        elif line:
            fields = line.split("\t") if "\t" in line else line.split()
            if len(fields) != COLUMNS:
                problem = f"expected {COLUMNS} columns, not {len(fields)}"
                raise FileFormatError(path, number, problem)
            lines.append("\t".join(fields))
            if fields[0] == str(len(rows) + 1):
                rows.append(Row(number, fields))
            elif not _RANGE_OR_EMPTY_NODE.fullmatch(fields[0]):
                problem = f"expected word {len(rows) + 1} of the sentence"
                raise FileFormatError(path, number, problem)
        elif rows:
            nodes = [_node(row, len(rows), path) for row in rows]
            text = comments.get("text") or _text(row.fields for row in rows)
            yield ParsedSentence(nodes, rows[0].line, text, comments.get("newdoc"), lines)
            rows, lines, comments = [], [], {}


def _text(rows: Iterable[list[str]]) -> str:
    def space(notes: str) -> str:
        return "" if "spaceafter=no" in notes else " "

    return "".join(row[1] + space(row[-1].lower()) for row in rows).strip()


def _node(row: Row, length: int, path: Path) -> Node:
    line, (_, form, lemma, tag, _, _, head, relation, _, _) = row
    if head != "_" and not (head.isdecimal() and int(head) <= length):
        raise FileFormatError(path, line, f"the head {head!r} is no word of the sentence")
    return Node(
        form,
        as_lemma(form if lemma == "_" else lemma),
        UNKNOWN_POS if tag == "_" else pos_of_tag(tag),
        None if head in ("_", "0") else int(head) - 1,
        relation.lower(),
    )

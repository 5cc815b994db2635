"""CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError
from wsdbatch.files import UTF8, numbered_lines
from wsdbatch.lexicon.words import UNKNOWN_POS, as_lemma, pos_of_tag

COLUMNS = 10


class Node(NamedTuple):
    form: str
    lemma: str
    pos: str
    head: int | None  # its index in the sentence; None for the root, and in unparsed text
    relation: str


class ParsedSentence(NamedTuple):
    nodes: list[Node]
    starts_document: bool


def looks_like_conllu(path: Path, encoding: str = UTF8) -> bool:
    if {".conllu", ".conll"} & {suffix.lower() for suffix in path.suffixes}:
        return True
    lines = (line for _, line in numbered_lines(path, encoding) if line.strip() and line[0] != "#")
    return any(
        line.startswith("1\t") and line.rstrip().count("\t") == COLUMNS - 1
        for line in islice(lines, 3)
    )


def read_conllu(path: Path, encoding: str = UTF8) -> Iterator[ParsedSentence]:
    rows: list[tuple[int, list[str]]] = []
    starts_document = True
    for number, raw in chain(numbered_lines(path, encoding), [(0, "")]):
        line = raw.strip()
        fields = line.split("\t") if "\t" in line else line.split()
        if line.startswith("#"):
            starts_document |= line.lstrip("# ").lower().startswith("newdoc")
        elif not line and rows:
            yield ParsedSentence([_node(row, len(rows), path) for row in rows], starts_document)
            rows, starts_document = [], False
        elif line and len(fields) != COLUMNS:
            raise FileFormatError(path, number, f"expected {COLUMNS} columns, not {len(fields)}")
        elif line and fields[0] == str(len(rows) + 1):
            rows.append((number, fields))
        elif line and not {"-", "."} & set(fields[0]):  # such ids are ranges and empty nodes
            raise FileFormatError(path, number, f"expected word {len(rows) + 1} of the sentence")


def _node(row: tuple[int, list[str]], length: int, path: Path) -> Node:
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

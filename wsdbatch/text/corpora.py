"""Any corpus as lines of text, an empty line ending a document.

Formats that have lemmas give the lemmas of their content words, a sentence a line.
"""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import STREAMED, UTF8, check_held, first_bytes, numbered_lines
from wsdbatch.files.xml import read_xml
from wsdbatch.inventories.words import OTHER_POS
from wsdbatch.text.conllu import looks_like_conllu, read_conllu

SHARD_SIZE = 8_000_000  # characters
_BNC_CONTENT = ("SUBST", "VERB", "ADJ", "ADV")


def check_corpus_sizes(files: Iterable[Path]) -> None:
    """Only XML has a limit, since it is held in memory."""
    check_held(file for file in files if file.is_file() and _is_xml(file))


def _is_xml(path: Path) -> bool:
    start = first_bytes(path)
    suffixes = {suffix.lower() for suffix in path.suffixes}
    return b"<bncDoc" in start or b"<?xml" in start[:10] or ".xml" in suffixes


def file_lines(path: Path, encoding: str = UTF8) -> Iterator[str]:
    if _is_xml(path):
        yield from _bnc_lines(path)
    elif looks_like_conllu(path, encoding):
        for nodes, _, _, document, _ in read_conllu(path, encoding):
            if document is not None:
                yield ""
            if lemmas := [node.lemma for node in nodes if node.pos != OTHER_POS]:
                yield " ".join(lemmas)
    else:
        yield from (line for _, line in numbered_lines(path, encoding, STREAMED))
    yield ""


def nltk_lines(reader: Any) -> Iterator[str]:
    """One of NLTK's corpora, each of its files being a document of one line."""
    for name in reader.fileids():
        yield from (" ".join(reader.words(name)), "")


def _bnc_lines(path: Path) -> Iterator[str]:
    root = read_xml(path)
    if root.tag != "bncDoc":
        raise FileFormatError(path, root.sourceline, "the only XML read as a corpus is the BNC's")
    for sentence in root.iter("s"):
        content = (word for word in sentence.iter("w") if word.get("pos") in _BNC_CONTENT)
        if lemmas := [word.get("hw") or word.text or "" for word in content]:
            yield " ".join(lemmas)


def shards(lines: Iterable[str], size: int = SHARD_SIZE) -> Iterator[str]:
    """Join lines into texts of about `size`, cut between documents unless one is far too long."""
    shard: list[str] = []
    length = 0
    for line in lines:
        for piece in _pieces(line.strip(), size):
            if piece or (shard and shard[-1]):
                shard.append(piece)
                length += len(piece) + 1
            if length >= (2 * size if piece else size):
                yield "\n".join(shard)
                shard, length = [], 0
    if shard:
        yield "\n".join(shard)


def _pieces(line: str, size: int) -> Sequence[str]:
    return [line] if len(line) <= size else textwrap.wrap(line, size, break_on_hyphens=False)

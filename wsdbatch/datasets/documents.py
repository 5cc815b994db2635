"""Users' own documents, as a stream of passages: plain text, JSON, tables and CoNLL-U."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import ijson

from wsdbatch.common.progress import bar
from wsdbatch.datasets.builder import claim
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import BYTE_ORDER_MARK, STREAMED, has_suffix, numbered_lines
from wsdbatch.files.records import TABLE_SUFFIXES, Columns, has_header, read_records
from wsdbatch.text.conllu import ParsedSentence, looks_like_conllu, read_conllu
from wsdbatch.text.identification import is_foreign
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.passages import PASSAGE, Passage, cut_text

SUFFIXES = (".txt", ".text", ".md", ".json", ".jsonl", ".ndjson", ".conllu", ".conll")
COLUMNS = Columns(
    spellings={"text": "text content body sentence", "id": "id docid documentid"},
    required=("text",),
)
_JSON_ARRAY = re.compile(r'\s*\[\s*(\{\s*"|"[^"]*"\s*[,\]]|"[^"]*$|null|\{?\s*$)')
_JSON_BLOCK = 2**16  # characters
_JSON_OBJECT = re.compile(r'[\s\ufeff]*\{\s*"')
_DATA = re.compile(r"[\d=\[]|[^\W\d][,;]\w")
_NOT_STORABLE = re.compile("[\0\ud800-\udfff]")

Stretch = tuple[str, Sequence[ParsedSentence]]  # the text of a passage, and any parse of it


class _Document(NamedTuple):
    name: str
    line: int | None
    stretches: Iterable[Stretch]


class DocumentReader:
    """It counts what it passes over."""

    def __init__(self, lexicon: Lexicon, encoding: str) -> None:
        self._lexicon, self._encoding = lexicon, encoding
        self.passed_over: Counter[str] = Counter()

    def passages(self, files: Sequence[Path]) -> Iterator[Passage]:
        taken: dict[str, tuple[Path, int | None]] = {}
        numbers = count()
        for path, name in zip(bar("Reading", files), document_names(files), strict=True):
            for document in self._documents(path, name):
                stretches = iter(document.stretches)
                opening = list(islice(stretches, 2))
                if not any(text.strip() for text, _ in opening):
                    self.passed_over["an empty document"] += 1
                    continue
                claim(taken, "the document name", document.name, path, document.line)
                start = 0
                for text, parsed in chain(opening, stretches):
                    yield Passage(next(numbers), document.name, len(taken) - 1, start, text, parsed)
                    start += len(text)

    def _documents(self, path: Path, name: str) -> Iterator[_Document]:
        opening = [text[:1000] for _, text in islice(self._lines(path), 3)]
        is_json = has_suffix(path, (".json", ".jsonl", ".ndjson"))
        if looks_like_conllu(path, self._encoding):
            yield from self._parsed(path, name)
        elif _JSON_ARRAY.match("".join(opening)) and (is_json or not has_suffix(path, SUFFIXES)):
            for number, record in enumerate(self._array_items(path), 1):
                yield self._record(record, f"{name}:{number}", path, None)
        elif is_json or any(map(_JSON_OBJECT.match, opening)):
            for line, text in self._lines(path):
                if text := text.removeprefix(BYTE_ORDER_MARK).strip():
                    yield self._record(_parse_json(text, path, line), f"{name}:{line}", path, line)
        elif has_suffix(path, TABLE_SUFFIXES) or has_header(path, COLUMNS, self._encoding):
            for number, (line, cells) in enumerate(read_records(path, COLUMNS, self._encoding), 1):
                yield _Document(
                    cells.get("id") or f"{name}:{number}", line, _plain([cells["text"]])
                )
        else:
            stretches = _plain(f"{text}\n" for _, text in self._lines(path))
            first = next(stretches)
            _require_prose(first[0], path, self._lexicon)
            yield _Document(name, None, chain([first], stretches))

    def _lines(self, path: Path) -> Iterator[tuple[int, str]]:
        return numbered_lines(path, self._encoding, STREAMED, keep_inner_marks=True)

    def _array_items(self, path: Path) -> Iterator[Any]:
        items = ijson.sendable_list()
        parser, line = ijson.items_coro(items, "item"), 0
        try:
            for line, text in self._lines(path):  # noqa: B007 (an error names it)
                for start in range(0, len(text) + 1, _JSON_BLOCK):  # it is often one long line
                    is_last = start + _JSON_BLOCK > len(text)
                    parser.send((text[start : start + _JSON_BLOCK] + "\n" * is_last).encode())
                    yield from ({"text": x} if isinstance(x, str | None) else x for x in items)
                    items.clear()
            parser.close()
        except (ijson.JSONError, UnicodeError) as error:
            problem = f"not a whole JSON array ({str(error).partition(chr(10))[0][:200]})"
            raise FileFormatError(path, line, problem) from None

    def _record(self, record: Any, unnamed: str, path: Path, line: int | None) -> _Document:
        fields = (
            {key.lower(): value for key, value in record.items()} if type(record) is dict else {}
        )
        id_, text = "" if fields.get("id") is None else str(fields["id"]), fields.get("text", 0)
        where = "" if line else f"in item {unnamed.rpartition(':')[2]}, "
        if not isinstance(text, str | None):
            raise FileFormatError(
                path, line, f'{where}expected an object with a string as its "text"'
            )
        if _NOT_STORABLE.search(id_ + (text or "")):
            raise FileFormatError(path, line, f"{where}it has a NUL or half of a surrogate pair")
        others = sorted(fields.keys() - {"id", "text"})
        self.passed_over.update(f"the field {field[:100]!r} of JSON records" for field in others)
        return _Document(id_ or unnamed, line, _plain([text or ""]))

    def _parsed(self, path: Path, name: str) -> Iterator[_Document]:
        first_line = 0

        def document_of(sentence: ParsedSentence) -> int:
            nonlocal first_line
            first_line = first_line if sentence.document is None else sentence.line
            return first_line

        documents = groupby(read_conllu(path, self._encoding), document_of)
        for number, (line, sentences) in enumerate(documents):
            first = next(sentences)
            unnamed = f"{name}:{line}" if number else name
            yield _Document(first.document or unnamed, line, _in_lines(chain([first], sentences)))


def document_names(files: Sequence[Path]) -> list[str]:
    """Each file's, with as much of its path as tells it from the others."""
    top = os.path.commonpath([path.absolute().parent for path in files])
    names = (os.path.relpath(path, top).removesuffix(".gz") for path in files)
    return [name.encode(errors="replace").decode() for name in names]


def _plain(pieces: Iterable[str]) -> Iterator[Stretch]:
    return ((text, ()) for text in cut_text(pieces))


def _in_lines(sentences: Iterable[ParsedSentence]) -> Iterator[Stretch]:
    """A document's text is that of its sentences, with a line end after each."""
    text = ""
    held: list[ParsedSentence] = []
    for sentence in sentences:
        if len(text) > PASSAGE:
            yield text, held
            text, held = "", []
        text += f"{sentence.text}\n"
        held.append(sentence)
    yield text, held


def _parse_json(text: str, path: Path, line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        problem = f"JSON Lines has one whole object on each line ({error})"
        raise FileFormatError(path, line, problem) from None


def _require_prose(text: str, path: Path, lexicon: Lexicon) -> None:
    """Or a key, thesaurus or table named by mistake would be tagged as if it were text."""
    words = text.lower().split()
    is_data = words and 2 * sum(bool(_DATA.search(word)) for word in words) >= len(words)
    is_list = len(words) >= 20 and lexicon.stop_words and lexicon.stop_words.isdisjoint(words)
    if is_data or (is_list and not is_foreign(text, lexicon)) or text.startswith(r"{\rtf"):
        problem = "it is neither a data set nor running text, but numbers, keys, lists or markup"
        raise FileFormatError(path, None, problem)

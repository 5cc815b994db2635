"""Users' own documents, which have no gold key: plain text, JSON Lines and CoNLL-U."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.datasets.dataset import Offsets
from wsdbatch.datasets.languages import LanguageCheck
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import BYTE_ORDER_MARK, numbered_lines
from wsdbatch.inventories.words import PARTS_OF_SPEECH, UNKNOWN_POS
from wsdbatch.text.conllu import ParsedSentence, looks_like_conllu, read_conllu
from wsdbatch.text.instances import Tagged, Token
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.targets import (
    is_content,
    plain_sentences,
    tagged_sentences,
    with_phrases,
)

SUFFIXES = (".txt", ".text", ".md", ".jsonl", ".ndjson", ".conllu", ".conll")
MAX_TEXT = 50 * 10**6  # bytes in a file; its words take a hundred times that in memory
_TABLES = {".csv", ".tsv"}
_JSON = re.compile(r'[\[\s\ufeff]*\{\s*"')
_DATA = re.compile(r"[\d=\[]|[^\W\d][,;]\w")


class Document(NamedTuple):
    name: str
    line: int | None
    text: str
    sentences: Iterable[Sequence[Tagged]]


def read_own_text(
    path: Path,
    name: str,
    builder: DatasetBuilder,
    lexicon: Lexicon,
    encoding: str,
    check: LanguageCheck,
) -> None:
    """`name` stands for the file in the names of its documents."""
    for document in _documents(path, name, lexicon, encoding, builder.passed_over):
        if check.admits(document.name, document.text):
            if document.line is None:
                _require_prose(document.text, path, lexicon)
            _add_document(document, path, builder, lexicon)


def _add_document(
    document: Document, path: Path, builder: DatasetBuilder, lexicon: Lexicon
) -> None:
    """Every content word is a target, with an id as in the unified format."""
    item = f"d{len(builder.documents):03}"
    builder.start_document(document.name, path, document.line)
    for number, sentence in enumerate(document.sentences):
        for position, (start, stop, token, _) in enumerate(with_phrases(sentence, lexicon)):
            if is_content(token, lexicon):
                id_ = f"{item}.s{number:03}.t{position:03}"
                builder.mark_target(id_, item, token.word, path, document.line)
                place = Offsets(document.name, start, stop, document.text[start:stop])
                builder.dataset.offsets[id_] = place
            builder.add(token)
        builder.end_sentence()


def _documents(
    path: Path, name: str, lexicon: Lexicon, encoding: str, passed_over: Counter[str]
) -> Iterator[Document]:
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if looks_like_conllu(path, encoding):
        yield from _parsed_documents(path, name, lexicon, encoding)
        return
    lines = [line for _, line in numbered_lines(path, encoding, MAX_TEXT, keep_inner_marks=True)]
    if suffixes & {".json", ".jsonl", ".ndjson"} or any(map(_JSON.match, lines[:3])):
        for number, line in enumerate(lines, 1):
            if record := line.removeprefix(BYTE_ORDER_MARK).strip():
                id_, text = _record(record, path, number, passed_over)
                yield Document(id_ or f"{name}:{number}", number, text, _sentences(text, lexicon))
    elif suffixes & _TABLES:
        problem = "a header must name its columns, text and word"
        raise FileFormatError(path, None, problem)
    else:
        text = "\n".join(lines)
        yield Document(name, None, text, _sentences(text, lexicon))


def _sentences(text: str, lexicon: Lexicon) -> Iterator[list[Tagged]]:
    """A byte-order mark inside a text is no word, but it counts in the offsets after it."""
    return plain_sentences(text.replace(BYTE_ORDER_MARK, " "), lexicon)


def _require_prose(text: str, path: Path, lexicon: Lexicon) -> None:
    """Or a key, thesaurus or table named by mistake would be tagged as if it were text."""
    words = text[:100_000].lower().split()
    is_data = words and 2 * sum(bool(_DATA.search(word)) for word in words) >= len(words)
    is_list = len(words) >= 20 and lexicon.stop_words and lexicon.stop_words.isdisjoint(words)
    if is_data or is_list or text.startswith(r"{\rtf"):
        problem = "it is neither a data set nor running text, but numbers, keys, lists or markup"
        raise FileFormatError(path, None, problem)


def _record(line: str, path: Path, number: int, passed_over: Counter[str]) -> tuple[str, str]:
    try:
        record: Any = json.loads(line)
    except (ValueError, RecursionError) as error:
        problem = f"JSON Lines has one whole object on each line ({error})"
        raise FileFormatError(path, number, problem) from None
    fields = {key.lower(): value for key, value in record.items()} if type(record) is dict else {}
    id_, text = "" if fields.get("id") is None else str(fields["id"]), fields.get("text")
    if not isinstance(text, str):
        raise FileFormatError(path, number, 'expected an object with a string as its "text"')
    if re.search("[\0\ud800-\udfff]", id_ + text):
        raise FileFormatError(path, number, "it has a NUL or half of a surrogate pair")
    other_fields = sorted(fields.keys() - {"id", "text"})
    passed_over.update(f"the field {field[:100]!r} of JSON records" for field in other_fields)
    return id_, text


def _parsed_documents(path: Path, name: str, lexicon: Lexicon, encoding: str) -> Iterator[Document]:
    """A document's text is that of its sentences, with a line end between them."""
    documents: list[list[ParsedSentence]] = []
    for parsed in read_conllu(path, encoding):
        if parsed.document is not None:
            documents.append([])
        documents[-1].append(parsed)
    for document in documents:
        sentences: list[list[Tagged]] = []
        offset = 0
        for parsed in document:
            if all(node.pos == UNKNOWN_POS for node in parsed.nodes):
                sentences += tagged_sentences(parsed.text, lexicon, offset)
            else:
                sentences.append(list(_placed(parsed, offset, lexicon)))
            offset += len(parsed.text) + 1
        first, text = document[0], "\n".join(parsed.text for parsed in document)
        unnamed = f"{name}:{first.line}" if len(documents) > 1 else name
        yield Document(first.document or unnamed, first.line, text, sentences)


def _placed(parsed: ParsedSentence, offset: int, lexicon: Lexicon) -> Iterator[Tagged]:
    for (form, lemma, pos, _, relation), (start, stop) in zip(
        parsed.nodes, parsed.spans, strict=True
    ):
        # Another tool's lemma may itself be a form of the one that the inventory lists.
        if pos in PARTS_OF_SPEECH and not lexicon.inventory.polysemy(lemma, pos):
            lemma = lexicon.language.lemma(lemma, pos)
        token = Token(form, lemma, pos)
        yield Tagged(
            offset + start, offset + stop, token, "RP" if relation == "compound:prt" else ""
        )

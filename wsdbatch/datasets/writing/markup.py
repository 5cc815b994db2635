"""The two formats with tags: vertical text, and the unified format's XML."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from html import escape
from itertools import groupby

from wsdbatch.datasets.writing.cells import CONTENT_TAGS, one_line, one_word, universal_tag
from wsdbatch.datasets.writing.sentences import TaggedSentence, TaggedWord
from wsdbatch.scoring.answer_files import format_answer


def vertical_lines(sentences: Iterable[TaggedSentence]) -> Iterator[str]:
    """For CWB and Sketch Engine: word, lemma, pos, sense, synset, supersense, confidence."""
    for opening, of_document in _documents(sentences):
        yield opening
        for sentence in of_document:
            rows = map(_vertical_row, sentence.words, sentence.tags)
            yield "\n".join([f'<s id="{sentence.id}">', *rows, "</s>"])
        yield "</text>"


def unified_lines(
    sentences: Iterable[TaggedSentence], language: str, add_to_key: Callable[[str], None]
) -> Iterator[str]:
    """A word with a sense is an instance, and an expression is one token."""
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus lang="{language}" source="wsdbatch">'
    for opening, of_document in _documents(sentences):
        yield opening
        for sentence in of_document:
            yield f'<sentence id="{sentence.id}">'
            for position, token in enumerate(sentence.tokens):
                first, last = sentence.words[token[0]], sentence.words[token[-1]]
                text = _word(
                    sentence.text[first.start - sentence.start : last.end - sentence.start]
                    or first.text
                )
                if first.sense:
                    id_ = sentence.ids.get(position, f"{sentence.id}.t{position:03}")
                    add_to_key(format_answer([id_], {first.sense: 1.0}))
                    yield f"<instance {_instance_attributes(id_, first)}>{text}</instance>"
                else:
                    lemma = first.expression if token[1:] and first.expression else first.lemma
                    tag = universal_tag(first.text, first.lemma, first.pos, sentence.tags[token[0]])
                    yield f'<wf lemma="{_value(lemma)}" pos="{tag}">{text}</wf>'
            yield "</sentence>"
        yield "</text>"
    yield "</corpus>"


def _documents(
    sentences: Iterable[TaggedSentence],
) -> Iterator[tuple[str, Iterator[TaggedSentence]]]:
    for (number, name), its in groupby(sentences, lambda one: (one.document_number, one.document)):
        yield f'<text id="d{number:03}" name="{_value(name)}">', its


def _vertical_row(word: TaggedWord, tag: str) -> str:
    lemma = word.expression if word.sense and word.expression else word.lemma
    confidence = "_" if word.confidence is None else f"{word.confidence:.3f}"
    meaning = word.sense, word.synset, word.supersense
    return f"{_vertical_cells(word.text, lemma, word.pos, tag, *meaning)}\t{confidence}"


@lru_cache(maxsize=2**16)
def _vertical_cells(text: str, lemma: str, pos: str, tag: str, *meaning: str | None) -> str:
    cells = [text, lemma, universal_tag(text, lemma, pos, tag), *(one or "" for one in meaning)]
    return "\t".join(map(_word, cells))


def _instance_attributes(id_: str, word: TaggedWord) -> str:
    values = {
        "id": id_,
        "lemma": word.expression or word.lemma,
        "pos": CONTENT_TAGS[word.pos],
        "sense": word.sense,
        "synset": word.synset,
        "supersense": word.supersense,
        "confidence": None if word.confidence is None else f"{word.confidence:.3f}",
    }
    return " ".join(f'{name}="{_value(value)}"' for name, value in values.items() if value)


@lru_cache(maxsize=2**16)
def _word(text: str) -> str:
    return escape(one_word(text), quote=False)


@lru_cache(maxsize=2**16)
def _value(text: str) -> str:
    return escape(one_line(text), quote=False).replace('"', "&quot;")

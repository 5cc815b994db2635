"""CoNLL-U, with the senses in MISC."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from wsdbatch.datasets.writing.cells import one_line, one_word, universal_tag
from wsdbatch.datasets.writing.sentences import TaggedSentence, TaggedWord
from wsdbatch.inventories.words import PARTS_OF_SPEECH, pos_of_tag

_NOTES = "Sense", "Synset", "Supersense", "Confidence", "Expression"
_ESCAPES = str.maketrans({"\\": "\\\\", "|": r"\p", " ": r"\s", "=": r"\u003D"})


def conllu_lines(sentences: Iterable[TaggedSentence]) -> Iterator[str]:
    for sentence in sentences:
        yield "\n".join(_kept_rows(sentence) if sentence.conllu else _new_rows(sentence)) + "\n"


def _new_rows(sentence: TaggedSentence) -> list[str]:
    rows: list[str] = []
    text = []
    next_starts = [*(word.start for word in sentence.words[1:]), None]
    for word, tag, next_start in zip(sentence.words, sentence.tags, next_starts, strict=True):
        form, columns = _columns(word.text, word.lemma, word.pos, tag)
        notes = _notes(word) if word.sense or word.expression else []
        if is_joined := next_start == word.end:
            notes.append("SpaceAfter=No")
        text.append(form if is_joined else f"{form} ")
        rows.append(f"{len(rows) + 1}\t{columns}\t{'|'.join(notes) or '_'}")
    opening = [] if sentence.number else [f"# newdoc id = {one_line(sentence.document)}"]
    return [*opening, f"# sent_id = {sentence.id}", f"# text = {''.join(text).rstrip()}", *rows]


@lru_cache(maxsize=2**16)
def _columns(text: str, lemma: str, pos: str, tag: str) -> tuple[str, str]:
    """The form, and the columns from it to DEPS. A tag that has been overruled is left out."""
    form, is_overruled = one_word(text), pos in PARTS_OF_SPEECH and pos != pos_of_tag(tag)
    tags = universal_tag(text, lemma, pos, tag), "_" if is_overruled or not tag else tag
    return form, "\t".join([form, one_word(lemma), *tags, *"____"])


def _kept_rows(sentence: TaggedSentence) -> Iterator[str]:
    """Only the notes of an earlier tagging go."""
    words = iter(sentence.words)
    for line in sentence.conllu:
        columns, _, misc = line.rpartition("\t")
        if line.partition("\t")[0].isdecimal():
            kept = [one for one in misc.split("|") if one.partition("=")[0] not in ("_", *_NOTES)]
            line = f"{columns}\t{'|'.join(kept + _notes(next(words))) or '_'}"
        yield line


def _notes(word: TaggedWord) -> list[str]:
    notes = [_sense_notes(word.sense, word.synset, word.supersense)] if word.sense else []
    if word.confidence is not None:
        notes.append(f"Confidence={word.confidence:.3f}")
    if word.expression:
        notes.append(f"Expression={word.expression.translate(_ESCAPES)}")
    return notes


@lru_cache(maxsize=2**16)
def _sense_notes(*values: str | None) -> str:
    named = zip(_NOTES, values, strict=False)
    return "|".join(
        f"{name}={one_line(value).translate(_ESCAPES)}" for name, value in named if value
    )

"""A table of sentences, each with one word to disambiguate and perhaps its sense."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.datasets.dataset import Offsets
from wsdbatch.errors import FileFormatError
from wsdbatch.files.records import Columns, Record, has_header, read_records
from wsdbatch.inventories.base import Sense
from wsdbatch.inventories.key_files import plain_label, split_at_keys
from wsdbatch.inventories.words import PARTS_OF_SPEECH, UNKNOWN_POS, Word, as_lemma, pos_in_cell
from wsdbatch.text.instances import Tagged
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.targets import join, joined_text, plain_sentences, with_phrases, written_words

COLUMNS = Columns(
    spellings={
        "text": "text sentence sentences context example",
        "word": "word targetword headword lemma",
        "sense": "sense senselabel senseid sensekey label gold",
        "id": "id instance instanceid",
        "pos": "pos partofspeech",
        "start": "start charstart offset",
    },
    required=("text", "word"),
)
_WHOLE_NUMBER = re.compile(r"(\d{1,9})(?:[.,]0+)?")  # as pandas writes a column that has gaps


class _Match(NamedTuple):
    """The tokens of a row's text that are its word."""

    sentence: int
    start: int
    stop: int


def is_sentence_table(path: Path, encoding: str) -> bool:
    return has_header(path, COLUMNS, encoding)


def read_sentence_table(
    path: Path, builder: DatasetBuilder, lexicon: Lexicon, encoding: str
) -> None:
    spellings: dict[tuple[str, str], str] = {}
    for record in read_records(path, COLUMNS, encoding):
        line, cells = record
        pos = pos_in_cell(cells.get("pos", ""), path, line)
        lemma = _lemma(cells["word"], pos, lexicon)
        sentences = plain_sentences(cells["text"], lexicon)
        match = _place(record, lemma, sentences, lexicon, path, builder)
        parts = sentences[match.sentence][match.start : match.stop]
        word = Word(lemma, pos or _likeliest_pos(lemma, parts, lexicon))

        gold = split_at_keys(cells.get("sense", ""))
        if lexicon.inventory.is_dictionary:
            senses = [_sense(label, word, bool(pos), lexicon, path, line) for label in gold]
            gold = [sense.key for sense in senses]
            pos = pos or next((sense.word.pos for sense in senses), pos)
            word = Word(lemma, pos or word.pos)
        else:  # `Money` and `money` are one label
            gold = [spellings.setdefault((lemma, label.casefold()), label) for label in gold]
        builder.pos_is_stated |= bool(pos)

        id_ = "_".join(cells.get("id", "").split()) or f"r{len(builder.origins) + 1:04}"
        target = join(parts, word)
        builder.start_passage()
        for number, sentence in enumerate(sentences):
            if number == match.sentence:
                for before in with_phrases(sentence[: match.start], lexicon):
                    builder.add(before.token)
                builder.mark_target(id_, lemma if gold else id_, word, path, line, gold)
                builder.add(target.token)
                sentence = sentence[match.stop :]
            for tagged in with_phrases(sentence, lexicon):
                builder.add(tagged.token)
            builder.end_sentence()
        written = cells["text"][target.start : target.stop]
        builder.dataset.offsets[id_] = Offsets(id_, target.start, target.stop, written)


def _lemma(typed: str, pos: str, lexicon: Lexicon) -> str:
    """The word may be typed as its sentence has it."""
    plain = as_lemma(lexicon.language.plain_form(typed))
    inventory = lexicon.inventory
    is_headword = inventory.is_dictionary and inventory.senses(Word(plain, UNKNOWN_POS))
    return plain if is_headword else lexicon.language.lemma(plain, pos)


def _place(
    record: Record,
    lemma: str,
    sentences: Sequence[Sequence[Tagged]],
    lexicon: Lexicon,
    path: Path,
    builder: DatasetBuilder,
) -> _Match:
    line, cells = record
    if not (cells["text"] and cells["word"]):
        raise FileFormatError(path, line, f"the row has no {'word' if cells['text'] else 'text'}")
    word = repr(cells["word"][:100])
    if not (matches := list(_matches(cells["word"], lemma, sentences, lexicon))):
        raise FileFormatError(
            path, line, f"the word {word} is not in its sentence, in any known form"
        )
    starts = {sentences[match.sentence][match.start].start: match for match in matches}
    if not (start := cells.get("start")):
        if len(starts) > 1:
            builder.passed_over["later uses of a row's word, which `start` can choose"] += 1
        return matches[0]
    if (number := _WHOLE_NUMBER.fullmatch(start)) and int(number[1]) in starts:
        return starts[int(number[1])]
    places = " or ".join(map(str, sorted(starts)))
    problem = f"counting characters from 0, {word} starts at {places}, not at {start[:20]}"
    raise FileFormatError(path, line, problem)


def _matches(
    typed: str, lemma: str, sentences: Sequence[Sequence[Tagged]], lexicon: Lexicon
) -> Iterator[_Match]:
    """Those that are spelt as it is typed come first, and then its other forms."""
    is_form_of, exact = lexicon.language.is_form_of, as_lemma(lexicon.language.plain_form(typed))
    words = re.split("[-_]", lemma)
    lengths = {len(words), len(written_words(typed.replace("_", " "), lexicon)), 1}
    extents = {
        _Match(number, at, at + length): joined_text(sentence[at : at + length])
        for number, sentence in enumerate(sentences)
        for at in range(len(sentence))
        for length in sorted(lengths)
        if at + length <= len(sentence)
    }
    found = [match for match, text in extents.items() if as_lemma(text) == exact]
    found += [match for match, text in extents.items() if is_form_of(text, lemma)]
    yield from found
    if len(words) > 1 and not found:  # as in `turned it off`
        for match, text in extents.items():
            later = (one.token.text.lower() for one in sentences[match.sentence][match.stop :])
            if is_form_of(text, words[0]) and set(later) >= set(words[1:]):
                yield match


def _likeliest_pos(lemma: str, parts: Sequence[Tagged], lexicon: Lexicon) -> str:
    """The tagger's, unless the inventory has the word only with others."""
    tagged = [part.token.pos for part in parts if part.token.pos in PARTS_OF_SPEECH][:1]
    choices = [*tagged, *PARTS_OF_SPEECH]
    return next((pos for pos in choices if lexicon.inventory.polysemy(lemma, pos)), choices[0])


def _sense(
    label: str, word: Word, pos_is_stated: bool, lexicon: Lexicon, path: Path, line: int
) -> Sense:
    """The label itself may tell the part of speech."""
    inventory = lexicon.inventory
    senses = inventory.senses(word if pos_is_stated else Word(word.lemma, UNKNOWN_POS))
    named = [sense for sense in senses if sense.key == label] or [
        sense for sense in senses if sense.key.casefold() == plain_label(label).casefold()
    ]
    if len(named) > 1:
        problem = f"{inventory.name} has several senses {label!r} of {word.lemma}; give its pos"
        raise FileFormatError(path, line, problem)
    if not named:
        known = ", ".join(repr(sense.key) for sense in senses[:20]) or "no such headword"
        problem = (
            f"{label[:100]!r} is no sense of {word.lemma} in {inventory.name}, which has {known}"
        )
        raise FileFormatError(path, line, problem)
    return named[0]

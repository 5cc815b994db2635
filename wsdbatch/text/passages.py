"""Running text is handled in passages, so that no document need be in memory as a whole."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from wsdbatch.files.reading import BYTE_ORDER_MARK
from wsdbatch.inventories.words import PARTS_OF_SPEECH, UNKNOWN_POS
from wsdbatch.text.conllu import Node, ParsedSentence
from wsdbatch.text.identification import is_foreign
from wsdbatch.text.instances import Instance, Reading, Tagged, Token, instances_in
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.targets import (
    Written,
    is_content,
    tagged_sentences,
    with_phrases,
    written_sentences,
)

VERSION = 1  # raise it whenever the same text would get other tokens or readings
PASSAGE = 12_000  # characters; a longer document is cut after one to two times as many
# The best places to cut: after a paragraph, a line with a sentence's end, a sentence, or a word.
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n[^\S\n]*\n", r"\w{4}[.!?]\S?\n", r"[a-z]{4}[.!?]\s(?=[A-Z])", r"\s")
]


class Passage(NamedTuple):
    """A short document, or a stretch of a long one. No context reaches outside it."""

    number: int
    document: str
    document_number: int
    start: int  # in its document
    text: str
    parsed: Sequence[ParsedSentence] = ()  # if it is from CoNLL-U; the text has a line for each


class Analysed(NamedTuple):
    passage: Passage
    sentences: Sequence[Sequence[Tagged]]  # with offsets from the start of the passage
    first_sentence: int = 0  # its number in the document
    is_foreign: bool = False

    def instances(self, reach: int) -> Iterator[Instance]:
        """Their ids are as in the unified format."""
        document, first = self.passage.document_number, self.first_sentence

        def name(sentence: int, position: int) -> str:
            return f"d{document:03}.s{first + sentence:03}.t{position:03}"

        return instances_in(self.sentences, reach, name, self.passage.number)


def cut_text(pieces: Iterable[str]) -> Iterator[str]:
    """The same text in passages, whatever pieces it comes in."""
    held: list[str] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        if (size := size + len(piece)) > 2 * PASSAGE:
            text, start = "".join(held), 0
            while len(text) - start > 2 * PASSAGE:
                within = start + PASSAGE, start + 2 * PASSAGE
                found = next(filter(None, (one.search(text, *within) for one in _BREAKS)), None)
                yield text[start : (start := found.end() if found else within[1])]
            held, size = [text[start:]], len(text) - start
    yield "".join(held)


def analyse(passages: Sequence[Passage], lexicon: Lexicon, check_language: bool) -> list[Analysed]:
    """One that is plainly in another language gets tokens, but no targets."""
    written = [list(_written(passage, lexicon)) for passage in passages]
    tagged = iter(tagged_sentences([one for of_passage in written for one in of_passage], lexicon))
    analysed = []
    for passage, of_passage in zip(passages, written, strict=True):
        sentences = list(islice(tagged, len(of_passage)))
        for sentence, parsed in zip(sentences, passage.parsed, strict=False):
            sentence[:] = [
                _as_parsed(*pair, lexicon) for pair in zip(sentence, parsed.nodes, strict=True)
            ]
        if check_language and is_foreign(passage.text, lexicon):
            unread = [[word._replace(readings=()) for word in one] for one in sentences]
            analysed.append(Analysed(passage, unread, is_foreign=True))
        else:
            analysed.append(Analysed(passage, [with_phrases(one, lexicon) for one in sentences]))
    return analysed


def _written(passage: Passage, lexicon: Lexicon) -> Iterator[list[Written]]:
    if not passage.parsed:
        # A byte-order mark inside a text is no word, but it counts in the offsets after it.
        yield from written_sentences(passage.text.replace(BYTE_ORDER_MARK, " "), lexicon)
    offset, plain_form = 0, lexicon.language.plain_form
    for parsed in passage.parsed:
        places = zip(parsed.nodes, parsed.spans, strict=True)
        yield [
            (offset + start, offset + stop, plain_form(node.form) or "_")
            for node, (start, stop) in places
        ]
        offset += len(parsed.text) + 1


def _as_parsed(word: Tagged, node: Node, lexicon: Lexicon) -> Tagged:
    """What another tagger has said of a word is its one reading."""
    form, lemma, pos, _, relation = node
    if pos == UNKNOWN_POS:
        return word
    # Its lemma may itself be a form of the one that the inventory lists.
    if pos in PARTS_OF_SPEECH and not lexicon.inventory.polysemy(lemma, pos):
        lemma = lexicon.language.lemma(lemma, pos)
    token = Token(form, lemma, pos)
    is_name = pos == "n" and word.tag.startswith("NNP") and not word.readings  # of a person
    readings = (Reading(token.word, 100),) if is_content(token, lexicon) and not is_name else ()
    tag = "RP" if relation == "compound:prt" else word.tag
    return word._replace(token=token, tag=tag, readings=readings)

"""SENSEVAL's lexical-sample and all-words formats, whose text has no lemmas or parts of speech."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.errors import FileFormatError
from wsdbatch.files.xml import Element, attribute, text_of
from wsdbatch.inventories.key_files import split_at_keys
from wsdbatch.inventories.words import PARTS_OF_SPEECH, UNKNOWN_POS, Word, as_lemma, pos_of_tag
from wsdbatch.text.english.language import TOKEN
from wsdbatch.text.english.readings import in_full
from wsdbatch.text.instances import Token
from wsdbatch.text.language import likely_parts_of_speech
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.tokenising import (
    sentence_spans,
    untagged,
)

_MARKUP = re.compile(r"\[/?[a-z]\w*\]")  # of the British National Corpus, such as [p] and [/hi]
_ITEM = re.compile(r"(.+)[.-]([a-zA-Z])")
# The files say ISO-8859-1, but have Windows' dashes and quotes among its control codes.
_WINDOWS = {code: bytes([code]).decode("cp1252", "replace") for code in range(0x80, 0xA0)}


class _Piece(NamedTuple):
    form: str
    element: Element | None = None  # its <head> or <sat>


def read_lexical_sample(
    root: Element, path: Path, builder: DatasetBuilder, lexicon: Lexicon
) -> None:
    for instance in root.iter("instance"):
        lexelt = next(instance.iterancestors("lexelt"), None)
        pieces = [piece for context in instance.iter("context") for piece in _pieces(context)]
        heads = [index for index, piece in enumerate(pieces) if _is(piece, "head")]
        id_ = attribute(instance, "id", path)
        if lexelt is None or not heads:
            problem = "is in no <lexelt>" if lexelt is None else "has no <head> in a <context>"
            raise FileFormatError(path, instance.sourceline, f"the instance {id_!r} {problem}")
        word, head = _named_word(lexelt, path), heads[0]
        is_guessed = word.pos == UNKNOWN_POS
        if is_guessed:
            word = Word(word.lemma, _first_pos(word.lemma, lexicon))
        phrases = _phrases(head, pieces, _satellites(pieces), word.pos, lexicon)
        gold = [label for answer in instance.iter("answer") for label in _senses(answer, path)]
        builder.start_passage()
        for span in sentence_spans([piece.form for piece in pieces]):
            for index in span:
                if index == head:
                    builder.mark_target(
                        id_, lexelt.attrib["item"], word, path, instance.sourceline, gold
                    )
                    builder.add(Token(pieces[index].form, (phrases or [word.lemma])[0], word.pos))
                else:
                    builder.add(untagged(pieces[index].form, lexicon))
            builder.end_sentence()
        if is_guessed:
            builder.ids_without_pos.add(builder.dataset.targets[-1].id)


def read_all_words(root: Element, path: Path, builder: DatasetBuilder, lexicon: Lexicon) -> None:
    gold: dict[str | None, list[str]] = defaultdict(list)
    head_ids = {head.get("id") for head in root.iter("head")}
    for answer in root.iter("answer"):
        head_id, senses = answer.get("head") or answer.get("instance"), _senses(answer, path)
        if senses and head_id not in head_ids:
            raise FileFormatError(path, answer.sourceline, f"{head_id!r} names no <head>")
        gold[head_id] += senses
    for stray in root.iter("head"):
        if next(stray.iterancestors("text"), None) is None:
            raise FileFormatError(path, stray.sourceline, "<head> is in no <text>")
    for text in root.iter("text"):
        pieces = list(_pieces(text))
        satellites = _satellites(pieces)
        builder.start_passage()
        for span in sentence_spans([piece.form for piece in pieces]):
            tags = lexicon.language.tags([pieces[index].form for index in span])
            for index, pos in zip(span, map(pos_of_tag, tags), strict=True):
                form, element = pieces[index]
                if element is not None and element.tag == "head":
                    word = _head_word(index, pieces, satellites, pos, lexicon)
                    id_, item = attribute(element, "id", path), text.get("id") or path.stem
                    builder.mark_target(id_, item, word, path, element.sourceline, gold[id_])
                    builder.add(Token(form, *word))
                else:
                    builder.add(Token(form, lexicon.language.lemma(form, pos), pos))
            builder.end_sentence()


def _senses(answer: Element, path: Path) -> list[str]:
    """Test files have `senseid=""` as a placeholder, and their senses in a key."""
    if (written := answer.get("senseid")) is None:
        raise FileFormatError(path, answer.sourceline, "<answer> has no senseid")
    return [] if written.strip() == "?" else split_at_keys(written.strip())


def _pieces(element: Element) -> Iterator[_Piece]:
    yield from _plain_pieces(element.text)
    for child in element:
        if child.tag in ("head", "sat"):
            yield _Piece(text_of(child), child)
        elif child.tag == "wf" and not len(child):
            yield _Piece(text_of(child))
        else:
            yield from _pieces(child)
        yield from _plain_pieces(child.tail)


def _plain_pieces(text: str | None) -> Iterator[_Piece]:
    text = text or ""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_WINDOWS))
    return map(_Piece, TOKEN.findall(_MARKUP.sub(" ", text)))


def _is(piece: _Piece, tag: str) -> bool:
    return piece.element is not None and piece.element.tag == tag


def _named_word(lexelt: Element, path: Path) -> Word:
    """`art.n` and `hard-a` name their part of speech, and so may the attribute `pos`."""
    item = attribute(lexelt, "item", path)
    lemma, suffix = match.groups() if (match := _ITEM.fullmatch(item)) else (item, "")
    named = [pos_of_tag(suffix), pos_of_tag(lexelt.get("pos", ""))]
    pos = next((pos for pos in named if pos in PARTS_OF_SPEECH), UNKNOWN_POS)
    return Word(as_lemma(lemma), pos)


def _first_pos(lemma: str, lexicon: Lexicon) -> str:
    return next((pos for pos in PARTS_OF_SPEECH if lexicon.inventory.polysemy(lemma, pos)), "n")


def _satellites(pieces: Sequence[_Piece]) -> dict[str | None, list[int]]:
    places = defaultdict(list)
    for index, (_, element) in enumerate(pieces):
        if element is not None and element.tag == "sat":
            places[element.get("id")].append(index)
    return places


def _phrases(
    head: int,
    pieces: Sequence[_Piece],
    satellites: dict[str | None, list[int]],
    pos: str,
    lexicon: Lexicon,
) -> list[str]:
    """The lemmas that a head makes with its satellites. A dangling reference is ignored."""
    element = pieces[head].element
    named = element.get("sats", "").split() if element is not None else []
    places = [index for name in named for index in satellites.get(name, [])]
    orders = [sorted([head, *places]), [head, *places]] if places else []
    texts = (" ".join(pieces[index].form for index in order) for order in orders)
    return [lemma for text in texts for lemma in lexicon.language.lemmas(text, pos)]


def _head_word(
    head: int,
    pieces: Sequence[_Piece],
    satellites: dict[str | None, list[int]],
    tagged: str,
    lexicon: Lexicon,
) -> Word:
    for pos in likely_parts_of_speech(tagged):
        if phrases := _phrases(head, pieces, satellites, pos, lexicon):
            return Word(phrases[0], pos)
    form = in_full(pieces[head].form)
    pos = lexicon.language.known_pos(form, tagged)
    return Word(lexicon.language.lemma(form, pos), pos)

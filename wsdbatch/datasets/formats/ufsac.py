"""UFSAC's XML: `<document><paragraph><sentence><word surface_form lemma pos wn30_key/>`."""

import re
from pathlib import Path

from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.errors import FileFormatError
from wsdbatch.files.xml import Element
from wsdbatch.inventories.key_files import split_at_keys
from wsdbatch.inventories.sense_keys import is_sense_key, standard_key, word_of_key
from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word, as_lemma, pos_of_tag
from wsdbatch.text.instances import Token
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.targets import is_content

KEYS = "wn30_key"
_KEYS_OF_ANY_VERSION = re.compile(r"wn\d+_key")


def read_ufsac(root: Element, path: Path, builder: DatasetBuilder, lexicon: Lexicon) -> None:
    """The targets are the words with keys or, failing those, with ids, or all content words."""
    words = list(root.iter("word"))
    marker = next((name for name in (KEYS, "id") if any(w.get(name) for w in words)), None)
    _count_other_versions(words, marker == KEYS, path, builder)

    document = paragraph = sentence = None
    name, sentence_number, position = "", 0, 0
    for element in words:
        if element.getparent() is not sentence:
            sentence = element.getparent()
            if sentence is None or sentence.tag != "sentence":
                raise FileFormatError(path, element.sourceline, "<word> is in no <sentence>")
            builder.end_sentence()
            sentence_number, position = sentence_number + 1, 0
            if sentence.getparent() is not paragraph:
                paragraph = sentence.getparent()
                builder.start_passage()
            if (around := next(sentence.iterancestors("document"), root)) is not document:
                document, sentence_number = around, 0
                name = builder.free_document_name(document.get("id"), path, document.sourceline)

        token = _token(element, path, lexicon)
        if element.get(marker) if marker else is_content(token, lexicon):
            gold = _keys(element, path)
            token = Token(token.text, *_target_word(token, gold, element, path))
            id_ = element.get("id") or f"{name}.s{sentence_number:03}.t{position:03}"
            builder.mark_target(id_, name, token.word, path, element.sourceline, gold)
        builder.add(token)
        position += 1
    builder.end_sentence()


def _count_other_versions(
    words: list[Element], has_keys: bool, path: Path, builder: DatasetBuilder
) -> None:
    """The keys of other versions of WordNet do not always mean the same senses."""
    for word in words:
        if not word.get(KEYS) and any(map(_KEYS_OF_ANY_VERSION.fullmatch, word.keys())):
            if not has_keys:
                problem = f"its keys are for another version of WordNet; no word has a {KEYS}"
                raise FileFormatError(path, word.sourceline, problem)
            builder.passed_over[f"a key of another version of WordNet, with no {KEYS}"] += 1


def _token(element: Element, path: Path, lexicon: Lexicon) -> Token:
    if (form := element.get("surface_form")) is None:
        raise FileFormatError(path, element.sourceline, "<word> has no surface_form")
    pos = pos_of_tag(element.get("pos", ""))
    return Token(form, as_lemma(element.get("lemma") or lexicon.language.lemma(form, pos)), pos)


def _keys(element: Element, path: Path) -> list[str]:
    keys = split_at_keys(element.get(KEYS, "").strip())
    for key in keys:
        if not is_sense_key(key):
            raise FileFormatError(path, element.sourceline, f"{key[:100]!r} is not a sense key")
    return keys


def _target_word(token: Token, gold: list[str], element: Element, path: Path) -> Word:
    """A tagger gave many of the lemmas and tags, so where they differ the keys are right."""
    words_of_keys = [word_of_key(standard_key(key)) for key in gold]
    if words_of_keys and token.word not in words_of_keys:
        return words_of_keys[0]
    if token.pos not in PARTS_OF_SPEECH:
        problem = "a target's pos must be that of a noun, verb, adjective or adverb"
        raise FileFormatError(path, element.sourceline, problem)
    return token.word

"""The unified all-words format of Raganato, Camacho-Collados and Navigli (2017)."""

import unicodedata
from pathlib import Path

from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.errors import FileFormatError
from wsdbatch.files.xml import Element, attribute, text_of
from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word, as_lemma, pos_of_tag
from wsdbatch.text.instances import Token
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.tokenising import tokenise


def read_unified(root: Element, path: Path, builder: DatasetBuilder, lexicon: Lexicon) -> None:
    def add_bare(text: str | None) -> None:  # SemEval-2007's own files tag the instances only
        if text and not text.isspace():
            for token in tokenise(unicodedata.normalize("NFC", text), lexicon):
                builder.add(token)

    for stray in root.iter("instance"):
        if [parent.tag for parent in stray.iterancestors()][:2] != ["sentence", "text"]:
            raise FileFormatError(path, stray.sourceline, "<instance> is not in <text><sentence>")
    for text in root.iter("text"):
        builder.start_passage()
        for sentence in text.iter("sentence"):
            add_bare(sentence.text)
            for element in sentence:
                if element.tag == "instance":
                    id_ = attribute(element, "id", path)
                    try:
                        word = _word(element, path)
                    except FileFormatError as fault:
                        word, builder.faults["_".join(id_.split())] = Word("", ""), fault
                    item = text.get("id") or path.stem
                    builder.mark_target(id_, item, word, path, element.sourceline)
                elif element.tag != "wf":
                    problem = f"expected <wf> or <instance>, found <{element.tag!s}>"
                    raise FileFormatError(path, element.sourceline, problem)
                form = text_of(element)
                lemma = as_lemma(element.get("lemma") or form)
                builder.add(Token(form, lemma, pos_of_tag(element.get("pos", ""))))
                add_bare(element.tail)
            builder.end_sentence()


def _word(instance: Element, path: Path) -> Word:
    tag = attribute(instance, "pos", path)
    if (pos := pos_of_tag(tag)) not in PARTS_OF_SPEECH:
        problem = f"an instance's pos must be NOUN, VERB, ADJ or ADV, not {tag!r}"
        raise FileFormatError(path, instance.sourceline, problem)
    return Word(as_lemma(attribute(instance, "lemma", path)), pos)

"""SemCor's tag files, as first distributed or as NLTK has them."""

from pathlib import Path

from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.errors import FileFormatError
from wsdbatch.files.xml import Element, attribute, text_of
from wsdbatch.inventories.sense_keys import is_sense_key, join_key, word_of_key
from wsdbatch.inventories.words import OTHER_POS, as_lemma, pos_of_tag
from wsdbatch.text.instances import Token
from wsdbatch.text.lexicon import Lexicon


def read_semcor(root: Element, path: Path, builder: DatasetBuilder, lexicon: Lexicon) -> None:
    """Every tagged word is a target, also where WordNet 3.0 no longer has its sense."""
    for context in root.iter("context"):
        name = attribute(context, "filename", path)
        passage = None
        for number, sentence in enumerate(context.iter("s"), 1):
            if sentence.getparent() is not passage:
                passage = sentence.getparent()
                builder.start_passage()
            for position, element in enumerate(sentence):
                form = text_of(element)
                if "lexsn" in element.attrib:
                    gold = _keys(element, path)
                    id_, word = f"{name}.s{number:03}.t{position:03}", word_of_key(gold[0])
                    builder.mark_target(id_, name, word, path, element.sourceline, gold)
                    builder.add(Token(form, *word))
                else:
                    pos = pos_of_tag(element.get("pos", OTHER_POS))
                    builder.add(Token(form, lexicon.language.lemma(form, pos), pos))
            builder.end_sentence()


def _keys(element: Element, path: Path) -> list[str]:
    lemma = as_lemma(attribute(element, "lemma", path))
    keys = [join_key(lemma, part) for part in element.attrib["lexsn"].split(";")]
    if not is_sense_key(keys[0]):
        raise FileFormatError(path, element.sourceline, f"{keys[0]!r} is not a sense key")
    return keys

"""What the writers share: text that fits a cell, and Universal tags."""

import re

from wsdbatch.inventories.words import pos_of_tag

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ufffe\uffff]")
_BROKEN_LINE = re.compile(r"(?<=[-\xad])\s*\n\s*")
CONTENT_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_FUNCTION_TAGS = {
    "ADP": "IN RP",
    "AUX": "MD VB VBD VBG VBN VBP VBZ",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "EX PRP PRP$ WP WP$",
    "ADV": "WRB RB",
}
_UNIVERSAL = {tag: universal for universal, tags in _FUNCTION_TAGS.items() for tag in tags.split()}
_ALREADY_UNIVERSAL = {*CONTENT_TAGS.values(), *_FUNCTION_TAGS, "PROPN", "PUNCT", "SCONJ", "X"}


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text).split())


def one_word(text: str) -> str:
    """One that was broken at the end of a line keeps its hyphen."""
    return one_line(_BROKEN_LINE.sub("", text)) or "_"


def universal_tag(text: str, lemma: str, pos: str, tag: str) -> str:
    if tag in _ALREADY_UNIVERSAL:
        return tag
    if not any(map(str.isalnum, text)):
        return "PUNCT"
    if pos == "n" and tag.startswith("NNP") and text[:1].isupper():
        return "PROPN"
    if lemma == "not" and pos_of_tag(tag) == "r":
        return "PART"
    return CONTENT_TAGS.get(pos) or _UNIVERSAL.get(tag, "X")

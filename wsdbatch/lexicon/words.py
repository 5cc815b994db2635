"""Lemmas, parts of speech and sense keys, spelled as WordNet spells them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from wsdbatch.errors import UnknownNameError

PARTS_OF_SPEECH = ("n", "v", "a", "r")
OTHER_POS = "x"  # tagged, but as a part of speech that WordNet lacks
UNKNOWN_POS = ""  # not tagged

POSITION_MARKER = re.compile(r"\((?:a|p|ip)\)")
_KEY = re.compile(r"\S+%([1-5]):\d\d:\d\d:([^:\s]*):\d*")
_POS_OF_TYPE = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_TAGS = {
    "n": "n noun propn nn nns nnp nnps np nps",
    "v": "v verb vb vbd vbg vbn vbp vbz",
    "a": "a j s adj adjective jj jjr jjs",
    "r": "r adv adverb rb rbr rbs",
}
_POS_OF_TAG = {tag: pos for pos, tags in _TAGS.items() for tag in tags.split()}


class Word(NamedTuple):
    lemma: str
    pos: str


def as_lemma(text: str) -> str:
    """Lower case, with underscores between words."""
    return "_".join(unicodedata.normalize("NFKC", text).lower().split())


def pos_of_tag(tag: str) -> str:
    """WordNet's part of speech for a Universal, Penn Treebank or WordNet tag."""
    tag = tag.strip().lower()
    return _POS_OF_TAG.get(tag, OTHER_POS) if tag else UNKNOWN_POS


def parts_of_speech(listed: Iterable[str]) -> tuple[str, ...]:
    """`["n,v"]` and `["noun", "verb"]` are the same. None given means all."""
    tags = [tag for text in listed for tag in text.split(",")]
    for tag in tags:
        if pos_of_tag(tag) not in PARTS_OF_SPEECH:
            raise UnknownNameError("part of speech", tag, PARTS_OF_SPEECH)
    return tuple(map(pos_of_tag, tags)) or PARTS_OF_SPEECH


def is_sense_key(label: str) -> bool:
    return _KEY.fullmatch(label) is not None


def word_of_key(key: str) -> Word:
    lemma, _, rest = key.rpartition("%")
    return Word(lemma, _POS_OF_TYPE[rest[0]])


def standard_key(label: str) -> str:
    """A sense key as WordNet 3.0's index has it. Other labels stay as they are."""
    key = POSITION_MARKER.sub("", label.lower())
    if not (match := _KEY.fullmatch(key)):
        return label
    # Only satellites name a head word, though some corpora give them the type of a head.
    return key.replace("%3:", "%5:") if match[2] else key

"""Lemmas and parts of speech, in the form that every inventory uses."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError, UnknownNameError

PARTS_OF_SPEECH = ("n", "v", "a", "r")
OTHER_POS = "x"  # tagged, but as a part of speech that inventories lack
UNKNOWN_POS = ""  # not tagged

_TAGS = {
    "n": "n noun propn nn nns nnp nnps np nps",
    "v": "v verb vb vbd vbg vbn vbp vbz",
    "a": "a j s adj adjective jj jjr jjs",
    "r": "r adv adverb rb rbr rbs",
}
_POS_OF_TAG = {tag: pos for pos, tags in _TAGS.items() for tag in tags.split()}
_TAGGED_LEMMA = re.compile(r"(.+)[-_./#|]([a-z]+)")


class Word(NamedTuple):
    lemma: str
    pos: str


def as_lemma(text: str) -> str:
    """Lower case, with underscores between words."""
    return "_".join(unicodedata.normalize("NFKC", text).lower().split())


def pos_of_tag(tag: str) -> str:
    """One of n, v, a and r for a Universal, Penn Treebank or WordNet tag."""
    tag = tag.strip().lower()
    return _POS_OF_TAG.get(tag, OTHER_POS) if tag else UNKNOWN_POS


def pos_in_cell(cell: str, path: Path, line: int) -> str:
    """As a dictionary abbreviates it, such as `adj.`; it may be left empty."""
    if (pos := pos_of_tag(cell.rstrip("."))) == OTHER_POS:
        problem = f"the part of speech must be noun, verb, adjective or adverb, not {cell[:50]!r}"
        raise FileFormatError(path, line, problem)
    return pos


def split_tagged_lemma(lemma: str) -> Word | None:
    """`dog-n`, `dog_noun` or `dog/nn` as a word; None if it ends in no part of speech."""
    match = _TAGGED_LEMMA.fullmatch(lemma)
    return Word(match[1], _POS_OF_TAG[match[2]]) if match and match[2] in _POS_OF_TAG else None


def are_tagged(lemmas: Sequence[str]) -> bool:
    """Whether a file writes a part of speech after its words. `vitamin_a` does so by chance."""
    sample = lemmas[:1000]
    return 2 * sum(split_tagged_lemma(lemma) is not None for lemma in sample) > len(sample)


def parts_of_speech(listed: Iterable[str]) -> tuple[str, ...]:
    """`["n,v"]` and `["noun", "verb"]` are the same. None given means all."""
    tags = [tag for text in listed for tag in text.split(",")]
    for tag in tags:
        if pos_of_tag(tag) not in PARTS_OF_SPEECH:
            raise UnknownNameError("part of speech", tag, PARTS_OF_SPEECH)
    return tuple(map(pos_of_tag, tags)) or PARTS_OF_SPEECH

"""Princeton's sense keys, such as `dog%1:05:00::`, as WordNet and data files write them."""

import re
from collections.abc import Iterable

from wsdbatch.inventories.words import Word

POSITION_MARKER = re.compile(r"\((?:a|p|ip)\)")  # of an adjective, as in `preceding(a)`
POS_OF_TYPE = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_KEY = re.compile(r"\S+%[1-5]:\d\d:\d\d:(?P<head_word>[^:\s]*):\d*")
_SEPARATOR_AFTER_KEY = re.compile(r"[;|]|,(?!\d+$)")  # the last would be a decimal comma
_BETWEEN_WORDS = re.compile("[_'-]")
_KEY_START = re.compile(r"\S%\d|[^\s\d]%")  # but not a percentage


def is_sense_key(label: str) -> bool:
    return _KEY.fullmatch(label) is not None


def resembles_key(label: str) -> bool:
    """Whether a label was meant as a sense key, even if it is damaged."""
    return "%" in label and _KEY_START.search(label) is not None


def any_resembles_key(labels: Iterable[str]) -> bool:
    return any(map(resembles_key, labels))


def is_damaged_key(label: str) -> bool:
    return resembles_key(label) and not is_sense_key(label)


def split_keys(text: str) -> list[str]:
    """A sense key has no comma, semicolon or bar, so any of these separates it from the next."""
    return _SEPARATOR_AFTER_KEY.split(text) if resembles_key(text) else [text]


def word_of_key(key: str) -> Word:
    lemma, _, lexical_sense = key.rpartition("%")
    return Word(lemma, POS_OF_TYPE[lexical_sense[0]])


def lemma_of_key(text: str) -> str:
    """Also of a key that is damaged, or of a bare word."""
    return text.partition("%")[0]


def join_key(lemma: str, lexical_sense: str) -> str:
    """SemCor writes the two halves of a key as separate attributes."""
    return standard_key(f"{lemma}%{lexical_sense}")


def standard_key(label: str) -> str:
    """A sense key as WordNet's index writes it. Other labels stay as they are."""
    key = POSITION_MARKER.sub("", label.lower())
    if not (match := _KEY.fullmatch(key)):
        return label
    # Only satellites name a head word, though some corpora give them the type of a head.
    return key.replace("%3:", "%5:") if match["head_word"] else key


def comparable_key(label: str) -> str:
    """The same for every way to write one key. SENSEVAL has a hyphen for an apostrophe."""
    key = standard_key(label)
    return key.replace("'", "-") if is_sense_key(key) else label


def keys_share_word(first: str, second: str) -> bool:
    """Whether two keys could be for one target, as those of `art` and `pop_art` could."""
    one, other = word_of_key(first.lower()), word_of_key(second.lower())
    common = set(_BETWEEN_WORDS.split(one.lemma)) & set(_BETWEEN_WORDS.split(other.lemma))
    return one.pos == other.pos and bool(common)

"""Synsets by their place in Princeton's data files, such as `02828884-n`."""

import re

from wsdbatch.inventories.words import PARTS_OF_SPEECH

OFFSETS = 10**8  # a synset's offset in its file has eight digits
# As in 02828884-n, wn:02828884n, spa-30-02828884-n and n02828884.
_WRITTEN = re.compile(r"(?:wn:|[a-z]{3}-30-)?(?P<before>[nvars]?)#?(\d{8})[-.]?(?P<after>[nvars]?)")


def synset_id(pos: str, offset: int) -> int:
    """A digit for the part of speech, then the eight of the offset. Satellites are adjectives."""
    return (PARTS_OF_SPEECH.index("a" if pos == "s" else pos) + 1) * OFFSETS + offset


def pos_of_synset(synset: int) -> str:
    return PARTS_OF_SPEECH[synset // OFFSETS - 1]


def offset_name(synset: int) -> str:
    return f"{synset % OFFSETS:08}-{pos_of_synset(synset)}"


def parse_offset(text: str) -> int | None:
    """The id that the text stands for, whether or not there is such a synset."""
    match = _WRITTEN.fullmatch(text.lower())
    pos = match["before"] + match["after"] if match else ""
    return synset_id(pos, int(match[2])) if match and len(pos) == 1 else None

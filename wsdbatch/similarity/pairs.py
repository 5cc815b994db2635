"""Pairs of senses, as users name them."""

from pathlib import Path
from typing import NamedTuple

from wsdbatch.errors import FileFormatError, UsageError
from wsdbatch.files.reading import UTF8
from wsdbatch.inventories.conversion import find_synset
from wsdbatch.inventories.key_files import label_rows_of
from wsdbatch.inventories.sense_keys import lemma_of_key, resembles_key
from wsdbatch.inventories.words import UNKNOWN_POS, Word, as_lemma
from wsdbatch.text.lexicon import Lexicon


class Named(NamedTuple):
    name: str  # a key as the inventory writes it, or any other name as it was given
    synset: int


def named_synset(name: str, lexicon: Lexicon) -> int:
    inventory = lexicon.inventory
    if (synset := find_synset(name, inventory, lexicon.base.inventory)) is not None:
        return synset
    lemma = as_lemma(lemma_of_key(name))
    known = ", ".join(sense.key for sense in inventory.senses(Word(lemma, UNKNOWN_POS)))
    advice = (
        f"{lemma} has {known}" if known else "write one like dog%1:05:00::, dog.n.01 or 02084071-n"
    )
    raise UsageError(f"{name[:100]!r} is not a sense key of {inventory.name}; {advice}")


def named(name: str, lexicon: Lexicon) -> Named:
    return Named(lexicon.inventory.standard_label(name), named_synset(name, lexicon))


def read_pairs(path: Path, lexicon: Lexicon, encoding: str = UTF8) -> list[list[Named]]:
    """Each line's two senses. Other columns, a title and a header are passed over."""

    def is_name(field: str) -> bool:
        return find_synset(field, lexicon.inventory, lexicon.base.inventory) is not None

    pairs: list[list[Named]] = []
    for line, fields in label_rows_of(path, encoding):
        names = list(filter(resembles_key, fields)) or list(filter(is_name, fields))
        if not names and not pairs:
            continue
        if len(names) != 2:
            raise FileFormatError(path, line, f"expected two sense keys, found {len(names)}")
        try:
            pairs.append([named(name, lexicon) for name in names])
        except UsageError as error:
            raise FileFormatError(path, line, str(error)) from None
    if not pairs:
        raise FileFormatError(path, None, "no line has two sense keys")
    return pairs

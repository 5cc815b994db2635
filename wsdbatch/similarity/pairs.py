"""Pairs of senses, as users name them."""

from pathlib import Path

from wsdbatch.errors import FileFormatError, UsageError
from wsdbatch.files.reading import UTF8
from wsdbatch.inventories.base import Inventory, Sense
from wsdbatch.inventories.key_files import label_rows_of
from wsdbatch.inventories.sense_keys import lemma_of_key, resembles_key
from wsdbatch.inventories.words import Word, as_lemma


def find_sense(key: str, inventory: Inventory) -> Sense:
    if sense := inventory.sense(key):
        return sense
    lemma = as_lemma(lemma_of_key(key))
    known = ", ".join(sense.key for sense in inventory.senses(Word(lemma, "")))
    advice = f"{lemma} has {known}" if known else "a key is like dog%1:05:00::"
    raise UsageError(f"{key[:100]!r} is not a sense key of {inventory.name}; {advice}")


def read_pairs(path: Path, inventory: Inventory, encoding: str = UTF8) -> list[list[Sense]]:
    """Each line's two sense keys. Other columns, a title and a header are passed over."""
    pairs: list[list[Sense]] = []
    for line, fields in label_rows_of(path, encoding):
        keys = [field for field in fields if resembles_key(field)]
        if not keys and not pairs:
            continue
        if len(keys) != 2:
            raise FileFormatError(path, line, f"expected two sense keys, found {len(keys)}")
        try:
            pairs.append([find_sense(key, inventory) for key in keys])
        except UsageError as error:
            raise FileFormatError(path, line, str(error)) from None
    if not pairs:
        raise FileFormatError(path, None, "no line has two sense keys")
    return pairs

"""Pairs of senses, as users name them."""

from pathlib import Path

from wsdbatch.errors import FileFormatError, UsageError
from wsdbatch.files import UTF8
from wsdbatch.lexicon.wordnet import Sense, WordNet
from wsdbatch.lexicon.words import Word, as_lemma
from wsdbatch.tabular import word_rows_of


def find_sense(key: str, wordnet: WordNet) -> Sense:
    if sense := wordnet.sense(key):
        return sense
    lemma = as_lemma(key.partition("%")[0])
    known = ", ".join(sense.key for sense in wordnet.senses(Word(lemma, "")))
    advice = f"{lemma} has {known}" if known else "a key is like dog%1:05:00::"
    raise UsageError(f"{key[:100]!r} is not a sense key of WordNet 3.0; {advice}")


def read_pairs(path: Path, wordnet: WordNet, encoding: str = UTF8) -> list[list[Sense]]:
    """Each line's two sense keys. Other columns, a title and a header are passed over."""
    pairs: list[list[Sense]] = []
    for line, fields in word_rows_of(path, encoding):
        keys = [field for field in fields if "%" in field]
        if not keys and not pairs:
            continue
        if len(keys) != 2:
            raise FileFormatError(path, line, f"expected two sense keys, found {len(keys)}")
        try:
            pairs.append([find_sense(key, wordnet) for key in keys])
        except UsageError as error:
            raise FileFormatError(path, line, str(error)) from None
    if not pairs:
        raise FileFormatError(path, None, "no line has two sense keys")
    return pairs

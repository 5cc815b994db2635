"""A lexicographer's dictionary: a table of headwords, sense labels and definitions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wsdbatch.errors import FileFormatError, at
from wsdbatch.files.records import Columns, has_header, read_records
from wsdbatch.inventories.base import Feature, Synset, join_gloss
from wsdbatch.inventories.imported import Contents, Description, Links, numbered
from wsdbatch.inventories.key_files import plain_label
from wsdbatch.inventories.words import Word, as_lemma, pos_in_cell

LONGEST_NAME = 500  # characters of a headword or a label
COLUMNS = Columns(
    spellings={
        "headword": "headword headwords word lemma entry term",
        "sense": "sense senses senselabel senseid senseno sensenumber label",
        "definition": "definition definitions def gloss meaning",
        "pos": "pos partofspeech wordclass",
        "example": "example examples text sentence",
    },
    required=("headword", "sense"),
)


@dataclass
class _Entry:
    place: str
    headword: str
    definition: str
    examples: list[str] = field(default_factory=list)


def is_dictionary(path: Path, encoding: str) -> bool:
    return has_header(path, COLUMNS, encoding)


def read_dictionary(paths: Sequence[Path], language: str, encoding: str) -> Contents:
    """A sense may have several rows, for its examples. So labelled sentences are a dictionary."""
    entries: dict[tuple[Word, str], _Entry] = {}
    for path in paths:
        _add_entries(path, entries, encoding)
    senses, synsets, names = [], [], {}
    for number, ((word, label), entry) in enumerate(entries.items(), 1):
        senses.append((label, word, number, 0))
        gloss = join_gloss(entry.definition, entry.examples)
        synsets.append(Synset(number, word.pos or "n", (entry.headword,), (), gloss))
        names[number] = " ".join(filter(None, [*word, label]))
    description = Description(language=language, features=[Feature.GLOSSES], is_dictionary=True)
    return Contents(description, numbered(senses), synsets, Links(names))


def _add_entries(path: Path, entries: dict[tuple[Word, str], _Entry], encoding: str) -> None:
    for line, cells in read_records(path, COLUMNS, encoding):
        headword, label = "_".join(cells["headword"].split()), plain_label(cells["sense"])
        if not (headword and label):
            raise FileFormatError(
                path, line, f"the row has no {'sense' if headword else 'headword'}"
            )
        if max(len(headword), len(label)) > LONGEST_NAME:
            raise FileFormatError(path, line, f"a name is over {LONGEST_NAME} characters long")
        word = Word(as_lemma(headword), pos_in_cell(cells.get("pos", ""), path, line))
        definition, example = plain_label(cells.get("definition", "")), cells.get("example")
        entry = entries.setdefault((word, label), _Entry(at(path, line), headword, definition))
        sense = f"the sense {label!r} of {headword}"
        if definition and definition != entry.definition:
            advice = "" if headword == entry.headword else "; capitals do not tell headwords apart"
            raise FileFormatError(
                path, line, f"{sense} is defined otherwise in {entry.place}{advice}"
            )
        if not (entry.definition or (example and "definition" not in cells)):
            raise FileFormatError(path, line, f"{sense} has no definition")
        if example:
            entry.examples.append(plain_label(example))

"""The words of another language, listed for the synsets of WordNet 3.0.

02828884-n  spa:lemma  banco          the Open Multilingual Wordnet
02828884-n banco banquillo            FreeLing
banco#NOUN  bn:00009850n  …           the candidates of a benchmark
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wsdbatch.common.progress import notice
from wsdbatch.common.wording import counted
from wsdbatch.errors import FileFormatError, UsageError, at
from wsdbatch.files.delimited import HEADING, read_table
from wsdbatch.files.reading import numbered_lines
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.conversion import find_synset
from wsdbatch.inventories.imported import BORROWED_FEATURES, Contents, Description, numbered
from wsdbatch.inventories.language_codes import language_code
from wsdbatch.inventories.offsets import offset_name, parse_offset, pos_of_synset
from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word, as_lemma, pos_of_tag

# Published lists have a few synsets of their own. More than this share means another version.
MOST_UNKNOWN = 0.02
_OMW_HEADER = re.compile(r"#[^\t]*\t([a-z]{2,3})(\t|$)")
_OMW_KIND = re.compile(r"(?:([a-z]{2,3}):)?(lemma|def|exe)(:\w+)?", re.IGNORECASE)
_TAGGED_LEMMA = re.compile(r"(.+)#([A-Za-z]+)")
_DAMAGED_OFFSET = re.compile(r"\d{6}")
_GAPS = ("gap!", "pseudogap!")  # where a language has no word for a meaning


class _Entry(NamedTuple):
    path: Path
    line: int
    word: Word  # with no part of speech where the synset gives it
    label: str  # of the synset
    language: str | None = None


def is_lemma_list(path: Path, encoding: str) -> bool:
    rows = zip(range(HEADING), _rows(path, encoding), strict=False)
    return any(parse_offset(cells[0]) or _tagged_word(cells[0]) for _, (_, cells) in rows)


def read_lemma_lists(
    paths: Sequence[Path],
    wordnet: Inventory,
    language: str | None,
    keymaps: Sequence[Path],
    encoding: str,
) -> Contents:
    """A synset's key is its offset, or the label that a keymap gives it."""
    mapped = {k: v for path in keymaps for k, v in _keymap(path, wordnet, encoding).items()}
    entries = [entry for path in paths for entry in _entries(path, encoding)]
    synset_of = {
        label: mapped.get(label.lower()) or find_synset(label, wordnet, wordnet)
        for label in {entry.label for entry in entries}
    }
    _report_unknown([entry for entry in entries if not synset_of[entry.label]], len(entries))
    senses = []
    for _, _, (lemma, pos), label, _ in entries:
        if synset := synset_of[label]:
            key = label.lower() if label.lower() in mapped else offset_name(synset)
            senses.append((key, Word(lemma, pos or pos_of_synset(synset)), synset, 0))
    # The files' order is not one of frequency, and in a benchmark's it may tell the right sense.
    senses.sort(key=lambda sense: sense[2])
    description = Description(
        language=_language(entries, language),
        features=[*BORROWED_FEATURES, Feature.LINKS],
        borrows=True,
        has_own_synsets=False,
    )
    return Contents(description, numbered(senses))


def _rows(path: Path, encoding: str) -> Iterator[tuple[int, list[str]]]:
    """These formats have no quoting, and a lemma may hold a quote or a comma."""
    for line, text in numbered_lines(path, encoding):
        cells = [cell.strip() for cell in text.split("\t" if "\t" in text.strip() else None)]
        if any(cells) and not text.lstrip().startswith("#"):
            yield line, list(filter(None, cells))


def _entries(path: Path, encoding: str) -> Iterator[_Entry]:
    header = _OMW_HEADER.match(next(numbered_lines(path, encoding), (0, ""))[1])
    has_begun = False
    for line, (first, *others) in _rows(path, encoding):
        if word := _tagged_word(first):
            labels = (label for cell in others for label in cell.split())
            yield from (_Entry(path, line, word, label) for label in labels)
        elif not parse_offset(first):
            if has_begun or _DAMAGED_OFFSET.search(first):
                problem = f"expected an offset such as 02828884-n, or lemma#POS, not {first[:50]!r}"
                raise FileFormatError(path, line, problem)
            continue  # a title
        elif others and (kind := _OMW_KIND.fullmatch(others[0])) and (header or others[1:]):
            language = kind[1] or (header[1] if header else None)
            lemma = as_lemma("".join(others[1:2]))
            if kind[2].lower() == "lemma" and not kind[3] and lemma and lemma not in _GAPS:
                yield _Entry(path, line, Word(lemma, ""), first, language)
        else:
            lemmas = (as_lemma(lemma) for cell in others for lemma in cell.split())
            yield from (_Entry(path, line, Word(lemma, ""), first) for lemma in lemmas)
        has_begun = True


def _tagged_word(cell: str) -> Word | None:
    match = _TAGGED_LEMMA.fullmatch(cell)
    pos = pos_of_tag(match[2]) if match else ""
    return Word(as_lemma(match[1]), pos) if match and pos in PARTS_OF_SPEECH else None


def _keymap(path: Path, wordnet: Inventory, encoding: str) -> Mapping[str, int]:
    """From each label to its synset. The columns may be in either order."""
    synset_of = {}
    for line, cells in read_table(path, encoding).rows:
        synsets = {cell: find_synset(cell, wordnet, wordnet) for cell in cells if cell}
        labels = [cell.lower() for cell, synset in synsets.items() if not synset]
        if labels and (synset := next(filter(None, synsets.values()), None)):
            synset_of[labels[0]] = synset
        elif synset_of and not any(map(parse_offset, cells)):
            raise FileFormatError(path, line, "expected a label and an offset of WordNet 3.0")
    if not synset_of:
        raise FileFormatError(path, None, "no line pairs a label with an offset of WordNet 3.0")
    return synset_of


def _report_unknown(unknown: Sequence[_Entry], total: int) -> None:
    if not unknown:
        return
    path, line, _, label, _ = unknown[0]
    if len(unknown) > MOST_UNKNOWN * total:
        advice = "" if parse_offset(label) else "; --keymap names a file that gives its offset"
        raise FileFormatError(path, line, f"{label[:50]!r} is no synset of WordNet 3.0{advice}")
    senses = counted(len(unknown), "sense")
    notice(f"Passed over {senses} of synsets that WordNet 3.0 lacks, the first in {at(path, line)}")


def _language(entries: Sequence[_Entry], given: str | None) -> str:
    stated = {language_code(entry.language) for entry in entries if entry.language}
    if len(stated) > 1:
        raise UsageError(f"the files are in {' and '.join(sorted(stated))}; import each by itself")
    if given and stated - {given}:
        raise UsageError(f"the file says that it is in {stated.pop()}, not in {given}")
    if not (language := given or next(iter(stated), None)):
        raise UsageError("the file does not say which language it is in; add, say, --language es")
    return language

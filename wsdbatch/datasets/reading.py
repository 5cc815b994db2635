"""Reads a data set from files whose format is recognised from their content."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wsdbatch.common.progress import bar
from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.datasets.formats import own_text, vectors
from wsdbatch.datasets.formats.repairs import repair
from wsdbatch.datasets.formats.semcor import read_semcor
from wsdbatch.datasets.formats.senseval import read_all_words, read_lexical_sample
from wsdbatch.datasets.formats.unified import read_unified
from wsdbatch.datasets.keys import apply_keys
from wsdbatch.datasets.labels import ALL_WORDS, LEXICAL_SAMPLE, OWN_TEXT, UNIFIED, LabelMap
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8, files_in, read_bytes
from wsdbatch.files.xml import Element, is_xml, parse_xml
from wsdbatch.inventories.keymaps import match_labels, read_keymap
from wsdbatch.inventories.sense_keys import is_sense_key, standard_key
from wsdbatch.scoring.files import read_sensemap
from wsdbatch.text.lexicon import Lexicon

FORMATS = "the unified format, SENSEVAL's two, SemCor's and LVQ vector files"


def read_dataset(
    paths: Sequence[Path],
    lexicon: Lexicon,
    keys: Sequence[Path] = (),
    encoding: str = UTF8,
    sensemap: Path | None = None,
    keymaps: Sequence[Path] = (),
    skip_unkeyed: bool = False,
) -> Dataset:
    """Read files or folders. `NAME.data.xml` finds `NAME.gold.key.txt` by itself."""
    files = files_in(paths, (".xml", ".pos"), own_text.SUFFIXES)
    builder = DatasetBuilder()
    builder.dataset.inventory = lexicon.inventory.name
    # A document is named by its file, with as much of the path as tells it from the others.
    top = os.path.commonpath([path.absolute().parent for path in files])
    styles = {
        _read_file(path, os.path.relpath(path, top), builder, lexicon, encoding): path
        for path in bar("Reading", files)
    }
    style, *others = styles
    if others:
        raise FileFormatError(
            styles[others[0]], None, f"it is {others[0]} data, unlike {styles[style]}"
        )
    if style == OWN_TEXT:
        return _own_text(builder.dataset, files[0], keyed=bool(keys or sensemap or keymaps))
    beside = (path.with_name(f"{path.name.partition('.data.')[0]}.gold.key.txt") for path in files)
    apply_keys(builder, keys or [key for key in beside if key.is_file()], encoding, skip_unkeyed)

    dataset = builder.dataset
    if style == UNIFIED:  # SENSEVAL's keys stay exactly as they are
        _unify_labels(dataset)
    groups = read_sensemap(sensemap, encoding) if sensemap else {}
    labels = [label for target in dataset.targets for label in target.gold]
    labels += [label for sense, (parent, _) in groups.items() for label in (sense, parent)]
    keymap = [pair for path in keymaps for pair in read_keymap(path, lexicon.inventory, encoding)]
    dataset.label_map = LabelMap(style, match_labels(labels, keymap, lexicon.inventory), groups)
    return dataset


def _own_text(dataset: Dataset, path: Path, keyed: bool) -> Dataset:
    if keyed:
        problem = f"keys and maps are for {FORMATS}, and this is none of them"
        raise FileFormatError(path, None, problem)
    if not dataset.targets:
        raise FileFormatError(path, None, "it has no word that is in WordNet")
    dataset.label_map = LabelMap(OWN_TEXT)
    return dataset


def _unify_labels(dataset: Dataset) -> None:
    """Give each gold sense one label, its first in the key, so that one answer can match all."""
    first: dict[str, str] = {}
    for at, target in enumerate(dataset.targets):
        written = (label.lower() if is_sense_key(label) else label for label in target.gold)
        gold = dict.fromkeys(first.setdefault(standard_key(label), label) for label in written)
        dataset.targets[at] = target._replace(gold=tuple(gold))


def _read_file(
    path: Path, name: str, builder: DatasetBuilder, lexicon: Lexicon, encoding: str
) -> str:
    """Gives the file's style."""
    content = read_bytes(path)
    if is_xml(content, path):
        return _read_xml(content, path, builder, lexicon, encoding)
    if vectors.HEAD.match(content[:1000].decode(encoding, "ignore").lstrip()):
        vectors.read_vectors(path, builder, lexicon, encoding)
        return LEXICAL_SAMPLE
    name = name.removesuffix(".gz").encode(errors="replace").decode()
    for document in own_text.read_documents(path, name, lexicon, encoding):
        own_text.add_document(document, path, builder, lexicon)
    return OWN_TEXT


def _read_xml(
    content: bytes, path: Path, builder: DatasetBuilder, lexicon: Lexicon, encoding: str
) -> str:
    known, style = len(builder.dataset.targets), UNIFIED
    root = _parse(content, path, encoding)
    if root.tag == "contextfile":
        read_semcor(root, path, builder, lexicon)
    elif next(root.iter("lexelt"), None) is not None:
        read_lexical_sample(root, path, builder, lexicon)
        style = LEXICAL_SAMPLE
    elif root.find("text//head") is not None:
        read_all_words(root, path, builder, lexicon)
        style = ALL_WORDS
    else:
        read_unified(root, path, builder, lexicon)
    if len(builder.dataset.targets) == known:
        raise FileFormatError(
            path, root.sourceline, f"no instances found; the formats are {FORMATS}"
        )
    return style


def _parse(content: bytes, path: Path, encoding: str) -> Element:
    if b"<head" not in content:
        return parse_xml(content, path, encoding)
    with suppress(FileFormatError):
        return parse_xml(content, path, encoding)
    return parse_xml(repair(content), path, encoding)

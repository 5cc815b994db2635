"""Reads a data set from files whose format is recognised from their content."""

from collections.abc import Sequence
from pathlib import Path

from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.datasets.keys import apply_keys
from wsdbatch.datasets.model import Dataset
from wsdbatch.datasets.semcor import read_semcor
from wsdbatch.datasets.unified import read_unified
from wsdbatch.errors import FileFormatError
from wsdbatch.files import UTF8, files_in
from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.lexicon.words import standard_key
from wsdbatch.progress import bar
from wsdbatch.xmlfiles import read_xml


def read_dataset(
    paths: Sequence[Path], lexicon: Lexicon, keys: Sequence[Path] = (), encoding: str = UTF8
) -> Dataset:
    """Read XML files, or folders of them. `NAME.data.xml` finds `NAME.gold.key.txt` by itself."""
    files = files_in(paths, suffixes=(".xml",))
    builder = DatasetBuilder()
    for path in bar("Reading", files, unit=" files"):
        _read_file(path, builder, lexicon)
    beside = (path.with_name(f"{path.name.partition('.data.')[0]}.gold.key.txt") for path in files)
    apply_keys(builder, keys or [key for key in beside if key.is_file()], encoding)
    dataset = builder.dataset
    dataset.targets = [
        target._replace(gold=tuple(dict.fromkeys(map(standard_key, target.gold))))
        for target in dataset.targets
    ]
    return dataset


def _read_file(path: Path, builder: DatasetBuilder, lexicon: Lexicon) -> None:
    root = read_xml(path)
    known = len(builder.dataset.targets)
    if root.tag == "contextfile":
        read_semcor(root, path, builder, lexicon)
    else:
        read_unified(root, path, builder)
    if len(builder.dataset.targets) == known:
        problem = "no instances found; the formats read are the unified one and SemCor's"
        raise FileFormatError(path, root.sourceline, problem)

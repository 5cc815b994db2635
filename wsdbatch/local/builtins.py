"""The data sets and thesauri that load by name."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from wsdbatch.datasets.model import Dataset
from wsdbatch.datasets.reading import read_dataset
from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.local.downloads import fetch
from wsdbatch.local.nltk_data import nltk_part
from wsdbatch.thesauri.lin import read_lin
from wsdbatch.thesauri.model import Entry, merged
from wsdbatch.thesauri.reading import read_thesaurus

SEMCOR_SAMPLE = "brown1/tagfiles/br-?01.xml"  # the first text of each genre


def _unified(name: str, lexicon: Lexicon) -> Dataset:
    data, key = (fetch(f"unified/{name}/{name}.{end}") for end in ("data.xml", "gold.key.txt"))
    return read_dataset([data], lexicon, [key])


def _semcor(pattern: str, lexicon: Lexicon) -> Dataset:
    return read_dataset(sorted(nltk_part("semcor").glob(pattern)), lexicon)


def _lin() -> Iterator[Entry]:
    for path in sorted(nltk_part("lin_thesaurus").iterdir()):
        yield from merged(read_lin(path))


def _moby() -> list[Entry]:
    return read_thesaurus([fetch("moby/words.txt.gz", "moby/words.txt", "moby/mthesaur.txt")])


_UNIFIED = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015", "ALL")
DATASETS: dict[str, Callable[[Lexicon], Dataset]] = {
    **{name.lower(): partial(_unified, name) for name in _UNIFIED},
    "semcor": partial(_semcor, "*/tagfiles/*.xml"),
    "semcor-sample": partial(_semcor, SEMCOR_SAMPLE),
}
THESAURI: dict[str, Callable[[], Iterable[Entry]]] = {"lin": _lin, "moby": _moby}

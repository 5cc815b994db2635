"""The data sets, inventories and thesauri that load by name."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.common.progress import notice
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.datasets.reading import read_dataset
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.downloads.remote_files import fetch
from wsdbatch.inventories.keymaps import RETIRED_KEYS
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.lin import read_lin
from wsdbatch.thesauri.reading import read_thesaurus
from wsdbatch.thesauri.thesaurus import Entry, merged

TRAINING_SETS = {"senseval2-ls": "senseval2-ls-train"}
SEMCOR_SAMPLE = "brown1/tagfiles/br-?01.xml"  # the first text of each genre


def _unified(name: str, lexicon: Lexicon) -> Dataset:
    data, key = (fetch(f"unified/{name}/{name}.{end}") for end in ("data.xml", "gold.key.txt"))
    return read_dataset([data], lexicon, [key])


def _amended(name: str, lexicon: Lexicon) -> Dataset:
    notice(
        f"{name} is by Maru, Conia, Bevilacqua and Navigli (2022), "
        "for non-commercial use only (CC BY-NC 4.0)"
    )
    data, key = (fetch(f"maru2022/{name}/{name}.{end}") for end in ("data.xml", "gold.key.txt"))
    return read_dataset([data], lexicon, [key])


def _senseval2(task: str, xml: str, key: str, lexicon: Lexicon) -> Dataset:
    data, gold, sensemap = (fetch(f"senseval2-{task}/{name}") for name in (xml, key, "sensemap"))
    return read_dataset([data], lexicon, [gold], sensemap=sensemap, keymaps=[RETIRED_KEYS])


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
    "all-new": partial(_amended, "ALLamended"),
    "s10-new": partial(_amended, "S10amended"),
    "senseval2-aw": partial(_senseval2, "all-words", "eng-all-words.test.xml", "key"),
    "senseval2-ls": partial(_senseval2, "lexical-sample", "eng-lex-samp.evaluation.xml", "key"),
    "senseval2-ls-train": partial(
        _senseval2, "lexical-sample", "eng-lex-sample.training.xml", "eng-lex-sample.training.key"
    ),
    "semcor": partial(_semcor, "*/tagfiles/*.xml"),
    "semcor-sample": partial(_semcor, SEMCOR_SAMPLE),
}
# No setting may be chosen on these, so a method never learns from one unless it is told to.
TEST_SETS = set(DATASETS) - {"semcor", "semcor-sample", *TRAINING_SETS.values()}
INVENTORIES: dict[str, Callable[[], Lexicon]] = {DEFAULT_INVENTORY: local_lexicon}
THESAURI: dict[str, Callable[[], Iterable[Entry]]] = {"lin": _lin, "moby": _moby}

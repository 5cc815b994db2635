"""The data sets, thesauri and graphs that load by name."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from wsdbatch.common.progress import notice
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.datasets.reading import read_dataset
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.downloads.remote_files import fetch
from wsdbatch.errors import UsageError
from wsdbatch.graphs.edges import Edges
from wsdbatch.graphs.reading import read_syntagnet
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.keymaps import RETIRED_KEYS
from wsdbatch.inventories.language_codes import ENGLISH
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


def _multilingual(name: str, lexicon: Lexicon) -> Dataset:
    notice(f"{name} is revised by Sapienza NLP, for non-commercial use only (CC BY-NC-SA 4.0)")
    data, key = (fetch(f"multilingual/{name}/{name}.{end}") for end in ("data.xml", "gold.key.txt"))
    return read_dataset([data], lexicon, [key], skip_unkeyed=True)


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


def _syntagnet(wordnet: Lexicon) -> Edges:
    notice(
        "SyntagNet is by Maru, Scozzafava, Martelli and Navigli (2019), "
        "for non-commercial use only (CC BY-NC-SA 4.0)"
    )
    return read_syntagnet(fetch("syntagnet/collocations.yaml"), wordnet)


_UNIFIED = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015", "ALL")
# Those that are not in WordNet 3.0's senses, with their inventories.
INVENTORY_OF = {
    "semeval2013-es": "mwsd-es",
    "semeval2015-es": "mwsd-es",
    "semeval2015-it": "mwsd-it",
}
DATASETS: dict[str, Callable[[Lexicon], Dataset]] = {
    **{name.lower(): partial(_unified, name) for name in _UNIFIED},
    "all-new": partial(_amended, "ALLamended"),
    "s10-new": partial(_amended, "S10amended"),
    **{name: partial(_multilingual, name) for name in INVENTORY_OF},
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
THESAURI: dict[str, Callable[[], Iterable[Entry]]] = {"lin": _lin, "moby": _moby}
GRAPHS = {"syntagnet": _syntagnet}  # between the synsets of WordNet 3.0


def require_source_language(name: str, details: Mapping[str, Any], inventory: Inventory) -> None:
    """`details` are those of a stored source. That of an imported one is not known."""
    language = ENGLISH if name.lower() in THESAURI else details.get("language", inventory.language)
    if language != inventory.language:
        advice = (
            f"name another source, such as one from `space build --language {inventory.language}`"
        )
        raise UsageError(
            f"{name} is in {language}, and {inventory.name} in {inventory.language}; {advice}"
        )

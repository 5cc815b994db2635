"""Storing a user's own inventories, data sets, thesauri, graphs and word spaces."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from sqlalchemy import Engine

from wsdbatch.catalogue.inventories import keep_lexicon
from wsdbatch.catalogue.loading import add_dataset, add_thesaurus, check_new_name, ensure_lexicon
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.errors import UsageError
from wsdbatch.graphs.reading import read_edges
from wsdbatch.inventories.language_codes import language_code
from wsdbatch.inventories.reading import read_inventory
from wsdbatch.methods.parameters import GRAPH
from wsdbatch.spaces.space import WordSpace
from wsdbatch.store import resources
from wsdbatch.store.graphs import save_edges
from wsdbatch.store.inventories import INVENTORY, save_lexicon
from wsdbatch.store.spaces import save_space
from wsdbatch.text.identification import is_foreign
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.thesaurus import Entry


def import_inventory(
    engine: Engine,
    name: str,
    paths: Sequence[Path],
    language: str | None,
    keymaps: Sequence[Path],
    encoding: str,
) -> None:
    check_new_name(engine, INVENTORY, name)
    code, base = language and language_code(language), ensure_lexicon(engine)
    contents = read_inventory(paths, base.inventory, code, keymaps, encoding)
    if contents.description.is_dictionary and not code:
        sample = contents.synsets[:: len(contents.synsets) // 100 + 1]
        glosses = " ".join(synset.gloss.replace('"', "") for synset in sample)
        if is_foreign(glosses, base):
            raise UsageError(f"{paths[0]} does not seem to be in English; add, say, --language es")
    with engine.begin() as connection:
        save_lexicon(connection, keep_lexicon(name.lower(), contents, base))


def import_dataset(engine: Engine, name: str, lexicon: Lexicon, dataset: Dataset) -> None:
    with engine.begin() as connection:
        add_dataset(connection, name, dataset, lexicon)


def import_thesaurus(engine: Engine, name: str, read: Callable[[], Iterable[Entry]]) -> None:
    check_new_name(engine, "thesaurus", name)
    with engine.begin() as connection:
        add_thesaurus(connection, name, read)


def import_graph(
    engine: Engine, name: str, paths: Sequence[Path], inventory: str, encoding: str
) -> None:
    check_new_name(engine, GRAPH, name)
    if "+" in name:
        raise UsageError("a graph's name can have no +, which joins graphs")
    lexicon = ensure_lexicon(engine, inventory)
    edges = read_edges(paths, lexicon, encoding)
    with engine.begin() as connection:
        save_edges(connection, name, edges, lexicon)


def import_space(engine: Engine, name: str, read: Callable[[], WordSpace]) -> None:
    check_new_name(engine, "space", name)
    with engine.begin() as connection:
        save_space(connection, resources.create(connection, "space", name), read())

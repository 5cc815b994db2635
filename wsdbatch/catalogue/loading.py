"""Resources by name. Built-in ones load themselves on first use."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine

from wsdbatch.catalogue import built_in, local_copies
from wsdbatch.catalogue.inventories import INVENTORIES, built_in_lexicon
from wsdbatch.common.checksums import files_checksum
from wsdbatch.common.progress import bar, notice
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.downloads.encoders import encoder_files
from wsdbatch.errors import UnknownNameError, UsageError, WsdError
from wsdbatch.inventories.base import Feature, require_needs
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.methods.parameters import DATASET, GRAPH, MODEL, OWN_GRAPHS, SOURCE, TRAINED
from wsdbatch.store import resources, trained
from wsdbatch.store.database import lock
from wsdbatch.store.datasets import has_own_labels, inventory_of, save_dataset
from wsdbatch.store.encoders import save_encoder
from wsdbatch.store.graphs import save_edges
from wsdbatch.store.inventories import INVENTORY, hold_inventory, load_lexicon, save_lexicon
from wsdbatch.store.resources import Resource
from wsdbatch.store.thesauri import save_thesaurus
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.thesaurus import Entry

BUILT_IN: dict[str, Collection[str]] = {
    DATASET: built_in.DATASETS,
    SOURCE: built_in.THESAURI,
    GRAPH: built_in.GRAPHS,
    MODEL: (),
    TRAINED: (),
    INVENTORY: INVENTORIES,
}


def ensure_lexicon(engine: Engine, inventory: str = DEFAULT_INVENTORY) -> Lexicon:
    if inventory != DEFAULT_INVENTORY:
        ensure(engine, INVENTORY, DEFAULT_INVENTORY)  # on which every other rests
    stored = ensure(engine, INVENTORY, inventory)
    with engine.connect() as connection:
        return load_lexicon(connection, stored)


def lexicon_of(engine: Engine, dataset_id: int) -> Lexicon:
    with engine.connect() as connection:
        inventory = inventory_of(connection, dataset_id)
    return ensure_lexicon(engine, inventory)


def check_name(engine: Engine, namespace: str, name: str) -> None:
    if namespace == MODEL:  # only a download can tell
        return
    with engine.connect() as connection:
        stored = [resource.name for resource in resources.listed(connection, namespace)]
    if name.lower() not in (known := sorted({*stored, *BUILT_IN[namespace]})):
        raise UnknownNameError(
            namespace, name, [*OWN_GRAPHS, *known] if namespace == GRAPH else known
        )


def check_new_name(engine: Engine, kind: str, name: str) -> None:
    """Refuse a name that cannot be given, before any file is read."""
    namespace = resources.NAMESPACES[kind]
    # Built-in names always mean the same data, or scores under them could not be trusted.
    if name.lower() in BUILT_IN[namespace] or (namespace == GRAPH and name.lower() in OWN_GRAPHS):
        raise UsageError(f"{name!r} is the name of a built-in {namespace}; choose another")
    with engine.connect() as connection:
        resources.check_new_name(connection, kind, name)


def ensure(engine: Engine, namespace: str, name: str) -> Resource:
    """The resource of this name, which is loaded first if it is built in and not yet stored."""
    if namespace == MODEL:
        return _ensure_model(engine, name)
    name = name.lower()
    check_name(engine, namespace, name)
    with engine.begin() as connection:
        lock(connection, f"{namespace} {name}")
        if resources.find(connection, namespace, name) is None:
            notice(f"Loading {name}")
            _load_built_in(connection, namespace, name)
        resource = resources.find(connection, namespace, name)
    if not (resource and resource.checksum):
        raise WsdError(f"{name!r} is not built yet; `wsdbatch status` shows its job")
    return resource


def ensure_suitable(engine: Engine, namespace: str, name: str, lexicon: Lexicon) -> Resource:
    """The same, unless it is a source in another language, or a graph of other synsets."""
    if namespace == SOURCE:
        with engine.connect() as connection:
            stored = resources.find(connection, SOURCE, name)
        built_in.require_source_language(name, stored.details if stored else {}, lexicon.inventory)
    resource = ensure(engine, namespace, name)
    if namespace == GRAPH and resource.details["inventory_checksum"] != lexicon.checksum:
        if resource.details["inventory_checksum"] != lexicon.base.checksum:
            theirs, ours = resource.details["inventory"], lexicon.inventory.name
            raise UsageError(f"{name} was imported for another inventory ({theirs}) than {ours}")
        require_needs({Feature.LINKS}, f"the graph {name}", lexicon.inventory)
    return resource


def _load_built_in(connection: Connection, namespace: str, name: str) -> None:
    if namespace == INVENTORY:
        save_lexicon(connection, built_in_lexicon(name))
    elif namespace == DATASET:
        lexicon = ensure_lexicon(
            connection.engine, built_in.INVENTORY_OF.get(name, DEFAULT_INVENTORY)
        )
        add_dataset(connection, name, built_in.DATASETS[name](lexicon), lexicon)
    elif namespace == GRAPH:
        wordnet = ensure_lexicon(connection.engine)
        save_edges(connection, name, built_in.GRAPHS[name](wordnet), wordnet)
    else:
        add_thesaurus(connection, name, built_in.THESAURI[name])


def _ensure_model(engine: Engine, name: str) -> Resource:
    """A downloaded model stays as it was first stored. A folder's follows its files."""
    with engine.begin() as connection:
        lock(connection, f"{MODEL} {name.lower()}")
        found = resources.find(connection, MODEL, name)
        if found and not Path(name).is_dir():
            return found
        files = encoder_files(name)
        checksum = files_checksum(files)
        if found and found.checksum == checksum:
            return found
        from wsdbatch.encoders.network import Network  # takes seconds to import

        notice(f"Loading {name}")
        # So that a bad one is refused now, and not by every worker.
        Network(files[0].parent, "float32", only_to_check=True)
        if found:
            resources.remove(connection, MODEL, name)
        return resources.by_id(connection, save_encoder(connection, name, files, checksum))


def remove_model(engine: Engine, name: str) -> None:
    """A trained model or an encoder."""
    with engine.begin() as connection:
        model = resources.find(connection, TRAINED, name) or resources.find(connection, MODEL, name)
        if model is None:
            known = [*resources.listed(connection, MODEL), *resources.listed(connection, TRAINED)]
            raise UnknownNameError("model", name, [resource.name for resource in known])
        resources.remove(connection, model.kind, name)
    if model.kind == trained.KIND and model.checksum:
        local_copies.forget(model.checksum)


def add_dataset(connection: Connection, name: str, dataset: Dataset, lexicon: Lexicon) -> None:
    hold_inventory(connection, lexicon)
    summary = save_dataset(connection, name, dataset, lexicon.inventory)
    if has_own_labels(summary):
        notice(f"{name} has labels of its own, so only a method with train= can answer in them")
    elif summary["unreachable_keys"]:
        notice(
            "{name}: no sense of the target's word matches {unreachable_keys:,} gold "
            "keys; {unreachable_instances:,} of {instances:,} instances have no other".format(
                name=name, **summary
            )
        )


def add_thesaurus(connection: Connection, name: str, read: Callable[[], Iterable[Entry]]) -> None:
    thesaurus_id = resources.create(connection, "thesaurus", name)
    save_thesaurus(connection, thesaurus_id, bar(name, read(), unit=" entries"))


def described(engine: Engine, kind: str) -> list[dict[str, Any]]:
    """Every resource of a kind, stored or built in."""
    built_in = () if kind == "space" else BUILT_IN[resources.NAMESPACES[kind]]
    rows: dict[str, dict[str, Any]] = {name: {"state": "loads on first use"} for name in built_in}
    with engine.connect() as connection:
        for one in resources.listed(connection, resources.NAMESPACES[kind]):
            if one.kind == kind:
                state = "stored" if one.checksum else "unfinished"
                rows[one.name] = one.details | {"state": state, "checksum": one.checksum}
    if kind == INVENTORY:
        rows |= {name: {"language": code} | rows[name] for name, code in INVENTORIES.items()}
    return [row | {"name": name} for name, row in sorted(rows.items())]

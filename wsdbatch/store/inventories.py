"""Inventories in the database: as rows for SQL, and as files for workers."""

from sqlalchemy import Connection, delete, select, text

from wsdbatch.errors import UsageError, WsdError
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.files import fetch_files, save_files
from wsdbatch.store.resources import Resource
from wsdbatch.store.tables import (
    datasets,
    lemmas,
    senses,
    similarity_rows,
    synsets,
    word_similarities,
)
from wsdbatch.store.tables import resources as resource_table
from wsdbatch.text.lexicon import Lexicon, lexicon_folder, open_lexicon

INVENTORY = "inventory"  # the kind of resource, and its namespace


def save_lexicon(connection: Connection, lexicon: Lexicon) -> None:
    inventory, name = lexicon.inventory, lexicon.inventory.name
    resource_id = resources.create(connection, INVENTORY, name)
    save_files(connection, resource_id, lexicon.files)
    all_senses = list(inventory.all_senses())
    used = map(inventory.synset, sorted({sense.synset for sense in all_senses}))
    synset_rows = (
        (name, one.id, one.gloss, inventory.synset_name(one.id), inventory.supersense(one.id))
        for one in used
    )
    copy_rows(connection, synsets, synset_rows)
    sense_rows = (
        (name, sense.key, *sense.word, sense.number, sense.synset, sense.frequency)
        for sense in all_senses
    )
    copy_rows(connection, senses, sense_rows)
    words = dict.fromkeys(sense.word for sense in all_senses)
    copy_rows(connection, lemmas, ((name, *word) for word in words))
    connection.execute(text("analyze senses, synsets"))
    details = {
        "language": inventory.language,
        "words": len(words),
        "senses": len(all_senses),
        "has": sorted(feature.name.lower().replace("_", " ") for feature in inventory.features),
    }
    resources.complete(connection, resource_id, lexicon.checksum, details)


def load_lexicon(connection: Connection, inventory: Resource) -> Lexicon:
    folder = fetch_files(connection, inventory.id, lexicon_folder(inventory.checksum or ""))
    if inventory.name == DEFAULT_INVENTORY:
        return open_lexicon(inventory.name, folder)
    base = resources.find(connection, INVENTORY, DEFAULT_INVENTORY)
    assert base
    return open_lexicon(inventory.name, folder, load_lexicon(connection, base))


def hold_inventory(connection: Connection, lexicon: Lexicon) -> None:
    """It cannot be removed until this transaction ends."""
    columns = resource_table.c
    this = columns.kind == INVENTORY, columns.name == lexicon.inventory.name
    held = select(columns.checksum).where(*this).with_for_update(read=True)
    if connection.scalar(held) != lexicon.checksum:
        raise WsdError(f"the inventory {lexicon.inventory.name} has just been removed")


def remove_inventory(connection: Connection, name: str) -> None:
    """With its cached similarities, which a later one of that name must not find."""
    if (name := name.lower()) == DEFAULT_INVENTORY:
        raise UsageError(f"{name} cannot be removed, since every other inventory rests on it")
    resources.remove(connection, INVENTORY, name)  # first, to wait for any import that holds it
    in_use = select(resource_table.c.name).join(datasets).where(datasets.c.inventory == name)
    if users := sorted(connection.scalars(in_use)):
        advice = f"first run `wsdbatch dataset remove {users[0]}`"
        raise WsdError(f"data sets need {name!r}: {', '.join(users)}; {advice}")
    for table in senses, synsets, lemmas, similarity_rows, word_similarities:
        connection.execute(delete(table).where(table.c.inventory == name))

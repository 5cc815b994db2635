"""Inventories in the database: as rows for SQL, and as files for workers."""

from sqlalchemy import Connection, text

from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.files import fetch_files, save_files
from wsdbatch.store.resources import Resource
from wsdbatch.store.tables import lemmas, senses, synsets
from wsdbatch.text.lexicon import Lexicon, lexicon_folder, open_lexicon

INVENTORY = "inventory"  # the kind of resource, and its namespace


def save_lexicon(connection: Connection, lexicon: Lexicon) -> None:
    inventory, name = lexicon.inventory, lexicon.inventory.name
    resource_id = resources.create(connection, INVENTORY, name)
    save_files(connection, resource_id, lexicon.files)
    synset_rows = (
        (name, synset.id, synset.gloss, inventory.synset_name(synset.id))
        for synset in inventory.all_synsets()
    )
    copy_rows(connection, synsets, synset_rows)
    all_senses = list(inventory.all_senses())
    sense_rows = (
        (name, sense.key, *sense.word, sense.number, sense.synset, sense.frequency)
        for sense in all_senses
    )
    copy_rows(connection, senses, sense_rows)
    copy_rows(connection, lemmas, dict.fromkeys((name, *sense.word) for sense in all_senses))
    connection.execute(text("analyze senses, synsets"))
    resources.complete(connection, resource_id, lexicon.checksum, {"senses": len(all_senses)})


def load_lexicon(connection: Connection, inventory: Resource) -> Lexicon:
    folder = fetch_files(connection, inventory.id, lexicon_folder(inventory.checksum or ""))
    return open_lexicon(inventory.name, folder)

"""WordNet in the database: as rows for SQL, and as files for workers."""

import gzip

from sqlalchemy import Connection, select, text

from wsdbatch.lexicon.lexicon import Lexicon, cached_lexicon
from wsdbatch.lexicon.words import word_of_key
from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.tables import lemmas, lexicon_files, senses, synsets

NAME = "wordnet"


def save_lexicon(connection: Connection, lexicon: Lexicon) -> None:
    resource_id = resources.create(connection, "lexicon", NAME)
    packed = ((file.name, gzip.compress(file.read_bytes(), 1)) for file in lexicon.files)
    copy_rows(connection, lexicon_files, packed)
    glosses = ((synset.id, synset.gloss) for synset in lexicon.wordnet.all_synsets())
    copy_rows(connection, synsets, glosses)
    rows = [
        (sense.key, *word_of_key(sense.key), sense.number, sense.synset, sense.frequency)
        for sense in lexicon.wordnet.all_senses()
    ]
    copy_rows(connection, senses, rows)
    copy_rows(connection, lemmas, dict.fromkeys(row[1:3] for row in rows))
    connection.execute(text("analyze senses"))
    resources.complete(connection, resource_id, lexicon.checksum, {"senses": len(rows)})


def load_lexicon(connection: Connection) -> Lexicon | None:
    """The database's lexicon. Its files are fetched only if this machine's cache lacks them."""
    stored = resources.find(connection, "lexicon", NAME)
    if not (stored and stored.checksum):
        return None

    def files() -> dict[str, bytes]:
        rows = connection.execute(select(lexicon_files))
        return {name: gzip.decompress(content) for name, content in rows}

    return cached_lexicon(stored.checksum, files)

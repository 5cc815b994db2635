"""WordNet in the database: as rows for SQL, and as files for workers."""

import gzip

from sqlalchemy import Connection, select, text

from wsdbatch.files.writing import folder_written_whole
from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.tables import lemmas, lexicon_files, senses, synsets
from wsdbatch.text.lexicon import Lexicon, lexicon_folder, open_lexicon

NAME = "wordnet"


def save_lexicon(connection: Connection, lexicon: Lexicon) -> None:
    resource_id = resources.create(connection, "lexicon", NAME)
    packed = ((file.name, gzip.compress(file.read_bytes(), 1)) for file in lexicon.files)
    copy_rows(connection, lexicon_files, packed)
    glosses = ((synset.id, synset.gloss) for synset in lexicon.inventory.all_synsets())
    copy_rows(connection, synsets, glosses)
    rows = [
        (sense.key, *sense.word, sense.number, sense.synset, sense.frequency)
        for sense in lexicon.inventory.all_senses()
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

    folder = lexicon_folder(stored.checksum)
    if not folder.exists():
        with folder_written_whole(folder) as scratch:
            for name, content in connection.execute(select(lexicon_files)):
                (scratch / name).write_bytes(gzip.decompress(content))
    return open_lexicon("wn30", folder)

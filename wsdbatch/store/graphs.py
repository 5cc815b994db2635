"""Named sets of edges in the database."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sqlalchemy import Connection

from wsdbatch.common import settings
from wsdbatch.common.checksums import files_checksum, sign
from wsdbatch.graphs.edges import Edges
from wsdbatch.store import resources
from wsdbatch.store.files import fetch_files, save_files
from wsdbatch.text.lexicon import Lexicon

KIND = "graph"
_FILES = "ends.npy", "weights.npy"


def save_edges(connection: Connection, name: str, edges: Edges, lexicon: Lexicon) -> None:
    graph_id = resources.create(connection, KIND, name)
    with TemporaryDirectory() as folder:
        files = [Path(folder, file) for file in _FILES]
        for file, array in zip(files, edges.arrays, strict=True):
            np.save(file, array)
        save_files(connection, graph_id, files)
        checksum = sign([lexicon.checksum, files_checksum(files)])
    details = {
        "edges": len(edges.ends),
        "inventory": lexicon.inventory.name,
        "inventory_checksum": lexicon.checksum,
    }
    resources.complete(connection, graph_id, checksum, details)


def load_edges(connection: Connection, graph_id: int, checksum: str) -> Edges:
    folder = fetch_files(connection, graph_id, settings.cache() / "graphs" / checksum)
    return Edges(*(np.load(folder / file) for file in _FILES))

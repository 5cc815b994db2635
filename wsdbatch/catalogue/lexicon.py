"""Puts the built-in lexicon, WordNet 3.0 in English, together from NLTK's data."""

import json
import pickle
import shutil
from functools import cache
from pathlib import Path

from wsdbatch.common.checksums import files_checksum
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.files.writing import folder_written_whole
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.text.lexicon import Lexicon, lexicon_folder, open_lexicon


@cache
def local_lexicon() -> Lexicon:
    parts = map(nltk_part, ["wordnet", "wordnet_ic", "stopwords"])
    plain_files = [path for folder in parts for path in folder.iterdir()]
    (tagger,) = nltk_part("tagger").iterdir()
    folder = lexicon_folder(files_checksum([*plain_files, tagger]))
    if not folder.exists():
        with folder_written_whole(folder) as scratch:
            for path in plain_files:
                shutil.copyfile(path, scratch / path.name)
            (scratch / "tagger.json").write_bytes(_as_json(tagger))
    return open_lexicon(DEFAULT_INVENTORY, folder)


def _as_json(tagger: Path) -> bytes:
    """The one pickle ever opened, and only after its SHA-256 has been checked."""
    weights, known_words, tags = pickle.loads(tagger.read_bytes())
    return json.dumps([weights, known_words, sorted(tags)]).encode()

"""Puts the lexicon together from NLTK's data."""

import json
import pickle
from functools import cache
from pathlib import Path

from wsdbatch.lexicon.lexicon import Lexicon, cached_lexicon
from wsdbatch.local.nltk_data import nltk_part
from wsdbatch.signatures import files_checksum


@cache
def local_lexicon() -> Lexicon:
    parts = map(nltk_part, ["wordnet", "wordnet_ic", "stopwords"])
    plain = [path for folder in parts for path in folder.iterdir()]
    (tagger,) = nltk_part("tagger").iterdir()

    def files() -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in plain} | {"tagger.json": _as_json(tagger)}

    return cached_lexicon(files_checksum([*plain, tagger]), files)


def _as_json(tagger: Path) -> bytes:
    """The one pickle ever opened, and only after its SHA-256 has been checked."""
    weights, known_words, tags = pickle.loads(tagger.read_bytes())
    return json.dumps([weights, known_words, sorted(tags)]).encode()

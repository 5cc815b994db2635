"""The resources that methods ask for, served from the database."""

from functools import cache, lru_cache, partial

from sqlalchemy import Engine

from wsdbatch.datasets.inventory import Inventory
from wsdbatch.errors import WsdError
from wsdbatch.methods.parameters import MODEL, SOURCE
from wsdbatch.similarity.measures import (
    GLOSS_MEASURES,
    Measure,
    WordMeasure,
    between_words,
    load_measure,
)
from wsdbatch.spaces.space import WordSpace
from wsdbatch.store import resources
from wsdbatch.store.datasets import load_inventory
from wsdbatch.store.encodings import StoredEncoder
from wsdbatch.store.lexicon import load_lexicon
from wsdbatch.store.resources import Resource
from wsdbatch.store.similarities import SimilarityCache
from wsdbatch.store.spaces import load_space
from wsdbatch.store.thesauri import StoredThesaurus
from wsdbatch.thesauri.model import Thesaurus


class Toolbox:
    """Lasts for one chunk, during which its job keeps every name from changing its meaning."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.cache = SimilarityCache(engine)
        self.resource = cache(self._find)
        self.inventory = cache(self._read_inventory)
        with engine.connect() as connection:
            if (lexicon := load_lexicon(connection)) is None:
                raise WsdError("the database has no lexicon")
        self.lexicon = lexicon

    def measure(self, name: str) -> Measure:
        measure = load_measure(self.lexicon, name)
        return partial(self.cache.of_senses, name, measure) if name in GLOSS_MEASURES else measure

    def word_measure(self, name: str) -> WordMeasure:
        return partial(self.cache.of_words, name, partial(between_words, self.lexicon, name))

    def source(self, name: str) -> Thesaurus | WordSpace:
        found = self.resource(SOURCE, name)
        return _open_source(self.engine, found.id, found.kind, found.checksum)

    def encoder(self, name: str, dtype: str) -> StoredEncoder:
        found = self.resource(MODEL, name)
        return _open_encoder(self.engine, found.id, found.checksum or "", dtype)

    def _read_inventory(self, dataset_id: int) -> Inventory:
        with self.engine.connect() as connection:
            return load_inventory(connection, dataset_id)

    def _find(self, namespace: str, name: str) -> Resource:
        with self.engine.connect() as connection:
            if (found := resources.find(connection, namespace, name)) is None:
                raise WsdError(f"the {namespace} {name!r} is gone")
        return found


_open_encoder = lru_cache(maxsize=4)(StoredEncoder)


@lru_cache(maxsize=4)
def _open_source(
    engine: Engine, source_id: int, kind: str, _checksum: str | None
) -> Thesaurus | WordSpace:
    """Kept between chunks. The checksum is among the arguments, so that nothing can go stale."""
    if kind == "thesaurus":
        return StoredThesaurus(engine, source_id)
    with engine.connect() as connection:
        return load_space(connection, source_id)

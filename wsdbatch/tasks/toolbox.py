"""The resources that methods ask for, served from the database."""

from functools import cache, cached_property, lru_cache, partial
from typing import Self

from sqlalchemy import Engine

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
from wsdbatch.store.datasets import load_label_map
from wsdbatch.store.encodings import StoredEncoder
from wsdbatch.store.lexicon import load_lexicon
from wsdbatch.store.resources import Resource
from wsdbatch.store.similarities import SimilarityCache
from wsdbatch.store.spaces import load_space
from wsdbatch.store.thesauri import StoredThesaurus
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.thesaurus import Thesaurus


class Toolbox:
    """Lasts for one chunk, during which its job keeps every name from changing its meaning."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        # For reading. Taking one from the pool for each query would cost as much as the query.
        self.connection = engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        self.cache = SimilarityCache(self.connection)
        self.resource = cache(self._find)
        self.label_map = cache(partial(load_label_map, self.connection))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    @cached_property
    def lexicon(self) -> Lexicon:
        if (lexicon := load_lexicon(self.connection)) is None:
            raise WsdError("the database has no lexicon")
        return lexicon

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

    def _find(self, namespace: str, name: str) -> Resource:
        if (found := resources.find(self.connection, namespace, name)) is None:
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

"""The resources that methods ask for, served from the database."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Self

from sqlalchemy import Engine

from wsdbatch.catalogue import local_copies
from wsdbatch.errors import WsdError
from wsdbatch.graphs.edges import Edges
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.methods.parameters import GRAPH, MODEL, SOURCE, TRAINED
from wsdbatch.queue.watchdog import Watchdog
from wsdbatch.similarity.measures import (
    GLOSS_MEASURES,
    Measure,
    WordMeasure,
    between_words,
    load_measure,
)
from wsdbatch.spaces.space import WordSpace
from wsdbatch.store import artifacts, resources
from wsdbatch.store.artifacts import ArtifactName
from wsdbatch.store.datasets import inventory_of, load_label_map
from wsdbatch.store.encoders import StoredEncoder, encoder_folder
from wsdbatch.store.files import fetch_files
from wsdbatch.store.graphs import load_edges
from wsdbatch.store.inventories import INVENTORY, load_lexicon
from wsdbatch.store.resources import Resource
from wsdbatch.store.similarities import SimilarityCache
from wsdbatch.store.spaces import load_space
from wsdbatch.store.thesauri import StoredThesaurus
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.thesaurus import Thesaurus

SOURCES_KEPT = 4  # in a worker's memory, for jobs that take turns


class StoredResources:
    """Lasts for one chunk, during which its job keeps every name from changing its meaning.

    Any vectors that it encodes belong to the data set and the runs that are named here.
    """

    def __init__(
        self,
        engine: Engine,
        inventory: str = DEFAULT_INVENTORY,
        dataset_id: int | None = None,
        run_ids: Sequence[int] = (),
        watchdog: Watchdog | None = None,
    ) -> None:
        self.engine = engine
        self._watchdog = watchdog
        self._inventory, self._dataset_id, self._run_ids = inventory, dataset_id, run_ids
        # For reading. Taking one from the pool for each query would cost as much as the query.
        self.connection = engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        self.similarities = SimilarityCache(self.connection, inventory)
        self.resource = cache(self._find)
        self.label_map = cache(partial(load_label_map, self.connection))
        self.lexicon_of = cache(self._lexicon_of)
        self._encoder = cache(self._open_encoder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def reconnect(self) -> None:
        """After an interruption, which may have come in the middle of a query."""
        self.connection.invalidate()
        self.connection.rollback()
        self.connection.execution_options(isolation_level="AUTOCOMMIT")

    @cached_property
    def lexicon(self) -> Lexicon:
        return load_lexicon(self.connection, self.resource(INVENTORY, self._inventory))

    def _lexicon_of(self, dataset_id: int) -> Lexicon:
        name = inventory_of(self.connection, dataset_id)
        return load_lexicon(self.connection, self.resource(INVENTORY, name))

    def measure(self, name: str) -> Measure:
        measure = load_measure(self.lexicon, name)
        is_cached = name in GLOSS_MEASURES
        return partial(self.similarities.of_senses, name, measure) if is_cached else measure

    def word_measure(self, name: str) -> WordMeasure:
        return partial(self.similarities.of_words, name, partial(between_words, self.lexicon, name))

    def source(self, name: str) -> Thesaurus | WordSpace:
        source = self.resource(SOURCE, name)
        return _open_source(self.engine, source.id, source.kind, source.checksum)

    def edges(self, name: str) -> Edges:
        graph = self.resource(GRAPH, name)
        is_own = graph.details["inventory_checksum"] == self.lexicon.checksum
        return _open_edges(self.engine, graph.id, graph.checksum, None if is_own else self.lexicon)

    def encoder(self, name: str, dtype: str) -> StoredEncoder:
        return self._encoder(name, dtype)

    def model_folder(self, name: str) -> Path:
        model = self.resource(MODEL, name)
        return encoder_folder(self.connection, model.id, model.checksum or "")

    def trained_folder(self, name: str) -> Path:
        model = self.resource(TRAINED, name)
        folder = local_copies.cached_folder(model.checksum or "")
        return fetch_files(self.connection, model.id, folder)

    def progress(self, share_done: float | None = None) -> None:
        if self._watchdog:
            self._watchdog.progress(share_done)

    @property
    def share_done(self) -> float:
        return self._watchdog.share_done if self._watchdog else 0

    def _open_encoder(self, name: str, dtype: str) -> StoredEncoder:
        model = self.resource(MODEL, name)
        made_from = [model]
        if self._dataset_id:
            made_from.append(resources.by_id(self.connection, self._dataset_id))
        ids = [resource.id for resource in made_from]
        title = " ".join([*(resource.name for resource in made_from), dtype])
        artifact = ArtifactName("vectors", f"{dtype} {ids}", title, ids)
        owner = _VectorOwner(self.engine, artifact, self._run_ids)
        checksum = model.checksum or ""
        return StoredEncoder(model.id, checksum, dtype, self.connection, owner, self.progress)

    def _find(self, namespace: str, name: str) -> Resource:
        if (resource := resources.find(self.connection, namespace, name)) is None:
            raise WsdError(f"the {namespace} {name!r} is gone")
        return resource


class _VectorOwner:
    """Links some runs to the artifacts of all the vectors that they make or read."""

    def __init__(self, engine: Engine, name: ArtifactName, run_ids: Sequence[int]) -> None:
        self._engine, self._name, self._run_ids = engine, name, run_ids
        self._linked: set[int] = set()

    def artifact_for_new_vectors(self) -> int:
        with self._engine.begin() as connection:
            return artifacts.find_or_create(connection, self._name, self._run_ids)

    def note_use(self, artifact_ids: Iterable[int]) -> None:
        if unlinked := set(artifact_ids) - self._linked:
            with self._engine.begin() as connection:
                artifacts.link(connection, unlinked, self._run_ids)
            self._linked |= unlinked


@lru_cache(maxsize=SOURCES_KEPT)
def _open_edges(engine: Engine, graph_id: int, checksum: str, linked: Lexicon | None) -> Edges:
    with engine.connect() as connection:
        edges = load_edges(connection, graph_id, checksum)
    return edges.carried_over(linked.inventory) if linked else edges


@lru_cache(maxsize=SOURCES_KEPT)
def _open_source(
    engine: Engine, source_id: int, kind: str, _checksum: str | None
) -> Thesaurus | WordSpace:
    """The checksum is among the arguments, so that nothing that is kept can go stale."""
    if kind == "thesaurus":
        return StoredThesaurus(engine, source_id)
    with engine.connect() as connection:
        return load_space(connection, source_id)

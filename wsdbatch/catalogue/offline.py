"""Resources for calling a method with no service running."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from wsdbatch.catalogue import local_copies
from wsdbatch.catalogue.built_in import GRAPHS, THESAURI
from wsdbatch.catalogue.inventories import INVENTORIES, built_in_lexicon, chosen_inventory
from wsdbatch.common import settings
from wsdbatch.common.checksums import sign
from wsdbatch.downloads.encoders import encoder_files
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.encoders.spans import VERSION, Encoder, Span, Vectors
from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.files.derived import derived
from wsdbatch.files.writing import written_whole
from wsdbatch.graphs.edges import Edges
from wsdbatch.inventories.words import UNKNOWN_POS, Word
from wsdbatch.similarity.measures import Measure, WordMeasure, between_words, load_measure
from wsdbatch.spaces.space import WordSpace
from wsdbatch.text.identification import require_language
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.lin import LinFiles
from wsdbatch.thesauri.thesaurus import Entry, Thesaurus

VECTORS_KEPT = 50_000


def lexicon_for(inventory: str | None, language: str | None, text: str = "") -> Lexicon:
    """The one that a user names, by itself or by its language, if the text may be in it."""
    lexicon = lexicon_named(chosen_inventory(inventory, language))
    require_language(language, lexicon, text)
    return lexicon


def lexicon_named(name: str) -> Lexicon:
    """Services start only for an inventory of the user's own."""
    if name in INVENTORIES:
        return built_in_lexicon(name)
    from wsdbatch.catalogue.loading import ensure_lexicon  # slow to import
    from wsdbatch.services.connection import connect

    return ensure_lexicon(connect().engine, name)


class LoadedThesaurus:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = {entry.word: entry for entry in entries}

    def entry(self, word: Word) -> Entry | None:
        return self._entries.get(word) or self._entries.get(Word(word.lemma, UNKNOWN_POS))


class OfflineResources:
    """The built-in thesauri, read from their files, and any sources or models given by name."""

    def __init__(
        self,
        lexicon: Lexicon,
        *,
        trained: Mapping[str, Path] | None = None,
        **sources: Thesaurus | WordSpace,
    ) -> None:
        self._trained = trained or {}
        self.lexicon = lexicon
        self._sources = sources

    def measure(self, name: str) -> Measure:
        return load_measure(self.lexicon, name)

    def word_measure(self, name: str) -> WordMeasure:
        return partial(between_words, self.lexicon, name)

    def source(self, name: str) -> Thesaurus | WordSpace:
        if name not in (known := [*self._sources, *THESAURI]):
            raise UnknownNameError("source", name, known)
        return self._sources.get(name) or _built_in(name)

    def edges(self, name: str) -> Edges:
        if name not in GRAPHS:
            raise UnknownNameError("graph", name, GRAPHS)
        return _built_in_edges(name, self.lexicon)

    def encoder(self, name: str, dtype: str) -> Encoder:
        return _encoder(name, dtype)

    def trained_folder(self, name: str) -> Path:
        if folder := self._trained.get(name) or local_copies.find(name):
            return folder
        raise UsageError(
            f"{name} has not been trained: `make neural` trains the default tagger, `submit "
            "semeval2015-it tagger` the multilingual one, and `model import` takes one from a file"
        )

    def progress(self, share_done: float | None = None) -> None:
        """Nothing is timed outside a job."""


class MemoryEncoder:
    """The words of a text share its sentences and some glosses, so the latest vectors are kept."""

    def __init__(self, name: str, dtype: str) -> None:
        from wsdbatch.encoders.network import load_network  # takes seconds to import

        files = encoder_files(name)
        self._network = load_network(files[0].parent, dtype)
        stamps = [(str(file), file.stat().st_mtime_ns) for file in files]
        self._folder = settings.cache() / "vectors" / sign([stamps, dtype, VERSION])
        self._vectors: dict[Span, Vectors] = {}

    def __call__(self, spans: Sequence[Span]) -> Vectors:
        self.prepare(spans)
        return np.array([self._vectors[span] for span in spans])

    def prepare(self, spans: Sequence[Span]) -> None:
        if len(self._vectors) > VECTORS_KEPT:
            self._vectors.clear()
        missing = [span for span in spans if span not in self._vectors]
        self._vectors.update(zip(missing, self._network(missing), strict=True))

    def kept(self, names: Sequence[str], compute: Callable[[list[int]], Sequence[Any]]) -> Vectors:
        """In the cache, so that the next command need not make them again."""
        paths = [self._folder / sign(name) for name in names]
        missing = [at for at, path in enumerate(paths) if not path.exists()]
        for at, vector in zip(missing, compute(missing) if missing else (), strict=True):
            with written_whole(paths[at]) as scratch:
                scratch.write_bytes(np.asarray(vector, np.float32).tobytes())
        return np.array([np.fromfile(path, np.float32) for path in paths])


_encoder = cache(MemoryEncoder)


@cache
def _built_in_edges(name: str, lexicon: Lexicon) -> Edges:
    wordnet = lexicon.base
    edges = Edges(*derived(wordnet.folder, name, lambda: GRAPHS[name](wordnet).arrays))
    return edges if lexicon is wordnet else edges.carried_over(lexicon.inventory)


@cache
def _built_in(name: str) -> Thesaurus:
    if name == "lin":
        return LinFiles(nltk_part("lin_thesaurus").iterdir())
    return LoadedThesaurus(THESAURI[name]())

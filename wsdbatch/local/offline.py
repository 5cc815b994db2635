"""Resources for calling a method with no service running."""

from collections.abc import Iterable
from functools import cache

from wsdbatch.errors import UnknownNameError
from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.lexicon.words import UNKNOWN_POS, Word
from wsdbatch.local.builtins import THESAURI
from wsdbatch.similarity.measures import Measure, load_measure
from wsdbatch.spaces.space import WordSpace
from wsdbatch.thesauri.model import Entry, Thesaurus


class LoadedThesaurus:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = {entry.word: entry for entry in entries}

    def entry(self, word: Word) -> Entry | None:
        return self._entries.get(word) or self._entries.get(Word(word.lemma, UNKNOWN_POS))


class OfflineResources:
    """The built-in thesauri, read into memory on first use, and any sources given by name."""

    def __init__(self, lexicon: Lexicon, **sources: Thesaurus | WordSpace) -> None:
        self.lexicon = lexicon
        self._sources = sources

    def measure(self, name: str) -> Measure:
        return load_measure(self.lexicon, name)

    def source(self, name: str) -> Thesaurus | WordSpace:
        if name not in (known := [*self._sources, *THESAURI]):
            raise UnknownNameError("source", name, known)
        return self._sources.get(name) or _built_in(name)


@cache
def _built_in(name: str) -> LoadedThesaurus:
    return LoadedThesaurus(THESAURI[name]())

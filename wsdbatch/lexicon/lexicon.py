"""WordNet with the word lists that go with it, read from one folder."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsdbatch import settings
from wsdbatch.lexicon.morphology import Morphology
from wsdbatch.lexicon.wordnet import WordNet
from wsdbatch.writing import folder_written_whole, written_whole


class Lexicon:
    """The folder is named after the checksum of its files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.checksum = folder.name

    @property
    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.iterdir() if path.is_file())

    def derived(
        self, name: str, compute: Callable[[], Iterable[NDArray[Any]]]
    ) -> list[NDArray[Any]]:
        """Arrays that take seconds to compute from the files, and so are kept on disk."""
        path = self.folder / "derived" / f"{name}.npz"
        if not path.exists():
            with written_whole(path) as scratch:
                np.savez(scratch, *compute())
        with np.load(path) as arrays:
            return list(arrays.values())

    @cached_property
    def wordnet(self) -> WordNet:
        return WordNet(self.folder)

    @cached_property
    def morphology(self) -> Morphology:
        return Morphology(self.folder, self.wordnet)

    @cached_property
    def similarity_stop_words(self) -> frozenset[str]:
        """The stop list of WordNet::Similarity."""
        return self._word_list("stoplist.txt")

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """That list and NLTK's English one together."""
        # NLTK's releases differ in the contractions that they list; the parts are in all of them.
        plain = {word for word in self._word_list("english") if "'" not in word}
        return self.similarity_stop_words | plain

    def content_lemma(self, form: str) -> str | None:
        """The lemma of a word of untagged text, in lower case; None for a stop word."""
        lemma = self.morphology.lemma(form)
        return (
            None if len(form) < 2 or form in self.stop_words or lemma in self.stop_words else lemma
        )

    def tags(self, forms: Sequence[str]) -> Sequence[str]:
        """Penn Treebank tags, by NLTK's averaged perceptron."""
        return self._tag(tuple(form or "-" for form in forms))

    @cached_property
    def _tag(self) -> Callable[[tuple[str, ...]], list[str]]:
        from nltk.tag import PerceptronTagger  # slow to import

        tagger = PerceptronTagger.decode_json_obj(
            json.loads((self.folder / "tagger.json").read_bytes())
        )
        # Cross-validation and sweeps tag the same words again and again.
        return lru_cache(maxsize=2**15)(lambda forms: [tag for _, tag in tagger.tag(list(forms))])

    def _word_list(self, name: str) -> frozenset[str]:
        return frozenset((self.folder / name).read_text("utf-8").split())


def cached_lexicon(checksum: str, files: Callable[[], Mapping[str, bytes]]) -> Lexicon:
    """The lexicon with this checksum. `files` is called only if the cache lacks it."""
    folder = settings.cache() / "lexicon" / checksum
    if not folder.exists():
        with folder_written_whole(folder) as scratch:
            for name, content in files().items():
                (scratch / Path(name).name).write_bytes(content)
    return _opened(folder)


@cache
def _opened(folder: Path) -> Lexicon:
    return Lexicon(folder)

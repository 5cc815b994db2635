"""WordNet with the word lists that go with it, read from one folder."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from pathlib import Path

from wsdbatch import settings
from wsdbatch.files import folder_written_whole
from wsdbatch.lexicon.morphology import Morphology
from wsdbatch.lexicon.wordnet import WordNet


class Lexicon:
    """The folder is named after the checksum of its files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.checksum = folder.name

    @property
    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.iterdir() if path.is_file())

    def derived(self, name: str) -> Path:
        """Where to keep a table that is computed from the files."""
        return self.folder / "derived" / name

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

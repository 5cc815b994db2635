"""The corpora that a user names: files, folders, and NLTK's."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from wsdbatch.common.checksums import file_checksum, sign
from wsdbatch.common.progress import bar
from wsdbatch.downloads import nltk_data
from wsdbatch.errors import UsageError
from wsdbatch.files.reading import files_in
from wsdbatch.text.corpora import check_corpus_sizes, file_lines, nltk_lines

DOWNLOADED = ("brown", "reuters", "cess_esp")


def corpus_lines(names: Sequence[str], encoding: str) -> Iterator[str]:
    """Every name is checked before the first line is read."""
    files, readers = _files_and_readers(names)
    check_corpus_sizes(files)

    def lines() -> Iterator[str]:
        for path in bar("Reading", files, unit=" files"):
            yield from file_lines(path, encoding)

    return chain(lines(), *map(nltk_lines, readers))


def _files_and_readers(names: Sequence[str]) -> tuple[list[Path], list[Any]]:
    files = files_in(Path(name) for name in names if Path(name).exists())
    return files, [_nltk_reader(name) for name in dict.fromkeys(names) if not Path(name).exists()]


def _nltk_reader(given: str) -> Any:
    import nltk.corpus

    name = given.lower().removeprefix("nltk:")
    if name in DOWNLOADED:
        nltk_data.nltk_part(name)
        nltk.data.path.insert(0, str(nltk_data.root()))
    try:
        reader = getattr(nltk.corpus, name)
        reader.words(reader.fileids()[0])
    except (AttributeError, LookupError, TypeError):
        raise UsageError(
            f"{given!r} is no file or folder, and no NLTK corpus: those are "
            f"{', '.join(DOWNLOADED)} and any that you have installed"
        ) from None
    return reader


def corpus_checksum(names: Sequence[str]) -> str:
    files, readers = _files_and_readers(names)
    return sign([list(map(file_checksum, files)), [sign(reader.raw()) for reader in readers]])

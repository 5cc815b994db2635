"""Reading users' text files, and writing files that are never seen half done."""

import gzip
import io
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

from wsdbatch.errors import FileFormatError

UTF8 = "utf-8"
MAX_LINE = 200_000_000  # characters; some corpora, such as text8, are one line


def files_in(paths: Iterable[Path], suffixes: tuple[str, ...] | None = None) -> list[Path]:
    """The files named and, in order of name, the visible ones in the folders named; each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = _files_below(path, suffixes) if path.is_dir() else [path]
        if not files:
            raise FileFormatError(path, None, "the folder holds no files to read")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


def _files_below(folder: Path, suffixes: tuple[str, ...] | None) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.name.lower().removesuffix(".gz").endswith(suffixes or "")
    ]


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, unpacking it if its name ends in `.gz`."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield cast(IO[bytes], stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileFormatError(path, None, f"not a whole gzip file ({error})") from None


def numbered_lines(path: Path, encoding: str = UTF8) -> Iterator[tuple[int, str]]:
    """A text file's lines, counted from 1, without line ends or a byte-order mark."""
    with open_bytes(path) as stream:
        # Undecodable bytes are kept as surrogates, so that the error can name their line.
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        number = 0
        try:
            while line := text.readline(MAX_LINE + 1):
                number += 1
                if len(line) > MAX_LINE:
                    raise FileFormatError(path, number, f"longer than {MAX_LINE:,} characters")
                if "\0" in line or not (line.isascii() or line.encode()):
                    raise UnicodeError
                yield number, line.rstrip("\n").removeprefix("\ufeff")
        except UnicodeError:
            problem = f"not {encoding} text; if it has another encoding, name it with --encoding"
            raise FileFormatError(path, number, problem) from None


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Give a scratch name to write to, which becomes `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def folder_written_whole(path: Path) -> Iterator[Path]:
    """The same for a folder. If another process gets there first, its folder stands."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".") as parent:
        scratch = Path(parent, path.name)
        scratch.mkdir()
        yield scratch
        try:
            scratch.rename(path)
        except OSError:
            if not path.is_dir():
                raise

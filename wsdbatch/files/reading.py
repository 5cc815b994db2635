"""Finding and reading users' files, within the stated limits."""

import gzip
import io
import math
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from wsdbatch.errors import FileFormatError

UTF8 = "utf-8"
MAX_LINE = 200_000_000  # characters; some corpora, such as text8, are one line
MAX_HELD = 2 * 10**9  # bytes of a file whose content is held in memory
STREAMED = math.inf  # the limit for a file that is not
MAX_EXPANSION = 200  # of gzip; text gives about 3, and XML 20
_BLOCK = 2**18
_FREE_EXPANSION = 32 * 10**6  # bytes that any file may unpack to


def files_in(paths: Iterable[Path], *kinds: tuple[str, ...]) -> list[Path]:
    """The files named and, in order of name, the visible ones in the folders named; each once.

    Each of `kinds` is some suffixes. A folder gives the files of the first kind that it has.
    """
    found: dict[Path, Path] = {}
    for path in paths:
        by_kind = (_files_below(path, suffixes) for suffixes in kinds or [("",)])
        if not (files := next(filter(None, by_kind), None) if path.is_dir() else [path]):
            raise FileFormatError(path, None, "the folder holds no files to read")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


def _files_below(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.name.lower().removesuffix(".gz").endswith(suffixes)
    ]


@contextmanager
def open_bytes(path: Path, most: float = STREAMED) -> Iterator[IO[bytes]]:
    """Open a file of at most so many bytes, unpacking it if its name ends in `.gz`."""
    if path.stat().st_size > most:
        raise FileFormatError(path, None, f"it is larger than the limit of {most:,} bytes")
    try:
        with path.open("rb") as stream:
            is_packed = path.suffix.lower() == ".gz"
            yield io.BufferedReader(_Unpacked(stream, path, most), _BLOCK) if is_packed else stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileFormatError(path, None, f"not a whole gzip file ({error})") from None


class _Unpacked(io.RawIOBase):
    def __init__(self, packed: IO[bytes], path: Path, most: float) -> None:
        self._packed, self._unpacked = packed, gzip.GzipFile(fileobj=packed)
        self._path, self._most = path, most

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._unpacked.readinto(buffer)
        if (size := self._unpacked.tell()) > self._most:
            raise FileFormatError(
                self._path, None, f"it unpacks past the limit of {self._most:,} bytes"
            )
        if size > _FREE_EXPANSION + MAX_EXPANSION * self._packed.tell():
            problem = f"it unpacks past the limit of {MAX_EXPANSION} times its size"
            raise FileFormatError(self._path, None, problem)
        return count


def read_bytes(path: Path) -> bytes:
    with open_bytes(path, MAX_HELD) as stream:
        return stream.read()


def numbered_lines(
    path: Path, encoding: str = UTF8, most: float = MAX_HELD
) -> Iterator[tuple[int, str]]:
    """A text file's lines, counted from 1, without line ends or a byte-order mark."""
    with open_bytes(path, most) as stream:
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

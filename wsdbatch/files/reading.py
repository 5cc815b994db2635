"""Finding and reading users' files, within the stated limits."""

import gzip
import io
import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from wsdbatch.common.progress import notice
from wsdbatch.common.wording import counted
from wsdbatch.errors import FileFormatError

UTF8 = "utf-8"
BYTE_ORDER_MARK = "\ufeff"
MAX_LINE = 200_000_000  # characters; some corpora, such as text8, are one line
MAX_HELD = 2 * 10**9  # bytes of a file whose content is held in memory
STREAMED = math.inf  # the limit for a file that is not
MAX_EXPANSION = 200  # of gzip; text gives about 3, and XML 20
_BLOCK = 2**18
_FREE_EXPANSION = 32 * 10**6  # bytes that any file may unpack to


def files_in(paths: Iterable[Path], suffixes: tuple[str, ...] = ("",)) -> list[Path]:
    """The files named, and those with one of `suffixes` in the folders named."""
    chosen, others = choose_files(
        paths, lambda files: [file for file in files if has_suffix(file, suffixes)]
    )
    report_passed_over(others)
    return chosen


def choose_files(
    paths: Iterable[Path], choose: Callable[[list[Path]], list[Path]]
) -> tuple[list[Path], list[Path]]:
    """The files named or chosen from a folder named, each once, and the folders' other files."""
    chosen: dict[Path, Path] = {}
    in_folders: dict[Path, Path] = {}
    for path in paths:
        files = [path]
        if path.is_dir():
            visible = _visible_files(path)
            in_folders |= {file.resolve(): file for file in visible}
            if not (files := choose(visible)):
                others = f" among its {len(visible):,}; name them one by one" if visible else ""
                raise FileFormatError(path, None, f"the folder holds no files to read{others}")
        chosen |= {file.resolve(): file for file in files}
    return list(chosen.values()), [file for real, file in in_folders.items() if real not in chosen]


def report_passed_over(files: Sequence[Path]) -> None:
    if files:
        names = ", ".join(repr(file.name) for file in files[:3]) + (", …" if files[3:] else "")
        notice(f"Passed over {counted(len(files), 'other file')} in the folder: {names}")


def has_suffix(path: Path, suffixes: tuple[str, ...]) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(suffixes)


def _visible_files(folder: Path) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]


def check_sizes(limits: Mapping[Path, float]) -> None:
    """Refuse a file that is past its limit in bytes, before time is spent on the others."""
    for path, limit in limits.items():
        _check_size_on_disk(path, limit)
    # A gzip file does not reliably state its size, and unpacking is far quicker than parsing.
    for path, limit in limits.items():
        if _is_packed(path) and path.is_file():
            with open_bytes(path, limit) as stream:
                while stream.read(_BLOCK):
                    pass


def check_held(paths: Iterable[Path | None]) -> None:
    """The same for files that are held in memory."""
    check_sizes({path: MAX_HELD for path in paths if path})


def _check_size_on_disk(path: Path, limit: float) -> None:
    if path.stat().st_size > limit:
        raise FileFormatError(path, None, f"it is larger than the limit of {limit:,} bytes")


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def open_bytes(path: Path, most: float = STREAMED) -> Iterator[IO[bytes]]:
    """Open a file of at most so many bytes, unpacking it if its name ends in `.gz`."""
    _check_size_on_disk(path, most)
    try:
        with path.open("rb") as stream:
            if _is_packed(path):
                yield io.BufferedReader(_Unpacked(stream, path, most), _BLOCK)
            else:
                yield stream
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


def read_text(path: Path, encoding: str = UTF8) -> str:
    """All of `numbered_lines` at once, which is far quicker where lines are short."""
    with open_bytes(path, MAX_HELD) as stream, suppress(UnicodeError):
        if "\0" not in (text := io.TextIOWrapper(stream, encoding).read()):
            return text.removeprefix(BYTE_ORDER_MARK).replace(f"\n{BYTE_ORDER_MARK}", "\n")
    return "\n".join(line for _, line in numbered_lines(path, encoding))  # which names the line


def first_bytes(path: Path) -> bytes:
    """Enough of a file to tell its format."""
    with open_bytes(path) as stream:
        return stream.read(2000)


def numbered_lines(
    path: Path, encoding: str = UTF8, most: float = MAX_HELD, keep_inner_marks: bool = False
) -> Iterator[tuple[int, str]]:
    """A text file's lines, counted from 1, without line ends or byte-order marks.

    Files that were joined have such marks further in too. Where offsets count, keep those.
    """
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
                if number == 1 or not keep_inner_marks:
                    line = line.removeprefix(BYTE_ORDER_MARK)
                yield number, line.rstrip("\n")
        except UnicodeError:
            problem = f"not {encoding} text; if it has another encoding, name it with --encoding"
            raise FileFormatError(path, number, problem) from None

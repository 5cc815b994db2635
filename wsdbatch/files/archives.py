"""Files that are published packed: in gzip, in xz, or in a tar archive."""

import lzma
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import MAX_HELD, open_bytes

_BLOCK = 2**20


def is_archive(path: Path) -> bool:
    """Gzip alone does not count, since every reader unpacks that."""
    return path.name.lower().endswith((".xz", ".tar", ".tar.gz", ".tgz"))


@contextmanager
def unpacked(path: Path) -> Iterator[list[Path]]:
    """Plain copies of the files in it, under names of no meaning."""
    with TemporaryDirectory() as folder:
        copies: list[Path] = []
        size = 0
        try:
            for stream in _members(path):
                copies.append(Path(folder, str(len(copies))))
                with copies[-1].open("wb") as copy:
                    while block := stream.read(_BLOCK):
                        if (size := size + copy.write(block)) > MAX_HELD:
                            problem = f"it unpacks past the limit of {MAX_HELD:,} bytes"
                            raise FileFormatError(path, None, problem)
        except (tarfile.TarError, lzma.LZMAError, EOFError) as error:
            raise FileFormatError(path, None, f"not a whole archive ({error})") from None
        yield copies


def _members(path: Path) -> Iterator[IO[bytes]]:
    if {".tar", ".tgz"} & {suffix.lower() for suffix in path.suffixes}:
        with tarfile.open(path, "r|*") as archive:
            yield from filter(None, (archive.extractfile(one) for one in archive if one.isfile()))
    else:
        with lzma.open(path) if path.suffix.lower() == ".xz" else open_bytes(path) as stream:
            yield stream

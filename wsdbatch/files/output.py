"""Writing to a path that a user names, which may be a file, a link, a pipe or a device."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from wsdbatch.files.writing import written_whole


@contextmanager
def output_stream(path: Path, mode_if_new: int = 0o666) -> Iterator[IO[bytes]]:
    """As the shell's `>`, except that a file gets its new content only if all goes well."""
    if not path.exists():
        opened = _new_file(path, mode_if_new)
    elif is_stored_file(path):
        opened = _existing_file(path.resolve())
    else:
        opened = _pipe_or_device(path)
    with opened as stream:
        yield stream


def is_stored_file(path: Path) -> bool:
    """Whether writing to the path would replace a file's content."""
    return path.is_file() and _descriptor_named_by(path) is None


def _descriptor_named_by(path: Path) -> int | None:
    """1 for /dev/stdout, 3 for /dev/fd/3, and so on."""
    while path.parent.resolve() != Path("/dev/fd").resolve():
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name)


@contextmanager
def _pipe_or_device(path: Path) -> Iterator[IO[bytes]]:
    descriptor = _descriptor_named_by(path)
    sys.stdout.flush()
    # To open /dev/stdout again would empty a file that the shell has opened with `>>`.
    with path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream:
        yield stream


@contextmanager
def _new_file(path: Path, mode: int) -> Iterator[IO[bytes]]:
    with suppress(FileNotFoundError):
        path.stat()  # raises for a loop of links
    with written_whole(path.resolve()) as scratch:  # a link may point to a file yet to be made
        try:
            descriptor = os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            _flush_to_disk(stream)


@contextmanager
def _existing_file(path: Path) -> Iterator[IO[bytes]]:
    """The new content collects in a scratch file that only its owner can read."""
    folder = path.parent if os.access(path.parent, os.W_OK) else None
    with (
        os.fdopen(os.open(path, os.O_WRONLY), "wb", buffering=0) as target,
        NamedTemporaryFile(dir=folder, prefix=".", delete=False) as stream,
    ):
        scratch = Path(stream.name)
        try:
            yield stream
            _flush_to_disk(stream)
            if not _renamed_over(scratch, path):
                _copy_over(stream, target.fileno())
        finally:
            scratch.unlink(missing_ok=True)


def _renamed_over(scratch: Path, path: Path) -> bool:
    """Replace a file in one step, if the new one can be like it in all but content."""
    old = path.stat()
    if old.st_nlink > 1 or scratch.parent != path.parent:
        return False
    try:
        if _extended_attributes(scratch) != _extended_attributes(path):
            return False
        os.chown(scratch, old.st_uid, old.st_gid)
        scratch.chmod(stat.S_IMODE(old.st_mode))
        scratch.replace(path)
    except OSError:  # the file is another user's, or is mounted into a container
        return False
    return True


def _extended_attributes(path: Path) -> dict[str, bytes]:
    """They hold a file's access control list."""
    if sys.platform != "linux":
        return {}
    return {name: os.getxattr(path, name) for name in os.listxattr(path)}


def _copy_over(content: IO[bytes], target: int) -> None:
    """The file grows first, so that a full disk is met while the old content is still whole."""
    old_size, new_size = os.fstat(target).st_size, content.seek(0, os.SEEK_END)
    try:
        _copy_from(old_size, content, target)
    except BaseException:
        os.ftruncate(target, old_size)
        raise
    _copy_from(0, content, target)
    os.ftruncate(target, new_size)


def _copy_from(offset: int, content: IO[bytes], target: int) -> None:
    with os.fdopen(target, "wb", closefd=False) as stream:
        content.seek(offset)
        stream.seek(offset)
        shutil.copyfileobj(content, stream)
        _flush_to_disk(stream)


def _flush_to_disk(stream: IO[bytes]) -> None:
    stream.flush()
    os.fsync(stream)

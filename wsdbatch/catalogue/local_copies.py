"""This machine's copies of trained models, by name, for use with no service."""

from pathlib import Path

from wsdbatch.common import settings
from wsdbatch.files.writing import written_whole


def cached_folder(checksum: str) -> Path:
    return settings.cache() / "trained" / checksum


def find(name: str) -> Path | None:
    checksum = _checksums().get(name)
    return cached_folder(checksum) if checksum and cached_folder(checksum).is_dir() else None


def note(name: str, checksum: str) -> None:
    if _checksums().get(name) != checksum:
        with written_whole(_index() / name) as scratch:
            scratch.write_text(checksum)


def forget(checksum: str) -> None:
    for name, noted in _checksums().items():
        if noted == checksum:
            (_index() / name).unlink(missing_ok=True)


def _index() -> Path:
    return settings.home() / "trained"


def _checksums() -> dict[str, str]:
    return {path.name: path.read_text() for path in _index().glob("[!.]*")}

"""Checksums that name content, whatever its order of keys or place on disk."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path


def sign(value: object) -> str:
    """The SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def files_checksum(paths: Iterable[Path]) -> str:
    return sign({path.name: file_checksum(path) for path in paths})

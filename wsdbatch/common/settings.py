"""The `WSDBATCH_*` environment variables and their defaults."""

import os
from pathlib import Path

import platformdirs

from wsdbatch.errors import UsageError


def is_root() -> bool:
    return os.geteuid() == 0


def home() -> Path:
    """Where the private services keep their data."""
    # Root's own folders are closed to `nobody`, the account that runs PostgreSQL for it.
    default = Path("/var/lib/wsdbatch") if is_root() else platformdirs.user_data_path("wsdbatch")
    return _folder("WSDBATCH_HOME") or default


def cache() -> Path:
    """Where downloads and programs are kept."""
    default = platformdirs.site_cache_path if is_root() else platformdirs.user_cache_path
    return _folder("WSDBATCH_CACHE") or default("wsdbatch")


def mirror() -> Path | None:
    """A folder that is read before any download."""
    return _folder("WSDBATCH_MIRROR")


def shared_servers() -> tuple[str, str] | None:
    """The URLs of a shared database and broker, or None where private ones are wanted."""
    database, broker = os.getenv("WSDBATCH_DATABASE_URL"), os.getenv("WSDBATCH_BROKER_URL")
    if database and broker:
        return database, broker
    if database or broker:
        raise UsageError("set both WSDBATCH_DATABASE_URL and WSDBATCH_BROKER_URL, or neither")
    return None


def lease_seconds() -> int:
    """How long a silent worker keeps its chunk."""
    return _whole_number("WSDBATCH_LEASE_SECONDS", 30)


def chunk_seconds() -> int:
    """How long a worker may make no progress before it is thought to hang."""
    return _whole_number("WSDBATCH_CHUNK_SECONDS", 900)


def training_threads() -> int:
    """The most cores that one training takes."""
    return _whole_number("WSDBATCH_TRAINING_THREADS", 16)


def llm_rate() -> int:
    """The most calls a minute to a chat model's endpoint, over all workers."""
    return _whole_number("WSDBATCH_LLM_RATE", 600)


def llm_concurrency() -> int:
    """The most such calls that one worker has under way."""
    return _whole_number("WSDBATCH_LLM_CONCURRENCY", 8)


def llm_patience() -> int:
    """For how many seconds a call that keeps failing is tried again."""
    return _whole_number("WSDBATCH_LLM_PATIENCE", 60)


def _whole_number(variable: str, default: int) -> int:
    value = os.getenv(variable) or str(default)
    if not value.isdecimal() or not 1 <= int(value) <= 10**6:
        raise UsageError(f"{variable} must be a whole number from 1 to a million, not {value!r}")
    return int(value)


def _folder(variable: str) -> Path | None:
    value = os.getenv(variable)
    return Path(value).expanduser().resolve() if value else None

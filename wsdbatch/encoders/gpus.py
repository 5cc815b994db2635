"""Shares a machine's GPUs among the processes that use them."""

from contextlib import suppress
from functools import cache
from itertools import count

from filelock import FileLock, Timeout

from wsdbatch.common import settings


@cache
def _place() -> tuple[int, FileLock]:
    """The lowest number that no living process has. Its lock is held until this one ends."""
    (folder := settings.cache() / "gpus").mkdir(parents=True, exist_ok=True)
    for number in count():
        with suppress(Timeout):
            (lock := FileLock(folder / f"{number}.lock", thread_local=False)).acquire(timeout=0)
            break
    return number, lock


def own_gpu(gpus: int) -> int:
    return _place()[0] % gpus

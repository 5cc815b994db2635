"""Keeps a home to one host at a time, since hosts that share a folder cannot see each other."""

import fcntl
import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TextIO

from wsdbatch.errors import WsdError
from wsdbatch.services.waiting import wait_for

DATA_LOCK = "postgres.lock"  # it says which host took it last


@cache
def host_id() -> str:
    """The same for all processes that agree on process ids: one boot of one machine or container.

    The host's name is left out, because a laptop changes it with the network.
    """
    if sys.platform == "linux":
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').readlink()}"
    command = ["/usr/sbin/sysctl", "-n", "kern.bootsessionuuid"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def refuse_home_of_other_host(home: Path) -> None:
    with (home / DATA_LOCK).open("a+") as lock:
        _try_to_lock(lock, home)


@contextmanager
def data_locked(home: Path) -> Iterator[int]:
    """Lock a home's database files for this host, and give the descriptor that holds the lock.

    PostgreSQL inherits it, so the lock is held exactly while any of its processes lives. That is
    why leaving only closes the file: to unlock it would take the lock from PostgreSQL too.
    """
    with (home / DATA_LOCK).open("a+") as lock:
        # The processes of a killed server take a moment to notice and go.
        if not wait_for(lambda: _try_to_lock(lock, home)):
            raise WsdError(f"processes of an earlier PostgreSQL still use {home}; end them first")
        lock.truncate(0)
        json.dump({"id": host_id(), "name": socket.gethostname()}, lock)
        lock.flush()
        os.fsync(lock)  # over NFS, other hosts see it only now
        yield lock.fileno()


def _try_to_lock(lock: TextIO, home: Path) -> bool:
    """False if processes of this host hold the lock. If another host's do, that is an error."""
    with suppress(BlockingIOError):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    lock.seek(0)
    holder = json.load(lock)
    if holder["id"] == host_id():
        return False
    raise WsdError(
        f"the private services in {home} are running on another host or container, "
        f"{holder['name']}. Run `wsdbatch down` there, or give this host its own WSDBATCH_HOME. "
        "To work from several hosts, use shared servers: set WSDBATCH_DATABASE_URL and "
        'WSDBATCH_BROKER_URL, as "Many hosts" in docs/services.md describes'
    )

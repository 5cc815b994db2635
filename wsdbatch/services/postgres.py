"""A private PostgreSQL, which listens on a Unix socket and admits only its owner."""

import os
import pwd
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil
import psycopg

from wsdbatch.common import settings
from wsdbatch.errors import WsdError
from wsdbatch.services.daemons import Daemon, wait_for
from wsdbatch.services.programs import program

NAME = "wsdbatch"  # of the database and of its owner, a role with no special rights
SETTINGS = {
    "listen_addresses": "",
    "port": 5432,
    "max_connections": 300,
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "max_wal_size": "2GB",
    "default_toast_compression": "lz4",
    "jit": "off",  # compiling takes longer than any of the views' queries
}


def url(sockets: Path, name: str = NAME) -> str:
    return f"postgresql://{name}@/{name}?host={quote(str(sockets))}&port={SETTINGS['port']}"


def account() -> pwd.struct_passwd:
    """Whom the server runs as. PostgreSQL refuses root."""
    return pwd.getpwnam("nobody") if settings.is_root() else pwd.getpwuid(os.geteuid())


def start(daemon: Daemon, sockets: Path) -> None:
    data = daemon.folder / "postgres"
    if not data.exists():
        _initialise(data)
    _clear_up_after_crash(data, sockets)
    options = SETTINGS | {"unix_socket_directories": sockets}
    with _handed_over(data) as (path, process_options):
        command = [program("postgres"), "-D", path, *(f"--{k}={v}" for k, v in options.items())]
        daemon.start(command, lambda: is_ready(sockets), **process_options)


def _clear_up_after_crash(data: Path, sockets: Path) -> None:
    """Wait for a killed server's processes to go, and then remove its locks.

    PostgreSQL would do the latter itself, but not while nobody has collected the dead process.
    """

    def all_gone() -> bool:
        found = (process.info for process in psutil.process_iter(["name", "cwd"]))
        return {"name": "postgres", "cwd": str(data)} not in found

    if (lock := data / "postmaster.pid").exists() and wait_for(all_gone):
        with suppress(ValueError, psutil.NoSuchProcess):
            server = psutil.Process(int(lock.read_text().partition("\n")[0]))
            if server.status() == psutil.STATUS_ZOMBIE:
                for stale in lock, *sockets.glob("*.lock"):
                    stale.unlink()


def _initialise(data: Path) -> None:
    scratch = data.with_suffix(".new")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(0o700)
    os.chown(scratch, account().pw_uid, -1)
    setup = f"create role {NAME} login\ncreate database {NAME} owner {NAME}\n"
    with _handed_over(scratch) as (path, options):
        initdb = [program("initdb"), "-U", "postgres", "-E", "UTF8", "--locale=C", "-D", path]
        _run(initdb, "", options)
        _run([program("postgres"), "--single", "-D", path, "postgres"], setup, options)
    owner = pwd.getpwuid(os.geteuid()).pw_name
    (scratch / "pg_hba.conf").write_text("local all all peer map=owner\n")
    (scratch / "pg_ident.conf").write_text(f'owner "{owner}" all\n')
    scratch.rename(data)


@contextmanager
def _handed_over(data: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The path by which the server reaches its data, and the options to start it with."""
    environment = {"PATH": os.defpath, "LC_ALL": "C"}
    if not settings.is_root():
        yield str(data), {"env": environment}
        return
    # An open folder can be used without entering its parents, which therefore stay closed.
    handle = os.open(data, os.O_RDONLY)
    try:
        user = {"user": account().pw_uid, "group": account().pw_gid, "extra_groups": []}
        yield f"/proc/self/fd/{handle}", {"env": environment, "pass_fds": [handle], **user}
    except PermissionError:
        raise WsdError(
            f"for root, PostgreSQL runs as `nobody`, who cannot enter {settings.cache()}; "
            "set WSDBATCH_CACHE to a folder that all may read, or unset it"
        ) from None
    finally:
        os.close(handle)


def _run(command: list[Any], given: str, options: dict[str, Any]) -> None:
    result = subprocess.run(
        command, input=given, capture_output=True, text=True, cwd="/", **options
    )
    if result.returncode:
        raise WsdError(f"could not create the database: {result.stderr.strip()}")


def is_ready(sockets: Path) -> bool:
    return psycopg.pq.PGconn.ping(url(sockets).encode()) == psycopg.pq.Ping.OK

"""A private PostgreSQL, which listens on a Unix socket and admits only its owner."""

import os
import pwd
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg

from wsdbatch.common import settings
from wsdbatch.errors import WsdError
from wsdbatch.services.daemons import Daemon
from wsdbatch.services.hosts import data_locked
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
    data = daemon.home / "postgres"
    with data_locked(daemon.home) as lock_descriptor:
        if is_listening(sockets):
            raise WsdError(
                f"the server of another home listens in {sockets}; if that home was moved from "
                f"{daemon.home}, run `wsdbatch down` with WSDBATCH_HOME set to its new place"
            )
        if not data.exists():
            _initialise(data)
        # With our lock taken, PostgreSQL's own are stale. It would judge them by a process id,
        # which after a crash or in a copied home may be that of a live process.
        for stale_lock in data / "postmaster.pid", *sockets.glob("*.lock"):
            stale_lock.unlink(missing_ok=True)

        server_settings = SETTINGS | {"unix_socket_directories": sockets}
        arguments = [f"--{name}={value}" for name, value in server_settings.items()]
        with _handed_over(data) as (path, options):
            options["pass_fds"] = [*options.get("pass_fds", []), lock_descriptor]
            command = [program("postgres"), "-D", path, *arguments]
            daemon.start(command, lambda: is_ready(sockets), **options)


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
    return _ping(sockets) == psycopg.pq.Ping.OK


def is_listening(sockets: Path) -> bool:
    """Also while it starts or stops."""
    return _ping(sockets) in (psycopg.pq.Ping.OK, psycopg.pq.Ping.REJECT)


def _ping(sockets: Path) -> int:
    return psycopg.pq.PGconn.ping(url(sockets).encode())

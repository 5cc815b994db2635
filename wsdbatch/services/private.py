"""The private services: PostgreSQL, Valkey and workers, kept under `WSDBATCH_HOME`."""

import os
import shutil
import signal
import socket
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from wsdbatch.common import settings
from wsdbatch.common.checksums import sign
from wsdbatch.common.progress import notice
from wsdbatch.errors import WsdError
from wsdbatch.services import postgres
from wsdbatch.services.daemons import Daemon
from wsdbatch.services.hosts import refuse_home_of_other_host
from wsdbatch.services.programs import program
from wsdbatch.services.waiting import wait_for
from wsdbatch.store.database import open_engine, upgrade

MAX_DEFAULT_WORKERS = 8  # each may hold a word space in memory


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MAX_DEFAULT_WORKERS)


class PrivateServices:
    def __init__(self, home: Path) -> None:
        self.home = home
        # A socket's path has 107 bytes at most, so it cannot be under the home.
        stem = f"/tmp/wsdbatch-{os.geteuid()}-{sign(str(home))[:12]}"
        self._database_sockets = Path(f"{stem}-postgres")
        self._address_folder = Path(f"{stem}-valkey")
        self._broker_socket = self._address_folder / "socket"
        self.database_url = postgres.url(self._database_sockets)
        self.broker_url = f"redis+socket://{self._broker_socket}"

        self.postgres = Daemon("postgres", home, self._address_folder, signal.SIGINT)
        self.valkey = Daemon("valkey", home, self._address_folder, signal.SIGKILL)
        self.workers = Daemon("workers", home, self._address_folder, signal.SIGKILL)
        self._in_stopping_order = self.workers, self.valkey, self.postgres
        self._worker_count = home / "workers.count"
        self._stopped_mark = home / "stopped"

    def start(self, workers: int | None = None) -> None:
        """Start whatever is not running. A number of workers, if given, holds until `stop`."""
        self.home.mkdir(0o700, parents=True, exist_ok=True)
        with self._in_charge():
            self._stopped_mark.unlink(missing_ok=True)
            self._start_missing(workers)

    def restart_workers(self) -> None:
        """Let them finish their chunks if they can do so soon."""
        with self._in_charge():
            if process := self.workers.process():
                process.terminate()
                wait_for(lambda: self.workers.process() is None, seconds=10)
            self.workers.stop()
            self._start_workers()

    def stop(self) -> bool:
        """Stop at once, and say whether anything ran. Queued work stays in the database."""
        if not self.home.exists():
            return False
        with self._in_charge():
            # First, so that whoever sees the database go also sees why. A full disk may refuse it.
            with suppress(OSError):
                self._stopped_mark.touch()
            ran = [daemon.stop_misplaced() or daemon.stop() for daemon in self._in_stopping_order]
            self._worker_count.unlink(missing_ok=True)
            if not postgres.is_listening(self._database_sockets):
                for folder in self._database_sockets, self._address_folder:
                    shutil.rmtree(folder, ignore_errors=True)
        return any(ran)

    def revive(self) -> None:
        """Start whatever has died, but nothing that was stopped on purpose."""
        with self._in_charge():
            if self._stopped_mark.exists():
                raise WsdError("the services were stopped; `wsdbatch resume` goes on with the work")
            self._start_missing()

    @contextmanager
    def _in_charge(self) -> Iterator[None]:
        """One command at a time starts or stops services, and only on the host that runs them."""
        with FileLock(self.home / "lock"):
            refuse_home_of_other_host(self.home)
            _private_folder(self._address_folder, os.geteuid())
            yield

    def _start_missing(self, workers: int | None = None) -> None:
        for daemon in self._in_stopping_order:
            daemon.stop_misplaced()
        if not self.postgres.process():
            notice(f"Starting private services in {self.home}; `wsdbatch down` stops them")
            _private_folder(self._database_sockets, postgres.account().pw_uid)
            postgres.start(self.postgres, self._database_sockets)
        else:
            self.postgres.wait_until(lambda: postgres.is_ready(self._database_sockets))
        if not (self.valkey.process() and self._broker_answers()):
            self._start_broker()
        if workers is not None and workers != self._wanted_workers():
            self.workers.stop()
            self._worker_count.write_text(str(workers))
        if not self.workers.process():
            self._start_workers()

    def _start_broker(self) -> None:
        self.valkey.stop()
        options = ["--port", 0, "--unixsocket", self._broker_socket, "--save", ""]
        self.valkey.start([program("valkey-server"), *options], self._broker_answers)

    def _broker_answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self._broker_socket)) == 0

    def _wanted_workers(self) -> int:
        count = self._worker_count
        return int(count.read_text()) if count.exists() else default_workers()

    def _start_workers(self) -> None:
        engine = open_engine(self.database_url)
        upgrade(engine)
        engine.dispose()
        if count := self._wanted_workers():
            environment = os.environ | {
                "WSDBATCH_LEASE_SECONDS": str(settings.lease_seconds()),
                "WSDBATCH_CHUNK_SECONDS": str(settings.chunk_seconds()),
                "WSDBATCH_DATABASE_URL": self.database_url,
                "WSDBATCH_BROKER_URL": self.broker_url,
                "WSDBATCH_CACHE": str(settings.cache()),
            }
            command = [sys.executable, "-m", "wsdbatch", "worker", "--concurrency", count]
            self.workers.start(command, lambda: True, env=environment)


def _private_folder(path: Path, owner: int) -> None:
    if not os.path.lexists(path):
        path.mkdir(0o700)
        os.chown(path, owner, -1)
    status = path.lstat()
    if status.st_uid != owner or status.st_mode & 0o077 or not stat.S_ISDIR(status.st_mode):
        raise WsdError(f"{path} is not a private folder of yours; remove it and try again")

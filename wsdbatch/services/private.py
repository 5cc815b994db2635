"""The private services: PostgreSQL, Valkey and workers, kept under `WSDBATCH_HOME`."""

import os
import shutil
import signal
import socket
import stat
import sys
from pathlib import Path

from filelock import FileLock

from wsdbatch.common import settings
from wsdbatch.common.checksums import sign
from wsdbatch.common.progress import notice
from wsdbatch.errors import WsdError
from wsdbatch.services import postgres
from wsdbatch.services.daemons import Daemon, wait_for
from wsdbatch.services.programs import program
from wsdbatch.store.database import open_engine, upgrade

MAX_DEFAULT_WORKERS = 8  # each may hold a word space in memory


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MAX_DEFAULT_WORKERS)


class PrivateServices:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.postgres = Daemon("postgres", home, signal.SIGINT)
        self.valkey = Daemon("valkey", home, signal.SIGKILL)
        self.workers = Daemon("workers", home, signal.SIGKILL)
        self._worker_count = home / "workers.count"
        # A socket's path has 107 bytes at most, so it cannot be under the home.
        stem = f"/tmp/wsdbatch-{os.geteuid()}-{sign(str(home))[:12]}"
        self._database_sockets = Path(f"{stem}-postgres")
        self._broker_socket = Path(f"{stem}-valkey", "socket")
        self.database_url = postgres.url(self._database_sockets)
        self.broker_url = f"redis+socket://{self._broker_socket}"

    def start(self, workers: int | None = None) -> None:
        """Start whatever is not running. A number of workers, if given, holds until `stop`."""
        self.home.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(self.home / "lock"):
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

    def restart_workers(self) -> None:
        """Let them finish their chunks if they can do so soon."""
        with FileLock(self.home / "lock"):
            if process := self.workers.process():
                process.terminate()
                wait_for(lambda: self.workers.process() is None, seconds=10)
            self.workers.stop()
            self._start_workers()

    def stop(self) -> bool:
        """Stop at once, and say whether anything ran. Queued work stays in the database."""
        if not self.home.exists():
            return False
        with FileLock(self.home / "lock"):
            daemons = self.workers, self.valkey, self.postgres
            ran = any(daemon.process() for daemon in daemons)
            for daemon in daemons:
                daemon.stop()
            self._worker_count.unlink(missing_ok=True)
            for folder in self._database_sockets, self._broker_socket.parent:
                shutil.rmtree(folder, ignore_errors=True)
        return ran

    def was_stopped(self) -> bool:
        return not (self.home / "postgres.process").exists()

    def _start_broker(self) -> None:
        self.valkey.stop()
        _private_folder(self._broker_socket.parent, os.geteuid())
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
    found = path.lstat()
    if found.st_uid != owner or found.st_mode & 0o077 or not stat.S_ISDIR(found.st_mode):
        raise WsdError(f"{path} is not a private folder of yours; remove it and try again")

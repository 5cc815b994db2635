"""Background processes that outlive the command that starts them."""

import json
import os
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from wsdbatch.errors import WsdError
from wsdbatch.files.writing import written_whole
from wsdbatch.services.hosts import host_id
from wsdbatch.services.waiting import wait_for


class _Record(NamedTuple):
    """What tells a process from any other. Older versions wrote only the first two."""

    pid: int
    start_time: float  # a later process may get the same id
    host: str | None = None
    home: str | None = None  # see `_folder_id`


@dataclass(frozen=True)
class Daemon:
    """A process that works on a home's files, at an address that comes from the home's path.

    It is recorded in both places. The records disagree once a running home is moved or deleted.
    """

    name: str
    home: Path
    address_folder: Path
    stop_signal: signal.Signals

    @property
    def log(self) -> Path:
        return self.home / f"{self.name}.log"

    @property
    def _home_record(self) -> Path:
        return self.home / f"{self.name}.process"

    @property
    def _address_record(self) -> Path:
        return self.address_folder / f"{self.name}.process"

    def process(self) -> psutil.Process | None:
        """The process that runs on this host for this home, not for one that it is a copy of."""
        record = _read_record(self._home_record)
        process = _live_process(record)
        if record is None or process is None:
            return None
        if record.home is None:
            return process if _may_have_open(process, self.log) else None
        return process if record.home == _folder_id(self.home) else None

    def start(self, command: Sequence[object], ready: Callable[[], bool], **options: Any) -> None:
        with open(self.log, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            child = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                start_new_session=True,
                **options,
            )
        start_time = _start_time(psutil.Process(child.pid))
        record = _Record(child.pid, start_time, host_id(), _folder_id(self.home))
        for path in self._address_record, self._home_record:
            with written_whole(path) as scratch:
                scratch.write_text(json.dumps(record))
        self.wait_until(ready)

    def wait_until(self, ready: Callable[[], bool]) -> None:
        is_ready_or_dead = wait_for(lambda: not self.process() or ready())
        if not (is_ready_or_dead and self.process()):
            last_lines = self.log.read_text(errors="replace").splitlines()[-3:]
            raise WsdError("\n".join([f"{self.name} did not start; {self.log} ends:", *last_lines]))

    def stop(self) -> bool:
        """Say whether it ran."""
        if not self.process():
            return False
        self._stop_recorded(self._home_record)
        return True

    def stop_misplaced(self) -> bool:
        """Stop this home's process at another address, and another home's at this address.

        Say whether there was either.
        """
        process_at_address = _live_process(_read_record(self._address_record))
        if process_at_address == self.process():
            return False
        self.stop()
        self._stop_recorded(self._address_record)
        return True

    def _stop_recorded(self, path: Path) -> None:
        record = _read_record(path)
        if process := _live_process(record):
            with suppress(ProcessLookupError):
                os.killpg(process.pid, self.stop_signal)
            if not wait_for(lambda: _live_process(record) is None):
                raise WsdError(f"{self.name} (process {process.pid}) did not stop")
        path.unlink(missing_ok=True)


def _read_record(path: Path) -> _Record | None:
    try:
        return _Record(*json.loads(path.read_text()))
    except (FileNotFoundError, json.JSONDecodeError):  # a power cut can leave it empty
        return None


def _live_process(record: _Record | None) -> psutil.Process | None:
    if record is None or record.host not in (None, host_id()):
        return None
    with suppress(psutil.Error):
        process = psutil.Process(record.pid)
        if _start_time(process) == record.start_time and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None


def _folder_id(folder: Path) -> str:
    """A folder keeps this when it is renamed, and a copy has another."""
    status = folder.stat()
    return f"{status.st_dev}:{status.st_ino}"


def _may_have_open(process: psutil.Process, path: Path) -> bool:
    try:
        return any(Path(file.path) == path.resolve() for file in process.open_files())
    except psutil.Error:  # in a container, even root may not look into another account's process
        return True


def _start_time(process: psutil.Process) -> float:
    """Counted from boot on Linux, where the absolute time moves whenever the clock is set."""
    return round(float(process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)), 2)

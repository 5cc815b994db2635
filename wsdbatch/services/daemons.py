"""Background processes that outlive the command that starts them."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from wsdbatch.errors import WsdError
from wsdbatch.files.writing import written_whole

PATIENCE = 120  # seconds to start or stop; recovery after a crash can be slow


@dataclass(frozen=True)
class Daemon:
    name: str
    folder: Path
    stop_signal: signal.Signals

    @property
    def log(self) -> Path:
        return self.folder / f"{self.name}.log"

    @property
    def _record(self) -> Path:
        return self.folder / f"{self.name}.process"

    def process(self) -> psutil.Process | None:
        """The running process. Its start time tells it from a later one with the same id."""
        with suppress(FileNotFoundError, psutil.Error):
            pid, started = json.loads(self._record.read_text())
            process = psutil.Process(pid)
            if _start_time(process) == started and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None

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
        with written_whole(self._record) as scratch:
            scratch.write_text(json.dumps([child.pid, _start_time(psutil.Process(child.pid))]))
        self.wait_until(ready)

    def wait_until(self, ready: Callable[[], bool]) -> None:
        if not (wait_for(lambda: not self.process() or ready()) and self.process()):
            last = self.log.read_text(errors="replace").splitlines()[-3:]
            raise WsdError("\n".join([f"{self.name} did not start; {self.log} ends:", *last]))

    def stop(self) -> None:
        if process := self.process():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, self.stop_signal)
            if not wait_for(lambda: self.process() is None):
                raise WsdError(f"{self.name} (process {process.pid}) did not stop")
        self._record.unlink(missing_ok=True)


def _start_time(process: psutil.Process) -> float:
    """Counted from boot on Linux, where the absolute time moves whenever the clock is set."""
    return round(float(process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)), 2)


def wait_for(condition: Callable[[], bool], seconds: float = PATIENCE) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return met

"""Keeps a lease alive while its chunk is worked on, and interrupts work that hangs."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from traceback import walk_stack
from types import FrameType

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from wsdbatch.common import settings
from wsdbatch.queue import leases
from wsdbatch.queue.chunks import Lease, LeaseLost, TimeLimit

LONGEST_RENEWAL_GAP = 2  # seconds; so that a cancelled chunk stops soon


def time_limit_message() -> str:
    return (
        f"it made no progress for over {settings.chunk_seconds()} seconds (WSDBATCH_CHUNK_SECONDS)"
    )


class Watchdog:
    """The time limit is on the gap between reports of progress, so a task may take hours.

    Past the limit, `TimeLimit` is raised in the work. Code that is stuck outside Python never sees
    that, so a little later the kernel's alarm ends the process.
    """

    def __init__(self, engine: Engine, lease: Lease) -> None:
        self._engine, self._lease = engine, lease
        self._grace = settings.lease_seconds()
        self._allowed = self._deadline = math.inf
        self.share_done = 0.0
        self._is_watching = False
        self._finished, self._lost = threading.Event(), threading.Event()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Only in the main thread, which is the one that gets signals."""
        signal.signal(signal.SIGUSR2, self._interrupt)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        threading.Thread(target=self._watch, args=[threading.get_ident()], daemon=True).start()
        try:
            self._is_watching = True
            with self.limit(settings.chunk_seconds()):
                yield
        finally:
            self._is_watching = False  # first, since a signal may arrive during any call
            self._finished.set()
            signal.setitimer(signal.ITIMER_REAL, 0)

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        outer, self._allowed = self._allowed, seconds
        self.progress()
        try:
            yield
        finally:
            self._allowed = outer
            self.progress()

    def progress(self, share_done: float | None = None) -> None:
        """Start the clock again. A share from 0 to 1 is shown to those who follow the job."""
        self._deadline = time.monotonic() + self._allowed
        if share_done is not None:
            self.share_done = min(max(float(share_done), 0), 1)
        if self._allowed < math.inf:
            signal.setitimer(signal.ITIMER_REAL, self._allowed + self._grace)

    def _watch(self, worker_thread: int) -> None:
        gap = min(settings.lease_seconds() / 4, settings.chunk_seconds() / 20, LONGEST_RENEWAL_GAP)
        while not self._finished.wait(gap):
            try:
                with suppress(DBAPIError):  # the next try may be in time
                    leases.renew(self._engine, self._lease, self.share_done)
            except LeaseLost:
                self._lost.set()
            if self._lost.is_set() or time.monotonic() > self._deadline:
                signal.pthread_kill(worker_thread, signal.SIGUSR2)

    def _interrupt(self, _signal: int, frame: FrameType | None) -> None:
        # A library that is interrupted while it is imported may stay broken, so that can finish.
        files = (caller.f_code.co_filename for caller, _ in walk_stack(frame))
        if not self._is_watching or "<frozen importlib._bootstrap>" in files:
            return
        if self._lost.is_set():
            raise LeaseLost
        if time.monotonic() > self._deadline:
            # The alarm is not put off, or code that swallows this would never be stopped.
            self._deadline = time.monotonic() + LONGEST_RENEWAL_GAP
            raise TimeLimit(time_limit_message())

"""Waiting for a process to start or stop."""

import time
from collections.abc import Callable

PATIENCE = 120  # seconds; recovery after a crash can be slow


def wait_for(condition: Callable[[], bool], seconds: float = PATIENCE) -> bool:
    """Whether the condition came true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True

"""Timing, and a ratio with its target."""

import math
import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")


class Ratio(NamedTuple):
    work: str
    against: str
    seconds: float
    their_seconds: float
    check: str  # what shows that both did the same work, and how well
    faster: float | None = None  # the target: at least this many times faster,
    at_most: float | None = None  # or at most this many times as long

    def row(self) -> list[str]:
        times = self.seconds / self.their_seconds
        ratio = f"{times:.2f}× the time" if self.at_most else f"{1 / times:.1f}× faster"
        target = f"{self.faster or self.at_most:g}×" if self.faster or self.at_most else ""
        if times > (self.at_most or math.inf) or 1 / times < (self.faster or 0):
            target += ", missed"
        seconds = f"{self.seconds:.3g} / {self.their_seconds:.3g}"
        return [self.work, self.against, seconds, ratio, target, self.check]


def timed(work: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The median of the seconds that it takes, and what it gives."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return median(seconds), result


def require(condition: object, problem: str) -> None:
    if not condition:
        raise SystemExit(f"The two sides did not do the same work: {problem}")

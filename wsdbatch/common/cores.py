"""How many cores other programs leave free."""

import time

import psutil

from wsdbatch.common import settings

SECONDS_WATCHED = 3.0


class FreeCores:
    """Threads that wait for one another lose more than they gain on a core that is shared."""

    def __init__(self) -> None:
        process = psutil.Process()
        can_be_pinned = hasattr(process, "cpu_affinity")
        self._cores = process.cpu_affinity() if can_be_pinned else range(psutil.cpu_count())
        physical = psutil.cpu_count(logical=False) or len(self._cores)
        self._most = min(len(self._cores), physical, settings.training_threads())
        self._since = self._clocks()
        self._free = 1

    def count(self) -> int:
        """Those that were idle or this process's own of late; at least one."""
        if time.monotonic() - self._since[0] >= SECONDS_WATCHED:
            now = self._clocks()
            seconds, ours_or_idle = (new - old for new, old in zip(now, self._since, strict=True))
            self._free = max(min(int(ours_or_idle / seconds + 0.3), self._most), 1)
            self._since = now
        return self._free

    def _clocks(self) -> tuple[float, float]:
        by_core = psutil.cpu_times(percpu=True)
        idle = sum(times.idle for core, times in enumerate(by_core) if core in self._cores)
        return time.monotonic(), idle + time.process_time()

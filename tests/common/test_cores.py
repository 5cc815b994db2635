"""Training takes the cores that are free, and no more."""

import subprocess
import sys
import time

import psutil

from wsdbatch.common import cores


def test_no_core_is_free_while_others_keep_them_all_busy(monkeypatch):
    monkeypatch.setattr(cores, "SECONDS_WATCHED", 0.2)
    count = len(psutil.Process().cpu_affinity()) if sys.platform == "linux" else psutil.cpu_count()
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        free = cores.FreeCores()
        time.sleep(0.3)
        assert free.count() == 1
    finally:
        for process in busy:
            process.kill()
            process.wait()


def test_idle_cores_are_taken_up_to_the_setting(monkeypatch):
    def count(idle_cores):
        clocks = iter([(0.0, 0.0), (10.0, 10.0 * idle_cores)])
        monkeypatch.setattr(cores.FreeCores, "_clocks", lambda _: next(clocks))
        return cores.FreeCores().count()

    monkeypatch.setattr(psutil, "cpu_count", lambda logical=True: 8)
    monkeypatch.setattr(psutil.Process, "cpu_affinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("WSDBATCH_TRAINING_THREADS", "4")
    assert [count(idle) for idle in (0.1, 1.4, 2.9, 8)] == [1, 1, 3, 4]

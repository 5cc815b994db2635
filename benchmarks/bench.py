"""Private services of a benchmark's own, driven through the command line."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from wsdbatch.jobs.following import finish
from wsdbatch.jobs.request import Request
from wsdbatch.jobs.submission import submit
from wsdbatch.services.connection import Service
from wsdbatch.services.private import PrivateServices
from wsdbatch.services.waiting import wait_for
from wsdbatch.store.results import job_results


class Bench:
    def __init__(self, home: Path, **settings: str) -> None:
        shared = "WSDBATCH_DATABASE_URL", "WSDBATCH_BROKER_URL"
        self.environment = {k: v for k, v in os.environ.items() if k not in shared}
        self.environment |= {"WSDBATCH_HOME": str(home), **settings}
        self.private = PrivateServices(home)
        self.service = Service(self.private.database_url, self.private.broker_url)

    def spawn(self, *arguments: object) -> subprocess.Popen[str]:
        command = [sys.executable, "-m", "wsdbatch", *map(str, arguments)]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, env=self.environment, stdout=pipe, stderr=pipe, text=True)

    def __call__(self, *arguments: object) -> str:
        process = self.spawn(*arguments)
        out, err = process.communicate()
        if process.returncode:
            raise RuntimeError(f"{arguments}: {err}")
        return out

    def rows(self, *arguments: object) -> list[dict[str, Any]]:
        return list(json.loads(self(*arguments, "--format", "json")))

    def evaluate(self, *arguments: object) -> list[dict[str, Any]]:
        """From the command to the scores, reusing no answers."""
        return self.rows("submit", *arguments, "--fresh", "--wait")

    def evaluate_from_python(self, request: Request) -> list[dict[str, Any]]:
        """The same without the second that a command takes to start."""
        job_id = submit(self.service, replace(request, fresh=True))
        finish(self.service, job_id)
        with self.service.engine.connect() as connection:
            return job_results(connection, [job_id]).dicts()

    def restart(self, workers: int) -> None:
        """New workers, which are ready and have nothing in memory."""
        self("up", "--workers", 0)
        self.value("with gone as (delete from workers) select 1")
        self("up", "--workers", workers)
        wait_for(lambda: bool(self.value("select count(*) from workers")))

    def peak_megabytes(self) -> int:
        """The most that any worker has held, as Linux counts it."""
        return max(_peak_megabytes(process.pid) for process in self.worker_processes())

    def peak_of(self, *arguments: object) -> int:
        """The most megabytes that a command holds, as Linux counts them."""
        command = [sys.executable, "-m", "wsdbatch", *map(str, arguments)]
        peak = 0
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, _peak_megabytes(process.pid))
                time.sleep(0.02)
        if process.returncode:
            raise RuntimeError(f"{arguments} failed")
        return peak

    def value(self, query: str) -> Any:
        with self.service.engine.begin() as connection:
            return connection.exec_driver_sql(query).scalar()

    def worker_processes(self) -> list[psutil.Process]:
        parent = self.private.workers.process()
        return parent.children() if parent else []

    def answers_checksum(self, job_id: int) -> tuple[int, str]:
        """How many answers a job has, and a checksum of all that is stored about them."""
        of_job = f"from instance_results join runs on id = run_id where job_id = {job_id}"
        row = "concat_ws(' ', signature, instance, answer, correct, tied, details)"
        checksum = self.value(f"select sum(hashtextextended({row}, 0))::text {of_job}")
        return self.value(f"select count(*) {of_job}"), checksum


def _peak_megabytes(pid: int) -> int:
    """Zero for a process that has ended."""
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) // 1024 if peak else 0


@contextmanager
def own_services(**settings: str) -> Iterator[Bench]:
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve() / "home", **settings)
        try:
            bench("up")
            yield bench
        finally:
            bench("down")

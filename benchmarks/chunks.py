"""What PostgreSQL and the broker spend on a chunk. Run it with `python -m benchmarks.chunks`.

One job is cut small and another large, so that the cost of a chunk and that of an answer part.
"""

import time
from functools import partial

import numpy as np

from benchmarks.bench import Bench, own_services
from benchmarks.ratios import timed
from wsdbatch.services.daemons import Daemon

JOB = "semcor", "first-sense", "--pos", "r"
SIZES = 50, 1000
COMMITS = 500


def processor_seconds(daemon: Daemon) -> float:
    server = daemon.process()
    assert server
    return float(sum(sum(one.cpu_times()[:4]) for one in [server, *server.children()]))


def commit_seconds(bench: Bench) -> float:
    """A job's row is locked through two commits a chunk, so its chunks take turns for that long."""
    update = "update jobs set served_at = now() where id = 1"
    with bench.service.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as link:
        return timed(partial(link.exec_driver_sql, update), repeats=COMMITS)[0]


def main() -> None:
    with own_services() as bench:
        servers = {"PostgreSQL": bench.private.postgres, "the broker": bench.private.valkey}
        bench.evaluate(*JOB)
        work, spent = [], []
        for size in SIZES:
            before = np.array(list(map(processor_seconds, servers.values())))
            start = time.perf_counter()
            (run,) = bench.evaluate(*JOB, "--chunk-size", size)
            seconds = time.perf_counter() - start
            spent.append(list(map(processor_seconds, servers.values())) - before)
            chunks = bench.value(f"select count(*) from chunks where job_id = {run['job_id']}")
            work.append([chunks, run["total"]])
            print(f"{chunks:,} chunks, {run['total']:,} answers: {seconds:.1f} s")
        for name, (chunk, answer) in zip(servers, np.linalg.solve(work, spent).T, strict=True):
            print(f"{name}: {chunk * 1e3:.2f} ms a chunk, and {answer * 1e6:.1f} µs an answer")
        print(f"a commit: {commit_seconds(bench) * 1e3:.2f} ms")


if __name__ == "__main__":
    main()

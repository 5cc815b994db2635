"""Runs some jobs through seeded faults, and checks them against undisturbed ones.

`python -m benchmarks.faults` is the long form; the tests run a short one. Services that a fault
kills are started again, as a supervisor would, but no job is resumed unless that is the fault.
"""

import argparse
import os
import random
import re
import signal
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import psutil
import redis

from benchmarks.bench import Bench, own_services
from benchmarks.chat_server import ScriptedServer
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.queue.broker import queue_of
from wsdbatch.services.daemons import Daemon

LEASE_SECONDS = 3
WORKERS, CALLS_AT_ONCE = 2, 8
JOBS = (  # a sweep, training, running text and a chat model
    "semcor lesk window=2,4",
    "senseval2-ls lvq seed=1,2,3 --chunk-size 50",
    "text lesk prior=wordnet --chunk-size 1000",
    "all llm model=scripted --chunk-size 40",
)
Fault = Callable[[Bench, random.Random], None]


def kill_a_worker(bench: Bench, draw: random.Random) -> None:
    with suppress(psutil.NoSuchProcess):
        draw.choice(_workers(bench)).kill()


def kill_all_workers(bench: Bench, _: random.Random) -> None:
    _kill(bench, bench.private.workers)


def freeze_a_worker(bench: Bench, draw: random.Random) -> None:
    with suppress(psutil.NoSuchProcess):
        (worker := draw.choice(_workers(bench))).suspend()
        time.sleep(LEASE_SECONDS + 2.5)
        worker.resume()


def kill_the_broker(bench: Bench, _: random.Random) -> None:
    _kill(bench, bench.private.valkey)


def empty_the_broker(bench: Bench, _: random.Random) -> None:
    _broker(bench).flushall()


def deliver_twice(bench: Bench, _: random.Random) -> None:
    needs = bench.value("select needs from jobs where state <> 'done' order by id")
    bench.service.broker.wake(needs, 20)
    broker: Any = _broker(bench)
    for message in broker.lrange(queue_of(needs), 0, -1):
        broker.rpush(queue_of(needs), message)


def restart_postgresql(bench: Bench, _: random.Random) -> None:
    bench.private.postgres.stop()
    bench("up")


def kill_postgresql(bench: Bench, _: random.Random) -> None:
    _kill(bench, bench.private.postgres)


def cut_connections(bench: Bench, _: random.Random) -> None:
    others = "usename = current_user and pid <> pg_backend_pid()"
    bench.value(f"select count(pg_terminate_backend(pid)) from pg_stat_activity where {others}")
    _broker(bench).client_kill_filter(_type="normal")


def resume_twice_at_once(bench: Bench, _: random.Random) -> None:
    for process in [bench.spawn("resume"), bench.spawn("resume")]:
        assert process.communicate() and process.returncode == 0


def kill_a_submit(bench: Bench, draw: random.Random) -> None:
    _kill_client(bench, draw, "submit", "semcor-sample", "random", f"seed={draw.randrange(10**6)}")


def kill_an_import(bench: Bench, draw: random.Random) -> None:
    texts = sorted(nltk_part("semcor").glob("brown2/tagfiles/*.xml"))[:5]
    _kill_client(bench, draw, "dataset", "import", f"import-{draw.random()}", *texts)


def kill_a_build(bench: Bench, draw: random.Random) -> None:
    texts = sorted(nltk_part("brown").glob("ca*"))
    _kill_client(bench, draw, "space", "build", f"build-{draw.random()}", *texts)


FAULTS: list[Fault] = [
    *(kill_a_worker, kill_all_workers, freeze_a_worker),
    *(kill_the_broker, empty_the_broker, deliver_twice),
    *(restart_postgresql, kill_postgresql, cut_connections),
    *(resume_twice_at_once, kill_a_submit, kill_an_import, kill_a_build),
]

# Each counts what a killed client must never leave behind.
HALF_STORED = (
    "select count(*) from resources where checksum is null",
    """select count(*) from resources where kind = 'dataset' and (details ->> 'instances')::int
       <> (select count(*) from instances where dataset_id = id)
        + (select coalesce(sum(n), 0) from passages, unnest(instances) as n
           where dataset_id = id)""",
    "select count(*) from run_scores where total <> (select count(*) from instance_results as r"
    " where r.run_id = run_scores.run_id)",
    "select count(*) from jobs where state <> 'done'",
    "select count(*) from build_parts",
)


class Outcome(NamedTuple):
    answers: list[int]  # of each job
    faults: Counter[str]
    seconds: tuple[float, float]  # undisturbed, and with the faults
    megabytes: list[int]  # the largest worker at each tenth of the undisturbed run
    calls: tuple[int, int]  # to the chat model, undisturbed and with the faults


def run(jobs: Sequence[str], count: int, seed: int, corpus_files: int = 5) -> Outcome:
    """Each job is the arguments of `submit`. The data set `text` has some files of Brown's."""
    draw = random.Random(seed)
    rounds = (draw.sample(FAULTS, len(FAULTS)) for _ in range(count // len(FAULTS) + 1))
    schedule = [fault for shuffled in rounds for fault in shuffled][:count]
    with (
        ScriptedServer(lambda prompt: str(len(prompt) % 2 + 1)) as server,
        own_services(
            WSDBATCH_LEASE_SECONDS=str(LEASE_SECONDS),
            WSDBATCH_LLM_URL=server.url,
            WSDBATCH_LLM_KEY="",
            WSDBATCH_LLM_RATE="60000",
            WSDBATCH_LLM_CONCURRENCY=str(CALLS_AT_ONCE),
        ) as bench,
    ):
        _import_text(bench, corpus_files)
        undisturbed, megabytes = _submit_all(bench, jobs), []
        seconds = time.monotonic()
        for tenth in range(1, 11):
            _await_progress(bench, undisturbed, tenth / 10)
            megabytes.append(max(p.memory_info().rss for p in _workers(bench)) // 2**20)
        first, calls = time.monotonic() - seconds, len(server.calls)
        expected = list(map(bench.answers_checksum, undisturbed))
        bench("job", "remove", *undisturbed)  # and with them, their models and replies
        bench("cache", "clear")

        disturbed, faults = _submit_all(bench, jobs), Counter[str]()
        seconds = time.monotonic()
        for number, fault in enumerate(schedule):
            # Some progress between faults, but the last of them well before the end.
            if _await_progress(bench, disturbed, (number + 1) / count / 2) < 1:
                fault(bench, draw)
                faults[fault.__name__.replace("_", " ")] += 1
        bench("status", "--watch")
        second, more_calls = time.monotonic() - seconds, len(server.calls) - calls

        assert list(map(bench.answers_checksum, disturbed)) == expected, "the answers differ"
        assert more_calls - calls <= count * WORKERS * CALLS_AT_ONCE, "calls were paid for twice"
        for query in HALF_STORED:
            assert bench.value(query) == 0, query
        answers = [answers for answers, _ in expected]
        return Outcome(answers, faults, (first, second), megabytes, (calls, more_calls))


def _import_text(bench: Bench, files: int) -> None:
    tagged = (file.read_text() for file in sorted(nltk_part("brown").glob("c[a-r]??"))[:files])
    (path := bench.private.home / "text.txt").write_text(re.sub(r"/\S+", "", "".join(tagged)))
    bench("dataset", "import", "text", path)


def _submit_all(bench: Bench, jobs: Sequence[str]) -> list[int]:
    """With no workers, so that the jobs start together."""
    bench("up", "--workers", 0)
    job_ids = [bench.rows("submit", *job.split())[0]["job_id"] for job in jobs]
    bench("up", "--workers", WORKERS)
    return job_ids


def _await_progress(bench: Bench, job_ids: Sequence[int], share: float) -> float:
    query = f"select avg((state = 'done')::int) from chunks where job_id = any(array{job_ids})"
    deadline = time.monotonic() + 240
    while (done := float(bench.value(query))) < share:
        assert time.monotonic() < deadline, f"a job is stuck: {bench('status')}"
        time.sleep(0.1)
    return done


def _workers(bench: Bench) -> list[psutil.Process]:
    for _ in range(600):
        if found := bench.worker_processes():
            return sorted(found, key=lambda process: process.pid)
        time.sleep(0.1)
    raise AssertionError("no worker is running")


def _kill(bench: Bench, daemon: Daemon) -> None:
    process = daemon.process()
    assert process, f"{daemon.name} had died by itself"
    os.killpg(process.pid, signal.SIGKILL)
    time.sleep(0.5)
    bench("up")


def _kill_client(bench: Bench, draw: random.Random, *arguments: object) -> None:
    """Soon after it has begun to write, if it is caught doing so."""
    writing = """select count(*) from pg_stat_activity where backend_xid is not null
        and query ~* '^(insert|copy).* (runs|chunks|resources|sentences|build_parts) '"""
    with bench.spawn(*arguments) as client:
        while client.poll() is None and not bench.value(writing):
            time.sleep(0.002)
        time.sleep(draw.uniform(0, 0.05))
        client.kill()


def _broker(bench: Bench) -> redis.Redis:
    return redis.Redis(unix_socket_path=bench.private.broker_url.partition("://")[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=52)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    outcome = run(JOBS, options.faults, options.seed, corpus_files=200)
    print(f"{sum(outcome.answers):,} answers, the same after {outcome.faults.total()} faults")
    print(*(f"  {count} × {name}" for name, count in sorted(outcome.faults.items())), sep="\n")
    print("Seconds: {:.0f} undisturbed, {:.0f} with faults".format(*outcome.seconds))
    print("Calls to the chat model: {:,} undisturbed, {:,} with faults".format(*outcome.calls))
    print("Largest worker at each tenth of the undisturbed run, MB:", *outcome.megabytes)


if __name__ == "__main__":
    main()

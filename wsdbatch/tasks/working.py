"""What a worker does when it is woken, and when it looks for work by itself."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cache
from math import ceil
from typing import NamedTuple

import psycopg
from celery.exceptions import SoftTimeLimitExceeded
from sqlalchemy import Engine, delete, func
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import DBAPIError

from wsdbatch.common import settings
from wsdbatch.methods.registry import code_version, loadable_methods
from wsdbatch.queue import leases
from wsdbatch.queue.leases import Commit, Lease, LeaseLostError
from wsdbatch.queue.planning import cut
from wsdbatch.services.connection import Service
from wsdbatch.store.database import is_outage
from wsdbatch.store.tables import workers
from wsdbatch.tasks import encoding, learning, scoring
from wsdbatch.tasks.builds import shards, spaces, thesauri
from wsdbatch.tasks.toolbox import Toolbox

PATROL_SECONDS = 2
PIECES = 16  # that a failing chunk is divided into


def _in_equal_parts(_: Engine, lease: Lease) -> list[range]:
    return cut([lease.span], ceil(len(lease.span) / PIECES))


class Task(NamedTuple):
    do: Callable[[Lease, Toolbox], Commit]
    divide: Callable[[Engine, Lease], list[range]] = _in_equal_parts  # a chunk that keeps failing


TASKS = {
    "encode sentences": Task(encoding.encode_sentences),
    "encode senses": Task(encoding.encode_senses),
    "train": Task(learning.train, learning.words_of),
    "score": Task(scoring.score),
    "lemmatise": Task(spaces.lemmatise),
    "choose words": Task(spaces.choose_words),
    "count": Task(spaces.count),
    "merge": Task(spaces.merge),
    "count triples": Task(thesauri.count_triples),
    "compare words": Task(thesauri.compare_words),
}

logger = logging.getLogger(__name__)


def installed_code() -> list[str]:
    runnable = (name for name, cls in loadable_methods().items() if not cls.missing())
    return [shards.CODE_VERSION, *map(code_version, runnable)]


# What a worker had when it started. It leaves alone any job that needs other code.
offers = cache(installed_code)


def work(service: Service, holder: str) -> None:
    """Do one chunk if there is one, and pass the wake-up on."""
    try:
        if lease := leases.claim(service.engine, offers(), holder):
            service.wake(lease.needs, max(_attempt(service.engine, lease), 1))
    except DBAPIError as error:  # the patrol finds the work again
        logger.warning("The database does not answer: %s", error.orig)


def _attempt(engine: Engine, lease: Lease) -> int:
    task = TASKS[lease.task]
    if lease.abandoned and lease.attempts > 2:
        # Two workers have been lost on it. Trying it again as it is might lose a third.
        pieces = task.divide(engine, lease)
        if len(pieces) > 1 or lease.attempts > leases.MAX_ATTEMPTS:
            return leases.fail(
                engine, lease, lease.error or "its worker died or stopped answering", pieces
            )
    try:
        with _holding(engine, lease), Toolbox(engine) as toolbox:
            return leases.complete(engine, lease, task.do(lease, toolbox))
    except LeaseLostError:
        return 0
    except Exception as error:
        cause = getattr(error, "orig", error)
        if is_outage(cause):
            logger.warning("Job %d is held up: %s", lease.job_id, cause)
            time.sleep(1)
            leases.put_back(engine, lease, _describe(cause))
            return 0
        logger.exception("Job %d failed to %s %s", lease.job_id, lease.task, lease.span)
        return leases.fail(engine, lease, _describe(cause), task.divide(engine, lease))


def _describe(error: BaseException) -> str:
    if isinstance(error, SoftTimeLimitExceeded):
        return f"it took over {settings.chunk_seconds()} seconds (WSDBATCH_CHUNK_SECONDS)"
    if isinstance(error, psycopg.errors.DiskFull):
        return "the database's disk is full; work goes on once there is room"
    return f"{type(error).__name__}: {error}"


def patrol(service: Service, name: str, slots: int, idle: int) -> bool:
    """Report for duty, and say if there was work whose lease ran out or whose wake-up was lost."""
    until = func.now() + timedelta(seconds=3 * PATROL_SECONDS)
    state = {"slots": slots, "offers": offers(), "alive_until": until}
    report = insert(workers).values(name=name, **state)
    with service.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(report.on_conflict_do_update(index_elements=["name"], set_=state))
        long_gone = workers.c.alive_until < func.now() - timedelta(days=1)
        connection.execute(delete(workers).where(long_gone))
        leases.end_stale_writers(connection)
        waiting = leases.waiting_for(connection, offers()) if idle > 0 else {}
    for needs in set(waiting.values()):
        service.wake(needs, idle)
    return bool(waiting)


@contextmanager
def _holding(engine: Engine, lease: Lease) -> Iterator[None]:
    """Keep the lease alive, and interrupt the work if it is lost all the same."""
    finished, lost = threading.Event(), threading.Event()
    worker = threading.get_ident()

    def renew() -> None:
        while not (
            lost.is_set() or finished.wait(min(settings.lease_seconds() / 4, PATROL_SECONDS))
        ):
            with suppress(DBAPIError):  # the next try may be in time
                if not leases.renew(engine, lease):
                    lost.set()
                    signal.pthread_kill(worker, signal.SIGUSR2)

    def interrupt(*_: object) -> None:
        if lost.is_set() and not finished.is_set():
            raise LeaseLostError

    signal.signal(signal.SIGUSR2, interrupt)
    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()

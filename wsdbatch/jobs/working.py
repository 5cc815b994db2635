"""What a worker does when it is woken, and when it looks for work by itself."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cache

from sqlalchemy import Engine, delete, func
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import DBAPIError

from wsdbatch import settings
from wsdbatch.jobs import builds, evaluation, learning, leases
from wsdbatch.jobs.leases import Commit, Lease
from wsdbatch.jobs.service import Service
from wsdbatch.jobs.toolbox import Toolbox
from wsdbatch.methods.registry import code_version, method_names
from wsdbatch.store.tables import workers

PATROL_SECONDS = 2
TASKS: dict[str, Callable[[Lease, Toolbox], Commit]] = {
    "train": learning.train,
    "score": evaluation.score,
    "lemmatise": builds.lemmatise,
    "choose words": builds.choose_words,
    "count": builds.count,
    "merge": builds.merge,
    "count triples": builds.count_triples,
    "compare words": builds.compare_words,
}

logger = logging.getLogger(__name__)


@cache
def offers() -> list[str]:
    """The code that this worker has. It leaves alone any job that needs other code."""
    return [builds.CODE_VERSION, *map(code_version, method_names())]


def work(service: Service) -> None:
    """Do one chunk if there is one, and pass the wake-up on."""
    engine = service.engine
    if (lease := leases.claim(engine, offers())) is None:
        return
    if lease.attempts > leases.MAX_ATTEMPTS:
        freed = leases.fail(engine, lease, f"{leases.MAX_ATTEMPTS} workers were lost on one chunk")
    else:
        try:
            with _renewing(engine, lease):
                commit = TASKS[lease.task](lease, Toolbox(engine))
            freed = leases.complete(engine, lease, commit)
        except Exception as error:
            logger.exception("Job %d failed to %s %s", lease.job_id, lease.task, lease.span)
            freed = leases.fail(engine, lease, f"{type(error).__name__}: {error}")
    service.wake(max(freed, 1))


def patrol(service: Service, name: str, slots: int, idle: int) -> None:
    """Report for duty, and find work whose lease has run out or whose wake-up was lost."""
    until = func.now() + timedelta(seconds=3 * PATROL_SECONDS)
    state = {"slots": slots, "offers": offers(), "alive_until": until}
    report = insert(workers).values(name=name, **state)
    with service.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(report.on_conflict_do_update(index_elements=["name"], set_=state))
        long_gone = workers.c.alive_until < func.now() - timedelta(days=1)
        connection.execute(delete(workers).where(long_gone))
        waiting = idle > 0 and leases.has_work(connection, offers())
    if waiting:
        service.wake(idle)


@contextmanager
def _renewing(engine: Engine, lease: Lease) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(settings.lease_seconds() / 4):
            with suppress(DBAPIError):  # the next try may be in time
                leases.renew(engine, lease)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()

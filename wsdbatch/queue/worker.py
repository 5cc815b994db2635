"""What a worker does when it is woken, and when it looks for work by itself."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

import psycopg
from sqlalchemy import Connection, Engine, delete, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import DBAPIError

from wsdbatch.errors import TryLater
from wsdbatch.queue import leases, settling
from wsdbatch.queue.broker import Broker
from wsdbatch.queue.chunks import Fault, Lease, LeaseLost, Outcome, Piece, TimeLimit
from wsdbatch.queue.settling import Review
from wsdbatch.queue.watchdog import Watchdog
from wsdbatch.store.database import is_outage
from wsdbatch.store.tables import workers

HEARTBEAT_SECONDS = 2

logger = logging.getLogger(__name__)


class Assignment(NamedTuple):
    """What a task is given."""

    engine: Engine
    lease: Lease
    watchdog: Watchdog


class Task(NamedTuple):
    do: Callable[[Assignment], Outcome]
    # The pieces of a chunk that keeps failing; none if it cannot be divided.
    divide: Callable[[Engine, Lease], Sequence[Piece]] = lambda _engine, _lease: ()
    review: Review = lambda _connection, _lease: ()


class Worker(NamedTuple):
    engine: Engine
    broker: Broker
    tasks: Mapping[str, Task]
    offers: Sequence[str]  # the code that it has; it leaves alone any job that needs other code

    def work(self, holder: str) -> None:
        """Do one chunk if there is one, and pass the wake-up on."""
        try:
            if lease := leases.claim(self.engine, self.offers, holder):
                chunks_freed = 0
                with suppress(LeaseLost):
                    chunks_freed = self._attempt(lease)
                self.broker.wake(lease.code_needed, max(chunks_freed, 1))
        except DBAPIError as error:  # the heartbeat finds the work again
            logger.warning("The database does not answer: %s", error.orig)

    def heartbeat(self, name: str, slots: int, idle_slots: int) -> bool:
        """Say that this worker lives, and wake it for any work whose wake-up was lost.

        Gives whether there was such work.
        """
        alive_until = func.now() + timedelta(seconds=3 * HEARTBEAT_SECONDS)
        state = {"slots": slots, "offers": list(self.offers), "alive_until": alive_until}
        report = insert(workers).values(name=name, **state)
        long_gone = workers.c.alive_until < func.now() - timedelta(days=1)
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.execute(report.on_conflict_do_update(index_elements=["name"], set_=state))
            connection.execute(delete(workers).where(long_gone))
            leases.end_stale_writers(connection)
            waiting = leases.waiting_jobs(connection, self.offers) if idle_slots > 0 else {}
        for code_needed in set(waiting.values()):
            self.broker.wake(code_needed, idle_slots)
        return bool(waiting)

    def _attempt(self, lease: Lease) -> int:
        engine, task = self.engine, self.tasks[lease.task]
        if lease.abandoned and lease.attempts > 2:
            # Two workers have been lost on it. Trying it again as it is might lose a third.
            pieces = task.divide(engine, lease)
            if len(pieces) > 1 or lease.attempts > leases.MAX_ATTEMPTS:
                error = lease.error or "its worker died or stopped answering"
                fault = Fault(error, hung_or_crashed=True)
                return settling.fail(engine, lease, fault, pieces, task.review, retry=False)
        watchdog = Watchdog(engine, lease)
        try:
            with watchdog.watching():
                outcome = task.do(Assignment(engine, lease, watchdog))
                return settling.complete(engine, lease, outcome, task.review)
        except TryLater as request:
            return settling.postpone(engine, lease, str(request), request.seconds)
        except (Exception, TimeLimit) as error:
            cause = getattr(error, "orig", error)
            if is_outage(cause):
                logger.warning("Job %d is held up: %s", lease.job_id, cause)
                time.sleep(1)
                return settling.put_back(engine, lease, _describe_outage(cause))
            logger.exception("Job %d failed to %s %s", lease.job_id, lease.task, lease.span)
            fault, pieces = Fault.of(error), task.divide(engine, lease)
            retry = not fault.hung_or_crashed  # a second wait would be as long as the first
            return settling.fail(engine, lease, fault, pieces, task.review, retry=retry)


def live_offers(connection: Connection) -> set[str]:
    """The code that the workers which are now running have."""
    alive = workers.c.alive_until > func.now()
    return set(connection.scalars(select(func.unnest(workers.c.offers)).where(alive)))


def _describe_outage(cause: BaseException) -> Fault:
    if isinstance(cause, psycopg.errors.DiskFull):
        return Fault("the database's disk is full; work goes on once there is room")
    return Fault(Fault.of(cause).error)

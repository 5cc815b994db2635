"""The Celery worker: one task that does a chunk, and a timer that looks for forgotten work."""

import logging
import os
import socket
from contextlib import suppress
from typing import Any

from celery import bootsteps, signals
from celery.worker import state
from sqlalchemy.exc import DBAPIError

from wsdbatch import settings
from wsdbatch.jobs import leases, working
from wsdbatch.jobs.service import WAKE_TASK, Service, queue_of

logger = logging.getLogger(__name__)


def run_worker(service: Service, slots: int) -> None:
    app = service.celery
    name = f"{os.getpid()}@{socket.gethostname()}"

    def work(task: Any) -> None:
        working.work(service, holder=task.request.id)

    def free_lost_lease(task_id: str, exception: BaseException, **_: Any) -> None:
        with suppress(DBAPIError), service.engine.begin() as connection:
            leases.expire(connection, task_id, f"its worker died: {exception}")

    def patrol() -> None:
        try:
            working.patrol(service, name, slots, idle=slots - len(state.reserved_requests))
        except DBAPIError as error:
            logger.warning("The database does not answer: %s", error.orig)

    class Patrol(bootsteps.StartStopStep):  # type: ignore[misc]
        """A step of the consumer, so that it starts again whenever the broker comes back."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        timer: Any = None

        def start(self, consumer: Any) -> None:
            patrol()
            self.timer = consumer.timer.call_repeatedly(working.PATROL_SECONDS, patrol)

        def stop(self, consumer: Any) -> None:
            if self.timer:
                self.timer.cancel()

    def leave_connections_to_parent(**_: Any) -> None:
        service.engine.dispose(close=False)

    # The first limit raises an error in the task. The second kills one stuck outside Python.
    limit = settings.chunk_seconds()
    limits = {"soft_time_limit": limit, "time_limit": limit + settings.lease_seconds()}
    app.task(name=WAKE_TASK, bind=True, **limits)(work)
    signals.task_failure.connect(free_lost_lease, weak=False)
    app.steps["consumer"].add(Patrol)
    signals.worker_process_init.connect(leave_connections_to_parent, weak=False)
    app.Worker(
        hostname=name,
        concurrency=slots,
        queues=list(map(queue_of, working.offers())),
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()

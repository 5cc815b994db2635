"""The Celery worker: one task that does a chunk, and a timer that looks for forgotten work."""

import logging
import os
import socket
from typing import Any

from celery import bootsteps, signals
from celery.worker import state
from sqlalchemy.exc import DBAPIError

from wsdbatch.jobs import working
from wsdbatch.jobs.service import WAKE_TASK, Service

logger = logging.getLogger(__name__)


def run_worker(service: Service, slots: int) -> None:
    app = service.celery
    name = f"{os.getpid()}@{socket.gethostname()}"

    def work() -> None:
        working.work(service)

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

    app.task(name=WAKE_TASK)(work)
    app.steps["consumer"].add(Patrol)
    signals.worker_process_init.connect(leave_connections_to_parent, weak=False)
    app.Worker(
        hostname=name,
        concurrency=slots,
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()

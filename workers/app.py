"""The Celery worker: one task, which does a chunk."""

import os
import socket
from contextlib import suppress
from typing import Any

from celery import signals
from sqlalchemy.exc import DBAPIError
from wsdbatch.workers.patrol import Patrol

from wsdbatch.common import settings
from wsdbatch.queue import leases
from wsdbatch.services.connection import WAKE_TASK, Service, queue_of
from wsdbatch.tasks import working


def run_worker(service: Service, slots: int) -> None:
    app = service.celery
    name = f"{os.getpid()}@{socket.gethostname()}"

    def work(task: Any) -> None:
        working.work(service, holder=task.request.id)

    def free_lost_lease(task_id: str, exception: BaseException, **_: Any) -> None:
        with suppress(DBAPIError), service.engine.begin() as connection:
            leases.expire(connection, task_id, f"its worker died: {exception}")

    def leave_connections_to_parent(**_: Any) -> None:
        service.engine.dispose(close=False)

    # The first limit raises an error in the task. The second kills one stuck outside Python.
    limit = settings.chunk_seconds()
    limits = {"soft_time_limit": limit, "time_limit": limit + settings.lease_seconds()}
    app.task(name=WAKE_TASK, bind=True, **limits)(work)
    signals.task_failure.connect(free_lost_lease, weak=False)
    Patrol.service = service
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

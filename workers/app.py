"""The Celery worker: one task, which does a chunk.

On macOS a worker's processes are spawned rather than forked, and inherit nothing. So the task is
defined where an import finds it, and takes all that it needs from Celery's settings.
"""

import os
import socket
from contextlib import suppress
from functools import cache
from typing import Any

from celery import current_app, shared_task, signals
from sqlalchemy.exc import DBAPIError
from wsdbatch.workers.heartbeat import Heartbeat

from wsdbatch.common.terminal import make_logs_printable
from wsdbatch.queue import leases
from wsdbatch.queue.broker import WAKE_TASK, queue_of
from wsdbatch.queue.watchdog import time_limit_message
from wsdbatch.queue.worker import Worker
from wsdbatch.services.connection import Service, open_service
from wsdbatch.tasks.registry import TASKS, installed_code


def run_worker(service: Service, slots: int) -> None:
    app = service.broker.celery
    app.conf.update(imports=[__name__], wsdbatch_database_url=service.database_url)
    app.set_current()
    app.set_default()
    Heartbeat.worker = _worker()
    app.steps["consumer"].add(Heartbeat)
    app.Worker(
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        concurrency=slots,
        queues=list(map(queue_of, Heartbeat.worker.offers)),
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


@cache
def _worker() -> Worker:
    """Its code is that which was installed when it started."""
    settings = current_app.conf
    service = open_service(settings.wsdbatch_database_url, settings.wsdbatch_broker_url)
    return Worker(service.engine, service.broker, TASKS, installed_code())


@shared_task(name=WAKE_TASK, bind=True)  # type: ignore[untyped-decorator]
def work(task: Any) -> None:
    _worker().work(holder=task.request.id)


@signals.task_failure.connect  # type: ignore[untyped-decorator]
def _free_lease_of_dead_process(task_id: str, exception: BaseException, **_: Any) -> None:
    hung = "SIGALRM" in str(exception)  # the watchdog's last resort
    error = time_limit_message() if hung else f"its worker died: {exception}"
    with suppress(DBAPIError), _worker().engine.begin() as connection:
        leases.expire(connection, task_id, error, for_good=hung)


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _prepare_process(**_: Any) -> None:
    if _worker.cache_info().currsize:  # it was forked, and its parent's connections are not its own
        _worker().engine.dispose(close=False)
    else:
        make_logs_printable()

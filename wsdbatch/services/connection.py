"""A database and a broker, shared or private."""

from functools import cache, cached_property
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import func, select

from wsdbatch.common import settings
from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.services.private import PrivateServices
from wsdbatch.store.database import check_schema, open_engine
from wsdbatch.store.tables import workers

WAKE_TASK = "wsdbatch.work"
MAX_WAKES = 64  # each worker passes its wake-up on, and any beyond these find work by themselves


def queue_of(needs: str) -> str:
    """A queue for each version of each method, so that no worker swallows another's wake-up."""
    return "-".join(["wsdbatch", *needs.split()])


def _is_broker_url(url: str) -> bool:
    try:
        return urlsplit(url).port != 0 and url.startswith(
            ("redis://", "rediss://", "redis+socket://")
        )
    except ValueError:  # its message would show the password
        return False


class Service:
    def __init__(self, database_url: str, broker_url: str) -> None:
        if not _is_broker_url(broker_url):
            example = "redis://:password@host:6379/0, with any / in the password as %2F"
            raise UsageError(f"WSDBATCH_BROKER_URL must be like {example}")
        self.database_url = database_url
        self.broker_url = broker_url
        self.engine = open_engine(database_url)
        self.private: PrivateServices | None = None

    @cached_property
    def celery(self) -> Any:
        from celery import Celery

        app = Celery("wsdbatch", broker=self.broker_url)
        app.conf.update(
            task_ignore_result=True,
            accept_content=["json"],
            broker_transport_options={
                "max_retries": 0,
                "socket_connect_timeout": 5,
                "socket_timeout": 30,
                "health_check_interval": 10,
            },
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_lost_wait=1,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
        )
        return app

    def renew_workers(self, needs: str) -> None:
        """Restart private workers that started before a method was installed or changed."""
        if not self.private:
            return
        offered = select(func.bool_or(workers.c.offers.contains([needs])))
        with self.engine.connect() as connection:
            outdated = connection.scalar(offered.where(workers.c.alive_until > func.now())) is False
        if outdated:
            notice("Restarting the workers, which do not have this code yet")
            self.private.restart_workers()

    def wake(self, needs: str, chunks: int = MAX_WAKES) -> None:
        """Tell workers that there is work. A message holds nothing, and losing it loses nothing."""
        from kombu.exceptions import OperationalError

        try:
            for _ in range(min(chunks, MAX_WAKES)):
                self.celery.send_task(
                    WAKE_TASK,
                    queue=queue_of(needs),
                    retry_policy={"max_retries": 1, "interval_step": 0},
                )
        except OperationalError:
            notice("The broker does not answer; work is stored, and starts once it is back")


_service = cache(Service)  # one pool of connections for each database


def find_service(processes: int | None = None) -> Service:
    """The shared servers if the settings name them, or else private ones, started if need be."""
    if shared := settings.shared_servers():
        return _service(*shared)
    private = PrivateServices(settings.home())
    private.start(processes)
    service = _service(private.database_url, private.broker_url)
    service.private = private
    return service


def connect(processes: int | None = None) -> Service:
    """The same, with a schema that this code can use."""
    service = find_service(processes)
    check_schema(service.engine)
    return service

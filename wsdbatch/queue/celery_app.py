"""Celery, set up for wake-ups alone."""

from typing import Any

from celery import Celery


class _Celery(Celery):  # type: ignore[misc]
    """Celery prefers `CELERY_BROKER_URL` to its own settings. That is another program's broker."""

    backend_cls = "disabled"  # whatever `CELERY_RESULT_BACKEND` says

    def connection_for_read(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_read(url or self.conf.wsdbatch_broker_url, **options)

    def connection_for_write(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_write(url or self.conf.wsdbatch_broker_url, **options)


def make_app(broker_url: str) -> Any:
    # With its loader named, `CELERY_LOADER` has no say. A program's own app stays the current one.
    app = _Celery("wsdbatch", loader="app", fixups=[], set_as_current=False)
    app.conf.update(
        wsdbatch_broker_url=broker_url,
        broker_url=broker_url,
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

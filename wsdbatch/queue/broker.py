"""Waking workers through the broker. A message holds nothing, so losing one loses nothing."""

from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError

WAKE_TASK = "wsdbatch.work"
MAX_WAKES = 64  # each worker passes its wake-up on, and any beyond these find work by themselves
_SCHEMES = ("redis://", "rediss://", "redis+socket://")
# Left to itself, Celery's transport accepts any certificate.
_CHECK_CERTIFICATE = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}


def queue_of(code_needed: str) -> str:
    """A queue for each version of each method, so that no worker swallows another's wake-up."""
    return "-".join(["wsdbatch", *code_needed.split()])


class Broker:
    def __init__(self, url: str) -> None:
        if not _is_broker_url(url):
            example = "redis://:password@host:6379/0, with any / in the password as %2F"
            raise UsageError(f"WSDBATCH_BROKER_URL must be like {example}")
        if url.startswith("rediss://"):
            parts = urlsplit(url)
            options = _CHECK_CERTIFICATE | dict(parse_qsl(parts.query))
            url = parts._replace(query=urlencode(options)).geturl()
        self.url = url

    @cached_property
    def celery(self) -> Any:
        from wsdbatch.queue.celery_app import make_app  # slow to import

        return make_app(self.url)

    def wake(self, code_needed: str, workers: int = MAX_WAKES) -> None:
        """Tell so many workers with this code that there is work."""
        from kombu.exceptions import OperationalError

        retry_once = {"max_retries": 1, "interval_step": 0}
        try:
            for _ in range(min(workers, MAX_WAKES)):
                self.celery.send_task(
                    WAKE_TASK, queue=queue_of(code_needed), retry_policy=retry_once
                )
        except OperationalError as error:
            notice(f"The broker does not answer; work is stored, and starts once it does ({error})")


def _is_broker_url(url: str) -> bool:
    try:
        return urlsplit(url).port != 0 and url.startswith(_SCHEMES)
    except ValueError:  # its message would show the password
        return False

"""A worker's timer, which looks for forgotten work and notices when the broker has gone quiet."""

import logging
from typing import Any, ClassVar

from celery import bootsteps
from celery.worker import state
from sqlalchemy.exc import DBAPIError

from wsdbatch.queue.worker import HEARTBEAT_SECONDS, Worker

UNHEARD_WAKES = 3  # in a row, before the connection is taken for dead

logger = logging.getLogger(__name__)


class Heartbeat(bootsteps.StartStopStep):  # type: ignore[misc]
    """A step of the consumer, so that it starts again whenever the broker comes back."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    worker: ClassVar[Worker]
    timer: Any = None

    def start(self, consumer: Any) -> None:
        self.unheard, self.tasks_begun = 0, 0
        self.beat(consumer)
        self.timer = consumer.timer.call_repeatedly(HEARTBEAT_SECONDS, self.beat, (consumer,))

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()

    def beat(self, consumer: Any) -> None:
        slots = consumer.controller.concurrency
        idle = slots - len(state.reserved_requests)
        try:
            woke = self.worker.heartbeat(consumer.hostname, slots, idle)
        except DBAPIError as error:
            logger.warning("The database does not answer: %s", error.orig)
            return
        heard = state.all_total_count[0] > self.tasks_begun
        self.tasks_begun = state.all_total_count[0]
        self.unheard = self.unheard + 1 if woke and not heard else 0
        if self.unheard > UNHEARD_WAKES:
            # Kombu can stop reading for good, with no error, if the broker dies during an ack.
            # Celery answers this exception by connecting afresh.
            raise ConnectionError("this worker does not receive its own wake-ups")

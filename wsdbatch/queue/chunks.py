"""The words of the queue. A job is a list of stages, and each stage is cut into chunks.

A chunk is a span of numbers, for some of the job's runs. What is numbered is up to its task.
"""

import traceback
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self
from uuid import UUID

from sqlalchemy import Connection

from wsdbatch.errors import StopRun

FRAMES_SHOWN = 8
STOPS_RUN = f"{StopRun.__name__}: "  # how such a fault's message begins

Commit = Callable[[Connection], None]
"""Writes a chunk's results, in the transaction that marks it done."""


class Piece(NamedTuple):
    """A chunk, or a part of one."""

    span: range
    run_ids: Sequence[int]


class Fault(NamedTuple):
    """What went wrong."""

    error: str
    traceback: str | None = None
    hung_or_crashed: bool = False  # such a fault costs far more time than an exception

    @classmethod
    def of(cls, error: BaseException) -> Self:
        cause = getattr(error, "orig", error)  # SQLAlchemy wraps the database's errors
        frames = "".join(traceback.format_exception(error, limit=-FRAMES_SHOWN))
        if isinstance(error, TimeLimit):
            return cls(str(error), frames, hung_or_crashed=True)
        return cls(
            f"{type(cause).__name__}: {cause}", None if isinstance(error, StopRun) else frames
        )

    @property
    def stops_run(self) -> bool:
        return self.error.startswith(STOPS_RUN)


class Failure(NamedTuple):
    piece: Piece
    fault: Fault


class Outcome(NamedTuple):
    """The results of a chunk, and any pieces of it that have none."""

    commit: Commit
    failures: Sequence[Failure] = ()


class Lease(NamedTuple):
    """The right to do one chunk, for as long as the token is current."""

    chunk_id: int
    job_id: int
    stage: int
    start: int
    stop: int
    run_ids: list[int]
    token: UUID
    attempts: int
    error: str | None  # of the attempt before
    abandoned: bool  # whether that attempt's worker was lost
    task: str
    spec: dict[str, Any]
    on_failure: str
    code_needed: str  # the method and versions that a worker must have

    @property
    def span(self) -> range:
        return range(self.start, self.stop)


# These two interrupt other people's code, whose `except Exception` must not swallow them.
class LeaseLost(BaseException):
    """The chunk has been cancelled, or given to another worker."""


class TimeLimit(BaseException):
    """The work has made no progress for too long."""

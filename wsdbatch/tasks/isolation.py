"""Finds which instances of which runs are to blame when work fails, so that the rest is kept.

Work that raises or hangs is done again in smaller groups of instances, and at last run by run.
Only a group that cannot be divided gets the whole time limit, so a hang costs little more than one.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, text

from wsdbatch.common import settings
from wsdbatch.errors import TryLater
from wsdbatch.queue.chunks import STOPS_RUN, Failure, Fault, Lease, Piece, TimeLimit
from wsdbatch.queue.worker import Assignment
from wsdbatch.store.database import is_outage
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.tasks.runs import Run
from wsdbatch.tasks.units import Scope
from wsdbatch.text.instances import Instance

# With this many faults, a run's trouble is taken to be general, and the run is given up.
MOST_FAILED = 100  # instances or other units
MOST_HANGS_AND_CRASHES = 5
DIVISIBLE_SHARE = 0.1  # of the time limit, for work that can still be divided

_EARLIER_FAULTS = f"""
    select run_id, sum(stop - start), count(*) filter (where hung_or_crashed),
        bool_or(stage < :stage and not (spec ->> 'may_be_incomplete')::boolean)
            or bool_or(starts_with(error, '{STOPS_RUN}')),
        (array_agg(error order by id))[1]
    from chunks join stages using (job_id), unnest(run_ids) as run_id
    where job_id = :job_id and number = stage and state = 'failed'
    group by run_id
"""

Work = Callable[[Sequence[Run], Sequence[Instance]], None]

logger = logging.getLogger(__name__)


class Tally(NamedTuple):
    """The faults of one run."""

    failed: int = 0
    hangs_and_crashes: int = 0
    is_stopped: bool = False  # by its method, or as an earlier stage has left its work incomplete
    first_error: str = ""

    @property
    def is_hopeless(self) -> bool:
        is_general = self.failed >= MOST_FAILED or self.hangs_and_crashes >= MOST_HANGS_AND_CRASHES
        return is_general or self.is_stopped


def earlier_faults(connection: Connection, lease: Lease) -> dict[int, Tally]:
    rows = connection.execute(text(_EARLIER_FAULTS), {"job_id": lease.job_id, "stage": lease.stage})
    return defaultdict(Tally, {run_id: Tally(*counts) for run_id, *counts in rows})


class Isolator:
    """Does one chunk's work, and lists what failed."""

    def __init__(
        self,
        assignment: Assignment,
        shared: StoredResources,
        scope: Scope,
        tallies: dict[int, Tally],
    ) -> None:
        self._assignment, self._shared, self._scope = assignment, shared, scope
        self._tallies = tallies
        self._failures: dict[int, list[Failure]] = defaultdict(list)
        self.given_up: set[int] = set()  # runs that fail for the whole chunk

    @property
    def failures(self) -> list[Failure]:
        return [failure for of_run in self._failures.values() for failure in of_run]

    def give_up(self, run_id: int, fault: Fault) -> None:
        self._failures[run_id] = [Failure(Piece(self._assignment.lease.span, [run_id]), fault)]
        self.given_up.add(run_id)

    def do(self, work: Work, runs: Sequence[Run], instances: Sequence[Instance]) -> None:
        if not (runs := [run for run in runs if run.id not in self.given_up]):
            return
        groups = self._scope.divide(instances)
        is_divisible = len(groups) > 1 or len(runs) > 1
        short_limit = settings.chunk_seconds() * DIVISIBLE_SHARE
        fault = self._attempt(work, runs, instances, short_limit) if is_divisible else None
        if is_divisible and fault is None:
            return
        if fault and fault.stops_run and len(runs) == 1:
            self.give_up(runs[0].id, fault)
        elif fault and fault.stops_run:
            for run in runs:
                self.do(work, [run], instances)
        elif len(groups) > 1:
            for group in groups:
                self.do(work, runs, group)
        else:
            self._do_run_by_run(work, runs, instances)

    def _do_run_by_run(self, work: Work, runs: Sequence[Run], unit: Sequence[Instance]) -> None:
        whole_limit = settings.chunk_seconds()
        limit: float = whole_limit
        for run in runs:
            if (fault := self._attempt(work, [run], unit, limit)) is None:
                continue
            if fault.hung_or_crashed and limit < whole_limit:
                error = f"another run hung here, so this one was stopped after {limit:.3g} seconds"
                fault = fault._replace(error=f"{error}; `resume` gives it the whole time limit")
            elif fault.hung_or_crashed:  # the unit may well hang them all, so the others wait less
                limit = whole_limit / 2 / len(runs)
            self._record(run.id, self._scope.span_of(unit), fault)

    def _attempt(
        self, work: Work, runs: Sequence[Run], instances: Sequence[Instance], seconds: float
    ) -> Fault | None:
        try:
            with self._assignment.watchdog.limit(seconds):
                work(runs, instances)
        except TimeLimit as error:
            self._shared.reconnect()
            return Fault.of(error)
        except (Exception, SystemExit) as error:
            if isinstance(error, TryLater) or is_outage(getattr(error, "orig", error)):
                raise
            return Fault.of(error)
        return None

    def _record(self, run_id: int, span: range, fault: Fault) -> None:
        if not self._failures[run_id]:
            logger.error("Run %d failed to %s\n%s", run_id, self._scope.stage, fault.traceback)
        self._failures[run_id].append(Failure(Piece(span, [run_id]), fault))
        failed, hangs_and_crashes, *_ = self._tallies[run_id]
        self._tallies[run_id] = Tally(failed + len(span), hangs_and_crashes + fault.hung_or_crashed)
        if fault.stops_run or self._tallies[run_id].is_hopeless:
            self.give_up(run_id, fault)

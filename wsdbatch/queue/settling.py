"""The ways in which a lease ends, and how its job then moves on.

Each function gives the number of chunks that it has made available, so that as many workers can be
woken. Each raises `LeaseLost`, and changes nothing, if the lease has already ended.
"""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Engine, func, insert, select, text, update

from wsdbatch.queue.chunks import Failure, Fault, Lease, Outcome, Piece
from wsdbatch.queue.leases import MAX_ATTEMPTS, job_transaction, update_chunk, writing
from wsdbatch.queue.planning import OnFailure
from wsdbatch.store.tables import chunks, jobs

Review = Callable[[Connection, Lease], Sequence[Failure]]
"""Called as each chunk ends, one at a time in a job, to find faults that span several chunks."""

_LONGEST_ERROR, _LONGEST_TRACEBACK = 2000, 10_000  # characters
_STAGE_GOES_ON = """
    select true from chunks
    where job_id = :job_id and stage = :stage and state <> 'done' and state <> 'failed'
    order by start desc limit 1
"""
# The first stage that has chunks still to do, or whose failures keep the later ones from starting.
_NEXT_STAGE = """
    select stage, count(*) filter (where state <> 'failed')
    from chunks join stages using (job_id)
    where job_id = :job_id and number = stage
        and state <> 'done' and (state <> 'failed' or on_failure = 'stop')
    group by stage order by stage limit 1
"""


def complete(engine: Engine, lease: Lease, outcome: Outcome, review: Review) -> int:
    """Store the results. Each piece that failed becomes a chunk, for `resume` to try again."""
    with writing(engine, lease) as connection:
        outcome.commit(connection)
        _release(connection, lease, "done")
        _add_failed_chunks(connection, lease, outcome.failures)
        return _move_job_on(connection, lease, review)


def fail(
    engine: Engine,
    lease: Lease,
    fault: Fault,
    pieces: Sequence[Piece],
    review: Review,
    *,
    retry: bool,
) -> int:
    """Queue the chunk again: as it is the first time, and then in pieces, to find what is to blame.

    What cannot be divided is given up after its last attempt, or at once without `retry`.
    """
    with job_transaction(engine, lease.job_id) as connection:
        if lease.on_failure == OnFailure.IGNORE:
            _release(connection, lease, "done", fault)
        elif len(pieces) > 1 and (lease.attempts > 1 or not retry):
            # The pieces have failed once already, as parts of the whole.
            first, *others = (_columns(lease, piece) | {"attempts": 1} for piece in pieces)
            _release(connection, lease, "queued", fault, **first)
            connection.execute(insert(chunks), others)
            return len(pieces)
        elif retry and lease.attempts < MAX_ATTEMPTS:
            _release(connection, lease, "queued", fault)
        else:
            _release(connection, lease, "failed", fault)
        return _move_job_on(connection, lease, review)


def put_back(engine: Engine, lease: Lease, fault: Fault | None) -> int:
    """Queue the chunk again after a fault that was not its own, and so costs it no attempt."""
    with job_transaction(engine, lease.job_id) as connection:
        _release(connection, lease, "queued", fault, attempts=chunks.c.attempts - 1)
    return 1


def postpone(engine: Engine, lease: Lease, reason: str, seconds: float) -> int:
    """The same, and pause the whole job, whose other chunks would wait for the same thing."""
    with job_transaction(engine, lease.job_id) as connection:
        _release(connection, lease, "queued", attempts=chunks.c.attempts - 1)
        until = func.greatest(jobs.c.paused_until, func.now() + timedelta(seconds=seconds))
        _update_job(connection, lease, paused_until=until, waiting_for=_storable(reason))
    return 0


def _release(
    connection: Connection, lease: Lease, state: str, fault: Fault | None = None, **values: Any
) -> None:
    update_chunk(connection, lease, state=state, token=None, **_fault_columns(fault), **values)


def _add_failed_chunks(connection: Connection, lease: Lease, failures: Sequence[Failure]) -> None:
    failed = {"state": "failed", "attempts": lease.attempts}
    rows = [_columns(lease, piece) | _fault_columns(fault) | failed for piece, fault in failures]
    if rows:
        connection.execute(insert(chunks), rows)


def _columns(lease: Lease, piece: Piece) -> dict[str, Any]:
    span = {"start": piece.span.start, "stop": piece.span.stop}
    return {"job_id": lease.job_id, "stage": lease.stage, "run_ids": list(piece.run_ids), **span}


def _fault_columns(fault: Fault | None) -> dict[str, Any]:
    if fault is None:
        return {"error": None, "traceback": None, "hung_or_crashed": False}
    return {
        "error": _storable(fault.error),
        "traceback": fault.traceback and _storable(fault.traceback, _LONGEST_TRACEBACK),
        "hung_or_crashed": fault.hung_or_crashed,
    }


def _storable(message: str, longest: int = _LONGEST_ERROR) -> str:
    """PostgreSQL's text can hold no NUL, and no half of a surrogate pair."""
    return message[:longest].replace("\0", "").encode(errors="replace").decode()


def _update_job(connection: Connection, lease: Lease, **values: Any) -> None:
    connection.execute(update(jobs).where(jobs.c.id == lease.job_id).values(values))


def _move_job_on(connection: Connection, lease: Lease, review: Review) -> int:
    """If the stage has ended, start the next one or finish the job."""
    stage = {"job_id": lease.job_id, "stage": lease.stage}
    # One worker at a time, so that the last to finish sees what the others have committed.
    connection.execute(text("select from jobs where id = :job_id for no key update"), stage)
    _add_failed_chunks(connection, lease, review(connection, lease))
    if connection.scalar(text(_STAGE_GOES_ON), stage):
        return 0
    next_stage, chunks_left = connection.execute(text(_NEXT_STAGE), stage).first() or (None, 0)
    if chunks_left:
        _update_job(connection, lease, stage=next_stage)
    else:
        failed = select(chunks.c.id).filter_by(job_id=lease.job_id, state="failed").limit(1)
        state = "failed" if connection.scalar(failed) else "done"
        _update_job(connection, lease, state=state, finished_at=func.now())
    return int(chunks_left)

"""Writes finished runs to a job file. It holds no text and no gold senses."""

import io
import math
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Connection, Engine, select

from wsdbatch import __version__
from wsdbatch.analysis.results import runs_of
from wsdbatch.analysis.sharing.job_file import (
    FORMAT,
    MANIFEST,
    Manifest,
    SharedAnswer,
    SharedJob,
    SharedRun,
)
from wsdbatch.errors import UsageError
from wsdbatch.files.output import output_stream
from wsdbatch.store import resources
from wsdbatch.store.corpora import is_corpus
from wsdbatch.store.names import Reference
from wsdbatch.store.queries import stream
from wsdbatch.store.results import only_finished
from wsdbatch.store.tables import jobs

_ANSWERS = """
    select name, label, tied, backed_off, reason, details, gold_was_seen, confidence, labels, scores
    from answers
    join instances on (instances.dataset_id, number) = (:dataset_id, instance)
    left join candidate_lists as lists on (lists.dataset_id, id) = (:dataset_id, candidate_list)
    where run_id = :run_id order by instance
"""


def export_jobs(engine: Engine, jobs_or_names: Sequence[Reference], path: Path) -> int:
    """Gives the number of runs."""
    # One snapshot, so that a job that is removed meanwhile is not written in part.
    with engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        runs = only_finished(runs_of(connection, jobs_or_names))
        shared = {run.id: _shared(connection, run) for run in runs}
        of_job = defaultdict(list)
        for run in runs:
            of_job[run.job_id].append(shared[run.id])
        titles = dict(connection.execute(select(jobs.c.id, jobs.c.title)).all())
        listed = [SharedJob(titles[job_id], its_runs) for job_id, its_runs in of_job.items()]
        encode = msgspec.json.Encoder().encode
        with (
            output_stream(path) as output,
            zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            archive.writestr(MANIFEST, encode(Manifest(FORMAT, f"wsdbatch {__version__}", listed)))
            for run in runs:
                member: Any = archive.open(shared[run.id].member, "w", force_zip64=True)
                with io.BufferedWriter(member) as lines:
                    lines.writelines(encode(one) + b"\n" for one in _answers(connection, run))
    return len(runs)


def _shared(connection: Connection, run: Any) -> SharedRun:
    if is_corpus((dataset := resources.by_id(connection, run.dataset_id)).details):
        advice = f"`wsdbatch dataset export {dataset.name} --run {run.id}` writes it tagged"
        raise UsageError(f"run {run.id} is on running text, which a job file cannot hold; {advice}")
    named = {**run._mapping, "dataset": dataset.name}
    return SharedRun(*(named[field] for field in SharedRun.__struct_fields__))


def _answers(connection: Connection, run: Any) -> Iterator[SharedAnswer]:
    rows = stream(connection, _ANSWERS, run_id=run.id, dataset_id=run.dataset_id)
    for *fields, labels, scores in rows.values:
        answer = SharedAnswer(*fields)
        # JSON has no number for infinity.
        written: Any = (score if math.isfinite(score) else str(score) for score in scores or [])
        answer.scores = dict(zip(labels or [], written, strict=True))
        yield answer

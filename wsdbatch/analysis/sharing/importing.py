"""Adds the jobs of a file to the database: all of them, or none."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from sqlalchemy import Connection, Engine, insert, select

from wsdbatch.analysis.sharing.job_file import JobFile, SharedJob, SharedRun, open_job_file
from wsdbatch.catalogue import loading
from wsdbatch.catalogue.built_in import DATASETS
from wsdbatch.common.checksums import sign
from wsdbatch.common.progress import notice
from wsdbatch.common.wording import counted
from wsdbatch.errors import UsageError
from wsdbatch.methods.evidence import Answer
from wsdbatch.methods.parameters import DATASET
from wsdbatch.queue.planning import create_job, finish_job
from wsdbatch.scoring.scorer import credits
from wsdbatch.store import resources
from wsdbatch.store.answers import Graded, save_answers
from wsdbatch.store.database import lock
from wsdbatch.store.datasets import inventory_of, load_label_map
from wsdbatch.store.names import checked_name, runs_named
from wsdbatch.store.queries import ROWS_AT_ONCE
from wsdbatch.store.resources import Resource
from wsdbatch.store.runs import NO_CODE, runs_where, signatures_read
from wsdbatch.store.tables import answers, instances, runs

_Weights = dict[str, Annotated[float, msgspec.Meta(ge=0, le=1)]]


def import_jobs(engine: Engine, path: Path, prefix: str = "") -> list[int]:
    """Gives the ids that the file's jobs have here."""
    with open_job_file(path) as file:
        shared = [run for job in file.jobs for run in job.runs]
        for run in shared:
            _check(run, file)
            if run.name or prefix:
                run.name = checked_name(prefix + (run.name or run.method), run.method)
        datasets = {run.signed["dataset"]: _dataset(engine, run, file) for run in shared}
        with engine.begin() as connection:
            lock(
                connection, "job import"
            )  # so that one file, imported twice at once, is added once
            present = [_twin(connection, job, file) for job in file.jobs]
            for job, job_id in zip(file.jobs, present, strict=True):
                for run in job.runs if job_id is None else []:
                    _require_free_name(connection, run, shared)
            job_ids = [
                job_id or _add_job(connection, job, datasets, file)
                for job, job_id in zip(file.jobs, present, strict=True)
            ]
    added = present.count(None)
    notice(f"Added {counted(added, 'job')}; {len(present) - added:,} here already")
    return job_ids


def _check(run: SharedRun, file: JobFile) -> None:
    signed, params = run.signed, run.signed.get("params", {})
    is_whole = isinstance(signed.get("dataset"), str) and isinstance(params, dict)
    is_whole = is_whole and params.keys() <= run.params.keys() and signed.get("pos") == run.pos
    if not (is_whole and run.pos and sign(signed) == run.signature):
        raise file.fault(f"the signature of run {run.id} does not match its description")


def _dataset(engine: Engine, run: SharedRun, file: JobFile) -> Resource:
    """The very same data, under whatever name. A built-in set is loaded if it has to be."""
    if run.dataset in DATASETS:
        loading.ensure(engine, DATASET, run.dataset)
    with engine.connect() as connection:
        stored = sorted(resources.listed(connection, DATASET), key=lambda s: s.name != run.dataset)
    if same := [dataset for dataset in stored if dataset.checksum == run.signed["dataset"]]:
        return same[0]
    if stored and stored[0].name == run.dataset:
        checksums = f"checksum {run.signed['dataset'][:12]}, not {(stored[0].checksum or '')[:12]}"
        problem = f"its runs are on another version of {run.dataset} ({checksums})"
    else:
        problem = f"its runs are on {run.dataset}, which is not here"
    raise file.fault(f"{problem}; first import the sender's data set, under any name")


def _twin(connection: Connection, job: SharedJob, file: JobFile) -> int | None:
    """A job here that has the runs already: the same names, signatures and answers."""
    job_ids = []
    for run in job.runs:
        alike = (runs.c.signature == run.signature) & runs.c.name.is_not_distinct_from(run.name)
        if not (done := [one for one in runs_where(connection, alike) if one.state == "done"]):
            return None
        labels = [answer.label for _, answer in file.answers(run)]
        same = [one.job_id for one in done if _labels(connection, one.id) == labels]
        if not same:
            notice(f"Run {done[-1].id} has the signature of one in the file, but other answers")
            return None
        job_ids.append(same[-1])
    return int(job_ids[0])


def _labels(connection: Connection, run_id: int) -> list[str | None]:
    in_order = select(answers.c.label).filter_by(run_id=run_id).order_by(answers.c.instance)
    return list(connection.scalars(in_order))


def _require_free_name(connection: Connection, run: SharedRun, shared: list[SharedRun]) -> None:
    """Or a colleague's `ours` would take the place of one's own in every table."""
    signatures = {one.signature for one in shared}
    for other in runs_named(connection, run.name) if run.name else []:
        is_same_system = all(other.signed.get(k) == run.signed.get(k) for k in ("code", "params"))
        is_on_other_data = other.signed["dataset"] != run.signed["dataset"]
        is_in_file = other.signature in signatures
        if other.name and not (is_in_file or (is_same_system and is_on_other_data)):
            advice = "give the file's systems a --prefix, such as ana-"
            raise UsageError(f"run {other.id} here is called {other.name} too; {advice}")


def _add_job(
    connection: Connection, job: SharedJob, datasets: Mapping[str, Resource], file: JobFile
) -> int:
    used = [datasets[run.signed["dataset"]] for run in job.runs]
    title = f"job import: {job.title.removeprefix('job import: ')}"
    job_id = create_job(connection, title, NO_CODE, [dataset.id for dataset in used])
    for run, dataset in zip(job.runs, used, strict=True):
        wanted = select(instances.c.name, instances.c.number, instances.c.gold).where(
            instances.c.dataset_id == dataset.id, instances.c.pos.in_(run.pos)
        )
        unanswered = {name: (number, gold) for name, number, gold in connection.execute(wanted)}
        row = msgspec.structs.asdict(run) | {
            "job_id": job_id,
            "dataset_id": dataset.id,
            "inventory": inventory_of(connection, dataset.id),
            "total": len(unanswered),
            "params": run.params | _local_ids(connection, run),
            "reused": True,
        }
        del row["id"], row["dataset"]
        run_id = connection.scalars(insert(runs).values(row).returning(runs.c.id)).one()
        graded = _graded(connection, run, run_id, dataset, unanswered, file)
        while batch := list(islice(graded, 10 * ROWS_AT_ONCE)):
            save_answers(connection, dataset.id, batch)
        if unanswered or not row["total"]:  # running text has no rows of instances
            raise file.fault(f"{counted(len(unanswered), 'instance')} missing", run.member)
    finish_job(connection, job_id)
    return job_id


def _local_ids(connection: Connection, run: SharedRun) -> dict[str, str]:
    """For the runs that it read. One that is not here is shown by the start of its signature."""

    def local(signature: Any) -> str:
        found = runs_where(connection, runs.c.signature == str(signature))
        done = [one.id for one in found if one.state == "done"]
        return str(done[-1]) if done else f"#{str(signature)[:8]}"

    return {k: "+".join(map(local, listed)) for k, listed in signatures_read(run.signed).items()}


def _graded(
    connection: Connection,
    run: SharedRun,
    run_id: int,
    dataset: Resource,
    unanswered: dict[str, tuple[int, list[str]]],
    file: JobFile,
) -> Iterator[Graded]:
    """It takes each instance out of `unanswered`."""
    groups = load_label_map(connection, dataset.id).groups
    for line, one in file.answers(run):
        if one.instance not in unanswered:
            problem = f"{one.instance[:100]!r} comes twice, or is no instance of this run"
            raise file.fault(problem, run.member, line)
        number, gold = unanswered.pop(one.instance)
        weights = {one.label: 1.0} if one.label else {}
        if "answers" in run.signed and one.details:
            try:
                weights = msgspec.convert(one.details.get("weights"), _Weights)
            except msgspec.ValidationError as error:
                raise file.fault(str(error), run.member, line) from None
            if abs(sum(weights.values()) - 1) > 1e-6:
                raise file.fault("the weights do not add up to 1", run.member, line)
        scores = {label: float(score) for label, score in one.scores.items()}
        answer = Answer(
            one.label, one.tied, one.backed_off, one.reason, one.details, scores, one.confidence
        )
        yield Graded(run_id, number, answer, one.gold_was_seen, credits(weights, gold, groups))

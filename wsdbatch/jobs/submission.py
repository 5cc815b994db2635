"""Turns a request for an evaluation into a job with signed runs."""

from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, insert

from wsdbatch.common.checksums import sign
from wsdbatch.common.progress import notice
from wsdbatch.jobs.forecast import announce_calls
from wsdbatch.jobs.input_runs import input_runs
from wsdbatch.jobs.preparation import Prepared, prepare
from wsdbatch.jobs.request import Request
from wsdbatch.jobs.stage_plans import plan_stages
from wsdbatch.methods.method import OUTSIDE_SERVICE, Method
from wsdbatch.methods.parameters import DATASET
from wsdbatch.methods.registry import code_version, code_with_libraries
from wsdbatch.methods.sampling import without_full_sample
from wsdbatch.queue.planning import StagePlan, add_stages, create_job, finish_job
from wsdbatch.queue.steering import RESUMABLE
from wsdbatch.queue.worker import live_offers
from wsdbatch.services.connection import Service
from wsdbatch.store.runs import job_with_only, reuse_answers
from wsdbatch.store.tables import runs


def submit(service: Service, request: Request, *, join_earlier: bool = False) -> int:
    """Store the job whole or not at all, wake the workers, and give the job's id.

    With `join_earlier`, that of an earlier job with the same single run will do, finished or not.
    """
    of_datasets = prepare(service.engine, request)
    with service.engine.begin() as connection:
        offers = live_offers(connection)
        code_needed = _code_needed(service, request.method, offers)
        rows = [_describe_runs(connection, request, one, code_needed) for one in of_datasets]
        first = rows[0][0]
        # An outside service is no part of a signature, and may answer otherwise by now.
        is_repeatable = not any(OUTSIDE_SERVICE in row["uses"] for some in rows for row in some)
        states = ["done", *RESUMABLE] if is_repeatable else RESUMABLE
        if join_earlier and (
            earlier := job_with_only(connection, first["dataset_id"], first["signature"], states)
        ):
            return earlier
        if of_datasets[0].variants[0].makes_calls:
            announce_calls(service.engine, of_datasets, rows)
        used = [one.id for prepared in of_datasets for one in prepared.loaded.values()]
        job_id = create_job(connection, request.title, code_needed, used)
        creation = insert(runs).returning(runs.c.id, sort_by_parameter_order=True)
        methods = []  # for each data set, by the id of their run
        for prepared, its_rows in zip(of_datasets, rows, strict=True):
            ids = connection.scalars(creation, [row | {"job_id": job_id} for row in its_rows])
            methods.append(dict(zip(ids, prepared.variants, strict=True)))

        reused = reuse_answers(connection, job_id) if is_repeatable and not request.fresh else []
        if reused:
            notice(
                f"{len(reused)} of {sum(map(len, methods))} runs reuse the answers of earlier ones"
            )
        plans: list[StagePlan] = []
        for (scored, _, loaded, *_), of_dataset in zip(of_datasets, methods, strict=True):
            to_do = {id_: method for id_, method in of_dataset.items() if id_ not in reused}
            plans += plan_stages(connection, to_do, scored, loaded, request.chunk_size)
        if not plans:
            finish_job(connection, job_id)
            return job_id
        add_stages(connection, job_id, plans)
    if service.private and offers and code_needed not in offers:
        notice("Restarting the workers, which do not have this code yet")
        service.private.restart_workers()
    service.broker.wake(code_needed, len(plans[0].spans))
    return job_id


def _code_needed(service: Service, method: str, offers: set[str]) -> str:
    """Shared workers may have other libraries than this machine, and theirs are what counts."""
    here = code_with_libraries(method)
    if service.private or here in offers:
        return here
    return max((one for one in offers if one.startswith(f"{code_version(method)} ")), default=here)


def _describe_runs(
    connection: Connection, request: Request, prepared: Prepared, code_needed: str
) -> list[dict[str, Any]]:
    """A row of `runs` for each variant, signed with all that its answers depend on."""
    scored, code = prepared.scored, code_version(request.method)
    common = {
        "dataset_id": scored.dataset.id,
        "inventory": prepared.lexicon.inventory.name,
        "pos": scored.pos,
        "total": scored.total,
        "method": request.method,
        "name": request.name and request.name.strip(),
    }
    rows = []
    for variant in prepared.variants:
        inputs = input_runs(connection, variant)
        signed = {"code": code, "libraries": code_needed.removeprefix(code).split()}
        signed |= _depends_on(variant, prepared, inputs)
        inherited = (use for listed in inputs.values() for run in listed for use in run.uses)
        uses = list(dict.fromkeys([*variant.uses, *inherited]))
        own = {"params": asdict(variant), "uses": uses, "signed": signed, "signature": sign(signed)}
        rows.append(common | own)
    return rows


def _depends_on(
    variant: Method, prepared: Prepared, inputs: dict[str, list[Any]]
) -> dict[str, Any]:
    """All but the code. Other runs stand there by their signatures, since ids are a database's."""
    scored, lexicon, loaded, _, other_inventories, _ = prepared
    signatures = {name: [run.signature for run in listed] for name, listed in inputs.items()}
    signed = {
        "params": without_full_sample(asdict(variant)) | signatures,
        "inventory": [lexicon.inventory.name, lexicon.checksum],
        "resources": {use: loaded[name].checksum for use, name in variant.resources.items()},
        "dataset": scored.dataset.checksum,
        "pos": scored.pos,
    }
    if others := {
        use: other_inventories[name]
        for use, (namespace, name) in variant.resources.items()
        if namespace == DATASET and name in other_inventories
    }:
        signed["other_inventories"] = others
    if prepared.leaves_out(variant):
        signed["left_out_of_training"] = scored.dataset.checksum
    return signed

"""Turns a request for an evaluation into a job with signed runs."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Connection, insert

from wsdbatch.catalogue import loading
from wsdbatch.common.checksums import sign
from wsdbatch.common.progress import notice
from wsdbatch.datasets.labels import OWN_TEXT
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import require_needs
from wsdbatch.jobs.request import Request
from wsdbatch.jobs.stage_plans import Scored, plan_stages
from wsdbatch.jobs.suitability import report_words_not_tagged, require_teachable
from wsdbatch.methods.method import Method
from wsdbatch.methods.parameters import DATASET, TRAINED
from wsdbatch.methods.registry import code_version, code_with_libraries
from wsdbatch.queue.planning import add_stages, create_job, finish_job
from wsdbatch.queue.worker import live_offers
from wsdbatch.services.connection import Service
from wsdbatch.store import resources, trained
from wsdbatch.store.datasets import (
    instance_count,
    load_label_map,
    present_parts_of_speech,
)
from wsdbatch.store.overlap import is_coincidence, shared_instances
from wsdbatch.store.resources import Resource
from wsdbatch.store.runs import find_run, job_with_only, reuse_answers
from wsdbatch.store.tables import runs
from wsdbatch.text.lexicon import Lexicon

Loaded = Mapping[tuple[str, str], Resource]
"""Resources by namespace and name."""


def submit(service: Service, request: Request, *, join_earlier: bool = False) -> int:
    """Store the job whole or not at all, wake the workers, and give the job's id.

    With `join_earlier`, that of an earlier job with the same single run will do, finished or not.
    """
    dataset, lexicon = _load_scored(service, request)
    request = replace(request, inventory=lexicon.inventory)
    loaded = _load_resources(service, request, lexicon)
    with service.engine.begin() as connection:
        pos = present_parts_of_speech(connection, dataset, request.pos)
        scored = Scored(dataset, pos, instance_count(connection, dataset, pos))
        offers = live_offers(connection)
        code_needed = _code_needed(service, request.method, offers)
        rows = _describe_runs(connection, request, scored, loaded, lexicon, code_needed)
        if join_earlier and (
            earlier := job_with_only(connection, dataset.id, rows[0]["signature"])
        ):
            return earlier
        job_id = create_job(
            connection, request.title, code_needed, [one.id for one in loaded.values()]
        )
        creation = insert(runs).returning(runs.c.id, sort_by_parameter_order=True)
        run_ids = connection.scalars(creation, [row | {"job_id": job_id} for row in rows]).all()
        methods = dict(zip(run_ids, request.variants, strict=True))

        reused = [] if request.fresh else reuse_answers(connection, job_id)
        if reused:
            notice(f"{len(reused)} of {len(methods)} runs reuse the answers of earlier ones")
        to_do = {run_id: method for run_id, method in methods.items() if run_id not in reused}
        if not to_do:
            finish_job(connection, job_id)
            return job_id
        plans = list(plan_stages(connection, to_do, scored, loaded, request.chunk_size))
        add_stages(connection, job_id, plans)
    if service.private and offers and code_needed not in offers:
        notice("Restarting the workers, which do not have this code yet")
        service.private.restart_workers()
    service.broker.wake(code_needed, len(plans[0].spans))
    return job_id


def _load_scored(service: Service, request: Request) -> tuple[Resource, Lexicon]:
    """The data set, with its lexicon. Every name is checked before anything is loaded."""
    names = request.resource_names()
    for name in [(DATASET, request.dataset), *names]:
        loading.check_name(service.engine, *name)
    dataset = loading.ensure(service.engine, *names[0])
    if dataset.name != request.dataset.lower():
        notice(
            f"Cross-validating on the training set {dataset.name}; {request.dataset} is not used"
        )
    return dataset, loading.lexicon_of(service.engine, dataset.id)


def _load_resources(service: Service, request: Request, lexicon: Lexicon) -> Loaded:
    for variant in request.variants:
        require_needs(variant.needs, request.method, lexicon.inventory)
    return {
        name: loading.ensure_suitable(service.engine, *name, lexicon)
        for name in request.resource_names()
    }


def _code_needed(service: Service, method: str, offers: set[str]) -> str:
    """Shared workers may have other libraries than this machine, and theirs are what counts."""
    here = code_with_libraries(method)
    if service.private or here in offers:
        return here
    return max((one for one in offers if one.startswith(f"{code_version(method)} ")), default=here)


def _describe_runs(
    connection: Connection,
    request: Request,
    scored: Scored,
    loaded: Loaded,
    lexicon: Lexicon,
    code_needed: str,
) -> list[dict[str, Any]]:
    """A row of `runs` for each variant, signed with all that its answers depend on."""
    dataset, inventory = scored.dataset, lexicon.inventory.name
    other_inventories = {}  # by the name of a training set
    for namespace, name in request.resource_names()[1:]:
        if namespace == DATASET:
            training = loaded[namespace, name]
            taught = loading.lexicon_of(connection.engine, training.id)
            require_teachable(connection, request.variants[0], training, taught, lexicon)
            if taught.inventory.name != inventory:
                other_inventories[name] = [taught.inventory.name, taught.checksum]
        elif namespace == TRAINED:
            _require_unseen(connection, loaded[namespace, name], dataset)
    training_sets = sorted({name for v in request.variants for name in _trained_on_whole(v)})
    if load_label_map(connection, dataset.id).style == OWN_TEXT:
        for name in training_sets:
            report_words_not_tagged(connection, loaded[DATASET, name], dataset, lexicon)
        training_sets = []  # there is no score to flatter
    elif request.variants[0].trains_once:
        training_sets = [
            name for name in training_sets if _may_leak(connection, loaded[DATASET, name], dataset)
        ]
    overlapping = {n for n in training_sets if _overlaps(connection, loaded[DATASET, n], dataset)}

    code = code_version(request.method)
    rows = []
    for variant in request.variants:
        signed = {
            "code": code,
            "libraries": code_needed.removeprefix(code).split(),
            "params": asdict(variant),
            "inventory": [inventory, lexicon.checksum],
            "resources": {use: loaded[name].checksum for use, name in variant.resources.items()},
            "dataset": dataset.checksum,
            "pos": scored.pos,
        }
        if others := {
            use: other_inventories[name]
            for use, (namespace, name) in variant.resources.items()
            if namespace == DATASET and name in other_inventories
        }:
            signed["other_inventories"] = others
        if _trained_on_whole(variant) & overlapping:
            signed["left_out_of_training"] = dataset.checksum
        inputs = [_input_run(connection, run_id, scored) for run_id in variant.input_runs]
        if inputs:
            signed["runs"] = [run.signature for run in inputs]
        uses = dict.fromkeys([*variant.uses, *(use for run in inputs for use in run.uses)])
        rows.append(
            {
                "dataset_id": dataset.id,
                "inventory": inventory,
                "pos": scored.pos,
                "total": scored.total,
                "method": request.method,
                "params": asdict(variant),
                "uses": list(uses),
                "signed": signed,
                "signature": sign(signed),
            }
        )
    return rows


def _require_unseen(connection: Connection, model: Resource, scored: Resource) -> None:
    """As far as can be told: a model may have learnt from a data set that is not stored here."""
    origin = trained.origin_of(model)
    if origin.left_out == scored.checksum:
        return
    for dataset in resources.listed(connection, DATASET):
        if dataset.checksum in origin.learnt_from and _may_leak(connection, dataset, scored):
            problem = f"{model.name} has learnt from {dataset.name}, which shares text with"
            raise UsageError(f"{problem} {scored.name}; train={dataset.name} leaves that text out")


def _may_leak(connection: Connection, training: Resource, scored: Resource) -> bool:
    """Untagged text has no score to flatter."""
    has_gold = load_label_map(connection, scored.id).style != OWN_TEXT
    return has_gold and not is_coincidence(connection, training.id, scored.id)


def _input_run(connection: Connection, run_id: int, scored: Scored) -> Any:
    """A run whose answers another reads. It need not be done yet."""
    run = find_run(connection, run_id)
    same_data = resources.by_id(connection, run.dataset_id).checksum == scored.dataset.checksum
    if not (same_data and set(scored.pos) <= set(run.pos)):
        raise UsageError(f"run {run_id} does not cover these instances of {scored.dataset.name}")
    return run


def _trained_on_whole(variant: Method) -> set[str]:
    """The names of the data sets that it learns from other than in folds."""
    return {
        name
        for parameter, (namespace, name) in variant.resources.items()
        if namespace == DATASET and parameter != variant.cross_validated
    }


def _overlaps(connection: Connection, training: Resource, scored: Resource) -> bool:
    """Whether some training instances are to be left out. If most would be, that is a mistake."""
    contexts, same = shared_instances(connection, training.id, scored.id)
    where = f"of the training set {training.name} are in {scored.name}"
    if 2 * contexts > training.details["instances"]:
        advice = "so the method would see their answers; train on other data, or use folds=5"
        raise UsageError(f"{contexts:,} instances {where}, {advice}")
    if same:
        notice(f"{same:,} instances {where}, and are left out of training")
    if contexts > same:
        notice(f"{contexts - same:,} contexts {where} under other ids, and are kept")
    return bool(same)

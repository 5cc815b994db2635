"""Turns a request for an evaluation into runs, signatures and stages."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from sqlalchemy import Connection, insert

from wsdbatch.catalogue import loading
from wsdbatch.common.checksums import sign
from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.jobs.request import Request
from wsdbatch.methods.base import Learner, Method
from wsdbatch.methods.parameters import DATASET
from wsdbatch.methods.registry import code_version
from wsdbatch.queue.planning import Stage, add_stages, create_job, cut, finish_job, pack
from wsdbatch.services.connection import Service
from wsdbatch.store.datasets import present_parts_of_speech, require_gold, word_ranges
from wsdbatch.store.overlap import shared_instances
from wsdbatch.store.resources import Resource
from wsdbatch.store.reuse import reuse_answers
from wsdbatch.store.tables import runs

CHUNKS_WANTED = 64  # enough to keep a few dozen workers busy, and to lose little in a crash
SMALLEST_CHUNK, LARGEST_CHUNK = 200, 1000  # instances; a chunk costs as much as some 50 of lesk
MAX_ANSWERS = 20_000  # in a chunk, over all the runs of a sweep


def submit(service: Service, request: Request) -> int:
    """Store the job whole or not at all, wake the workers, and give the job's id."""
    engine, variants, names = service.engine, request.variants, request.resource_names()
    for name in [(DATASET, request.dataset), *names]:
        loading.check_name(engine, *name)
    loaded = {name: loading.ensure(engine, *name) for name in names}
    dataset, lexicon = loaded[names[0]], loading.ensure_lexicon(engine)

    with engine.begin() as connection:
        pos = present_parts_of_speech(connection, dataset, request.pos)
        words = word_ranges(connection, dataset.id, pos)
        training = [loaded[name].id for name in names[1:] if name[0] == DATASET]
        for dataset_id in training:
            require_gold(connection, dataset_id, "learn from")
        whole = {name for variant in variants for name in _trained_on_whole(variant)}
        overlapping = {
            n for n in sorted(whole) if _overlaps(connection, loaded[DATASET, n], dataset)
        }
        needs = code_version(request.method)
        job_id = create_job(connection, request.title, needs, [one.id for one in loaded.values()])
        run = {"job_id": job_id, "dataset_id": dataset.id, "method": request.method, "pos": pos}
        run["total"] = sum(map(len, words))
        rows = []
        for variant in variants:
            signed = {
                "code": needs,
                "params": asdict(variant),
                "lexicon": lexicon.checksum,
                "resources": {k: loaded[v].checksum for k, v in variant.resources.items()},
                "dataset": dataset.checksum,
                "pos": pos,
            }
            if _trained_on_whole(variant) & overlapping:
                signed["left_out_of_training"] = dataset.checksum
            described = {"params": asdict(variant), "uses": list(variant.uses)}
            rows.append(run | described | {"signed": signed, "signature": sign(signed)})
        connection.execute(insert(runs), rows)
        reused = [] if request.fresh else reuse_answers(connection, job_id)
        if reused:
            notice(f"{len(reused)} of {len(variants)} runs reuse the answers of earlier ones")
        if len(reused) == len(variants):
            finish_job(connection, job_id)
            return job_id
        planned = list(_stages(variants, words, request.chunk_size))
        if variants[0].encodes_ahead:
            from wsdbatch.tasks import encoding  # slow to import

            planned[:0] = encoding.stages(connection, dataset.id, training, pos, words)
        add_stages(connection, job_id, planned)
    service.renew_workers(needs)
    service.wake(needs, len(planned[0].spans))
    return job_id


def _trained_on_whole(variant: Method) -> set[str]:
    folded = "train" if isinstance(variant, Learner) and variant.folds else None
    named = variant.resources.items()
    return {name for use, (namespace, name) in named if namespace == DATASET and use != folded}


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


def _stages(
    variants: Sequence[Method], words: Sequence[range], size: int | None
) -> Iterator[Stage]:
    if size is None:
        even = sum(map(len, words)) // CHUNKS_WANTED
        size = min(max(even, SMALLEST_CHUNK), LARGEST_CHUNK, MAX_ANSWERS // len(variants))
    whole_words = pack(words, size)
    if isinstance(variants[0], Learner):
        # Not essential: if one word cannot be trained, the others are still scored.
        yield Stage("train", {}, whole_words, essential=False)
    yield Stage("score", {}, cut(whole_words, size))

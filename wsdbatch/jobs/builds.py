"""Submitting a build of a word space or a thesaurus. The corpus is uploaded in shards."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from typing import Any

from wsdbatch.catalogue import loading
from wsdbatch.errors import WsdError
from wsdbatch.queue.planning import StagePlan, add_stages, create_job, cut
from wsdbatch.services.connection import Service
from wsdbatch.spaces.recipe import Recipe
from wsdbatch.store import resources
from wsdbatch.store.parts import Parts
from wsdbatch.tasks.builds.shards import CODE_VERSION, pack
from wsdbatch.text.conllu import ParsedSentence
from wsdbatch.text.corpora import shards

SENTENCES_IN_SHARD = 20_000
EACH_SHARD, ONCE = True, False  # how often a task of a build is done


def submit_space(service: Service, name: str, lines: Iterable[str], recipe: Recipe) -> int:
    tasks = {"lemmatise": EACH_SHARD, "choose words": ONCE, "count": EACH_SHARD, "merge": ONCE}
    return _submit(service, "space", name, shards(lines), tasks, asdict(recipe))


def submit_thesaurus(
    service: Service, name: str, parsed: Iterator[ParsedSentence], min_count: int, neighbours: int
) -> int:
    def next_shard() -> list[Any]:
        return [sentence.nodes for sentence in islice(parsed, SENTENCES_IN_SHARD)]

    tasks = {"count triples": EACH_SHARD, "compare words": ONCE}
    recipe = {"min_count": min_count, "neighbours": neighbours}
    return _submit(service, "thesaurus", name, iter(next_shard, []), tasks, recipe)


def _submit(
    service: Service,
    kind: str,
    name: str,
    corpus: Iterable[Any],
    tasks: Mapping[str, bool],
    recipe: Mapping[str, Any],
) -> int:
    loading.check_new_name(service.engine, kind, name)
    inventory = loading.ensure_lexicon(service.engine).inventory.name
    with service.engine.begin() as connection:
        resource_id = resources.create(connection, kind, name)
        job_id = create_job(connection, f"{kind} build {name}", CODE_VERSION, [resource_id])
        settings = {setting: value for setting, value in recipe.items() if value}
        resources.describe(connection, resource_id, {"recipe": settings, "job_id": job_id})
        count = 0
        for count, shard in enumerate(corpus, 1):
            Parts(job_id, "text").put(connection, count - 1, pack(shard))
        if not count:
            raise WsdError("the corpus has no text")
        spec = {
            "resource_id": resource_id,
            "inventory": inventory,
            "shards": count,
            "recipe": recipe,
        }
        spans = {EACH_SHARD: cut([range(count)], 1), ONCE: [range(1)]}
        plans = (StagePlan(task, task, spec, spans[how_often]) for task, how_often in tasks.items())
        add_stages(connection, job_id, plans)
    service.broker.wake(CODE_VERSION)
    return job_id

"""Submitting a build of a word space, thesaurus or data set. The corpus goes up in shards."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from typing import Any

from wsdbatch.catalogue import loading
from wsdbatch.catalogue.inventories import stop_words
from wsdbatch.errors import UsageError, WsdError
from wsdbatch.inventories.language_codes import ENGLISH, language_code
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.queue.planning import StagePlan, add_stages, create_job, cut
from wsdbatch.services.connection import Service
from wsdbatch.spaces.recipe import Recipe
from wsdbatch.store import resources
from wsdbatch.store.inventories import INVENTORY
from wsdbatch.store.parts import Parts
from wsdbatch.tasks.builds.shards import CODE_VERSION, pack
from wsdbatch.text.conllu import ParsedSentence
from wsdbatch.text.corpora import shards
from wsdbatch.text.identification import is_foreign

SENTENCES_IN_SHARD = 20_000
EACH_SHARD, ONCE = True, False  # how often a task of a build is done


def submit_space(
    service: Service, name: str, lines: Iterable[str], recipe: Recipe, language: str | None = None
) -> int:
    """With no language, the corpus must seem to be English."""
    tasks = {"lemmatise": EACH_SHARD, "choose words": ONCE, "count": EACH_SHARD, "merge": ONCE}
    code = language_code(language or ENGLISH)
    texts = shards(lines) if language else _checked_as_english(shards(lines), service)
    return submit_build(service, "space", name, texts, tasks, asdict(recipe), language=code)


def _checked_as_english(texts: Iterator[str], service: Service) -> Iterator[str]:
    """The first shard, of some million words, stands for the corpus."""
    for text in islice(texts, 1):
        if is_foreign(text, loading.ensure_lexicon(service.engine)):
            advice = f"name its --language, such as es, or insist with --language {ENGLISH}"
            raise UsageError(f"the corpus does not seem to be in English; {advice}")
        yield text
    yield from texts


def submit_thesaurus(
    service: Service, name: str, parsed: Iterator[ParsedSentence], min_count: int, neighbours: int
) -> int:
    def next_shard() -> list[Any]:
        return [sentence.nodes for sentence in islice(parsed, SENTENCES_IN_SHARD)]

    tasks = {"count triples": EACH_SHARD, "compare words": ONCE}
    recipe = {"min_count": min_count, "neighbours": neighbours}
    return submit_build(service, "thesaurus", name, iter(next_shard, []), tasks, recipe)


def submit_build(
    service: Service,
    kind: str,
    name: str,
    corpus: Iterable[Any],
    tasks: Mapping[str, bool],
    recipe: Mapping[str, Any],
    inventory: str = DEFAULT_INVENTORY,
    language: str | None = None,
) -> int:
    loading.check_new_name(service.engine, kind, name)
    loading.ensure_lexicon(service.engine, inventory)
    inventory_id = loading.ensure(service.engine, INVENTORY, inventory).id
    with service.engine.begin() as connection:
        resource_id = resources.create(connection, kind, name)
        title = f"{kind} {'import' if kind == 'dataset' else 'build'} {name}"
        job_id = create_job(connection, title, CODE_VERSION, [resource_id, inventory_id])
        settings = {setting: value for setting, value in recipe.items() if value}
        in_language = {"language": language} if language else {}
        details = {"recipe": settings, "job_id": job_id, **in_language}
        resources.describe(connection, resource_id, details)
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
            "stop_words": stop_words(language or ENGLISH),
            **in_language,
        }
        spans = {EACH_SHARD: cut([range(count)], 1), ONCE: [range(1)]}
        plans = (StagePlan(task, task, spec, spans[how_often]) for task, how_often in tasks.items())
        add_stages(connection, job_id, plans)
    service.broker.wake(CODE_VERSION, count)
    return job_id

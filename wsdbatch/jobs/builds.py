"""Building a word space or a thesaurus as a job: upload shards, count each, then merge."""

import gzip
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from typing import Any

import msgspec
import numpy as np
from scipy import sparse
from sqlalchemy import Connection

from wsdbatch.corpora.conllu import Node, ParsedSentence
from wsdbatch.corpora.texts import shards
from wsdbatch.errors import WsdError
from wsdbatch.jobs import catalogue
from wsdbatch.jobs.leases import Commit, Lease
from wsdbatch.jobs.planning import Stage, add_stages, create_job, cut
from wsdbatch.jobs.service import Service
from wsdbatch.jobs.toolbox import Toolbox
from wsdbatch.lexicon.words import Word
from wsdbatch.methods.parameters import SOURCE
from wsdbatch.spaces import building, counting
from wsdbatch.spaces.recipe import Recipe
from wsdbatch.store import resources
from wsdbatch.store.bulk import dump_arrays, load_arrays
from wsdbatch.store.parts import Parts
from wsdbatch.store.spaces import save_space
from wsdbatch.store.thesauri import save_thesaurus
from wsdbatch.thesauri.dependencies import Triple, lin_thesaurus, triples

CODE_VERSION = "build 1"  # raise it whenever a build's result changes
SENTENCES_IN_SHARD = 20_000


def submit_space(service: Service, name: str, lines: Iterable[str], recipe: Recipe) -> int:
    tasks = {"lemmatise": True, "choose words": False, "count": True, "merge": False}
    return _submit(service, "space", name, shards(lines), tasks, asdict(recipe))


def submit_thesaurus(
    service: Service, name: str, parsed: Iterator[ParsedSentence], min_count: int, neighbours: int
) -> int:
    batches = iter(lambda: [one.nodes for one in islice(parsed, SENTENCES_IN_SHARD)], [])
    tasks = {"count triples": True, "compare words": False}
    recipe = {"min_count": min_count, "neighbours": neighbours}
    return _submit(service, "thesaurus", name, batches, tasks, recipe)


def _submit(
    service: Service,
    kind: str,
    name: str,
    corpus: Iterable[Any],
    tasks: Mapping[str, bool],
    recipe: Mapping[str, Any],
) -> int:
    """`tasks` says of each stage whether it has a chunk for each shard, or just one."""
    catalogue.check_free(SOURCE, name)
    catalogue.ensure_lexicon(service.engine)
    with service.engine.begin() as connection:
        resource_id = resources.create(connection, kind, name)
        job_id = create_job(connection, f"{kind} build {name}", CODE_VERSION, [resource_id])
        settings = {setting: value for setting, value in recipe.items() if value}
        resources.describe(connection, resource_id, {"recipe": settings, "job_id": job_id})
        count = 0
        for count, shard in enumerate(corpus, 1):
            Parts(job_id, "text").put(connection, count - 1, _pack(shard))
        if not count:
            raise WsdError("the corpus has no text")
        spec = {"resource_id": resource_id, "shards": count, "recipe": recipe}
        spans = {True: cut([range(count)], 1), False: [range(1)]}
        add_stages(
            connection, job_id, [Stage(task, spec, spans[each]) for task, each in tasks.items()]
        )
    service.wake(CODE_VERSION)
    return job_id


def lemmatise(lease: Lease, toolbox: Toolbox) -> Commit:
    shard = counting.lemmatise(_unpack(_own_part(lease, toolbox, "text")), toolbox.lexicon)
    frequencies = dict(zip(shard.lemmas, shard.frequencies().tolist(), strict=True))
    tokens = dump_arrays({"tokens": shard.tokens})
    return _replace(lease, ["text"], lemmas=_pack(frequencies), tokens=tokens)


def choose_words(lease: Lease, toolbox: Toolbox) -> Commit:
    frequencies: Counter[str] = Counter()
    for part in _all_parts(lease, toolbox, "lemmas"):
        frequencies.update(_unpack(part))
    words = counting.choose_vocabulary(frequencies, Recipe(**lease.spec["recipe"]))
    return _replace(lease, [], vocabulary=_pack(words))


def count(lease: Lease, toolbox: Toolbox) -> Commit:
    shard = counting.Shard(
        list(_unpack(_own_part(lease, toolbox, "lemmas"))),
        load_arrays(_own_part(lease, toolbox, "tokens"))["tokens"],
    )
    rows = {word: row for row, word in enumerate(_vocabulary(lease, toolbox))}
    counts = counting.count(shard, rows, Recipe(**lease.spec["recipe"]))
    arrays = {
        name: np.asarray(getattr(counts, name)) for name in ("data", "indices", "indptr", "shape")
    }
    return _replace(lease, ["lemmas", "tokens"], counts=dump_arrays(arrays))


def merge(lease: Lease, toolbox: Toolbox) -> Commit:
    counts = (
        sparse.csr_array((part["data"], part["indices"], part["indptr"]), tuple(part["shape"]))
        for part in map(load_arrays, _all_parts(lease, toolbox, "counts"))
    )
    space = building.build(_vocabulary(lease, toolbox), counts, Recipe(**lease.spec["recipe"]))
    return _finish(lease, ["counts", "vocabulary"], save_space, space)


def count_triples(lease: Lease, toolbox: Toolbox) -> Commit:
    sentences = _unpack(_own_part(lease, toolbox, "text"))
    counts = Counter(t for nodes in sentences for t in triples([Node(*node) for node in nodes]))
    return _replace(lease, ["text"], counts=_pack(list(counts.items())))


def compare_words(lease: Lease, toolbox: Toolbox) -> Commit:
    counts: Counter[Triple] = Counter()
    for part in _all_parts(lease, toolbox, "counts"):
        for (word, relation, other), number in _unpack(part):
            counts[Word(*word), relation, other] += number
    recipe = lease.spec["recipe"]
    if not (entries := list(lin_thesaurus(counts, recipe["min_count"], recipe["neighbours"]))):
        raise WsdError("no two words share a dependency; is the text parsed, and is there enough?")
    return _finish(lease, ["counts"], save_thesaurus, entries)


def _vocabulary(lease: Lease, toolbox: Toolbox) -> list[str]:
    return list(_unpack(Parts(lease.job_id, "vocabulary").get(toolbox.engine, 0)))


def _own_part(lease: Lease, toolbox: Toolbox, name: str) -> bytes:
    return Parts(lease.job_id, name).get(toolbox.engine, lease.start)


def _all_parts(lease: Lease, toolbox: Toolbox, name: str) -> Iterator[bytes]:
    return Parts(lease.job_id, name).each(toolbox.engine, lease.spec["shards"])


def _replace(lease: Lease, used: list[str], **made: bytes) -> Commit:
    def commit(connection: Connection) -> None:
        for name in used:
            Parts(lease.job_id, name).drop(connection, lease.start)
        for name, content in made.items():
            Parts(lease.job_id, name).put(connection, lease.start, content)

    return commit


def _finish(lease: Lease, used: list[str], save: Callable[..., None], built: object) -> Commit:
    def commit(connection: Connection) -> None:
        save(connection, lease.spec["resource_id"], built)
        for name in used:
            Parts(lease.job_id, name).drop(connection)

    return commit


def _pack(value: object) -> bytes:
    return gzip.compress(msgspec.json.encode(value), 0)  # compressing costs more than it saves


def _unpack(content: bytes) -> Any:
    return msgspec.json.decode(gzip.decompress(content))

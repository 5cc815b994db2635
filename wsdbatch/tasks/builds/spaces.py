"""The stages of building a word space: lemmatise each shard, choose words, count, merge."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict

import numpy as np
from scipy import sparse

from wsdbatch.queue.leases import Commit, Lease
from wsdbatch.services.connection import Service
from wsdbatch.spaces import building, counting
from wsdbatch.spaces.recipe import Recipe
from wsdbatch.store.bulk import dump_arrays, load_arrays
from wsdbatch.store.parts import Parts
from wsdbatch.store.spaces import save_space
from wsdbatch.tasks.builds.shards import (
    all_parts,
    finish_build,
    own_part,
    pack,
    replace_parts,
    submit_build,
    unpack,
)
from wsdbatch.tasks.toolbox import Toolbox
from wsdbatch.text.corpora import shards


def submit_space(service: Service, name: str, lines: Iterable[str], recipe: Recipe) -> int:
    tasks = {"lemmatise": True, "choose words": False, "count": True, "merge": False}
    return submit_build(service, "space", name, shards(lines), tasks, asdict(recipe))


def lemmatise(lease: Lease, toolbox: Toolbox) -> Commit:
    shard = counting.lemmatise(unpack(own_part(lease, toolbox, "text")), toolbox.lexicon)
    frequencies = dict(zip(shard.lemmas, shard.frequencies().tolist(), strict=True))
    tokens = dump_arrays({"tokens": shard.tokens})
    return replace_parts(lease, ["text"], lemmas=pack(frequencies), tokens=tokens)


def choose_words(lease: Lease, toolbox: Toolbox) -> Commit:
    frequencies: Counter[str] = Counter()
    for part in all_parts(lease, toolbox, "lemmas"):
        frequencies.update(unpack(part))
    words = counting.choose_vocabulary(frequencies, Recipe(**lease.spec["recipe"]))
    return replace_parts(lease, [], vocabulary=pack(words))


def count(lease: Lease, toolbox: Toolbox) -> Commit:
    shard = counting.Shard(
        list(unpack(own_part(lease, toolbox, "lemmas"))),
        load_arrays(own_part(lease, toolbox, "tokens"))["tokens"],
    )
    rows = {word: row for row, word in enumerate(_vocabulary(lease, toolbox))}
    counts = counting.count(shard, rows, Recipe(**lease.spec["recipe"]))
    arrays = {
        name: np.asarray(getattr(counts, name)) for name in ("data", "indices", "indptr", "shape")
    }
    return replace_parts(lease, ["lemmas", "tokens"], counts=dump_arrays(arrays))


def merge(lease: Lease, toolbox: Toolbox) -> Commit:
    counts = (
        sparse.csr_array((part["data"], part["indices"], part["indptr"]), tuple(part["shape"]))
        for part in map(load_arrays, all_parts(lease, toolbox, "counts"))
    )
    space = building.build(_vocabulary(lease, toolbox), counts, Recipe(**lease.spec["recipe"]))
    return finish_build(lease, ["counts", "vocabulary"], save_space, space)


def _vocabulary(lease: Lease, toolbox: Toolbox) -> list[str]:
    return list(unpack(Parts(lease.job_id, "vocabulary").get(toolbox.engine, 0)))

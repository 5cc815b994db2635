"""The stages of building a word space: lemmatise each shard, choose words, count, merge."""

from collections import Counter

import numpy as np
from scipy import sparse

from wsdbatch.inventories.language_codes import ENGLISH
from wsdbatch.queue.chunks import Outcome
from wsdbatch.queue.worker import Assignment
from wsdbatch.spaces import building, counting
from wsdbatch.spaces.recipe import Recipe
from wsdbatch.store.bulk import dump_arrays, load_arrays
from wsdbatch.store.parts import Parts
from wsdbatch.store.spaces import save_space
from wsdbatch.tasks.builds.shards import (
    all_parts,
    finish_build,
    pack,
    replace_parts,
    shard_part,
    unpack,
)
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.text.language import Language


def lemmatise(assignment: Assignment) -> Outcome:
    lease = assignment.lease
    shard = counting.lemmatise(unpack(shard_part(assignment, "text")), _language(assignment))
    frequencies = dict(zip(shard.lemmas, shard.frequencies().tolist(), strict=True))
    tokens = dump_arrays({"tokens": shard.tokens})
    return replace_parts(lease, ["text"], lemmas=pack(frequencies), tokens=tokens)


def choose_words(assignment: Assignment) -> Outcome:
    lease = assignment.lease
    frequencies: Counter[str] = Counter()
    for part in all_parts(assignment, "lemmas"):
        frequencies.update(unpack(part))
    words = counting.choose_vocabulary(frequencies, Recipe(**lease.spec["recipe"]))
    return replace_parts(lease, [], vocabulary=pack(words))


def count(assignment: Assignment) -> Outcome:
    lease = assignment.lease
    shard = counting.Shard(
        list(unpack(shard_part(assignment, "lemmas"))),
        load_arrays(shard_part(assignment, "tokens"))["tokens"],
    )
    rows = {word: row for row, word in enumerate(_vocabulary(assignment))}
    counts = counting.count(shard, rows, Recipe(**lease.spec["recipe"]))
    arrays = {
        name: np.asarray(getattr(counts, name)) for name in ("data", "indices", "indptr", "shape")
    }
    return replace_parts(lease, ["lemmas", "tokens"], counts=dump_arrays(arrays))


def merge(assignment: Assignment) -> Outcome:
    lease = assignment.lease
    counts = (
        sparse.csr_array((part["data"], part["indices"], part["indptr"]), tuple(part["shape"]))
        for part in map(load_arrays, all_parts(assignment, "counts"))
    )
    space = building.build(_vocabulary(assignment), counts, Recipe(**lease.spec["recipe"]))
    return finish_build(lease, ["counts", "vocabulary"], save_space, space)


def _language(assignment: Assignment) -> Language:
    spec = assignment.lease.spec
    if (code := spec.get("language", ENGLISH)) != ENGLISH:
        from wsdbatch.text.other_languages import OtherLanguage  # slow to import

        return OtherLanguage(code, spec["stop_words"])
    with StoredResources(assignment.engine, spec["inventory"]) as resources:
        return resources.lexicon.language


def _vocabulary(assignment: Assignment) -> list[str]:
    return list(unpack(Parts(assignment.lease.job_id, "vocabulary").get(assignment.engine, 0)))

"""The stages of building a Lin thesaurus: count each shard's triples, then compare words."""

from collections import Counter

from wsdbatch.errors import WsdError
from wsdbatch.inventories.words import Word
from wsdbatch.queue.chunks import Outcome
from wsdbatch.queue.worker import Assignment
from wsdbatch.store.thesauri import save_thesaurus
from wsdbatch.tasks.builds.shards import (
    all_parts,
    finish_build,
    pack,
    replace_parts,
    shard_part,
    unpack,
)
from wsdbatch.text.conllu import Node
from wsdbatch.thesauri.dependencies import Triple, lin_thesaurus, triples


def count_triples(assignment: Assignment) -> Outcome:
    lease = assignment.lease
    sentences = unpack(shard_part(assignment, "text"))
    counts = Counter(t for nodes in sentences for t in triples([Node(*node) for node in nodes]))
    return replace_parts(lease, ["text"], counts=pack(list(counts.items())))


def compare_words(assignment: Assignment) -> Outcome:
    lease = assignment.lease
    counts: Counter[Triple] = Counter()
    for part in all_parts(assignment, "counts"):
        for (word, relation, other), number in unpack(part):
            counts[Word(*word), relation, other] += number
    recipe = lease.spec["recipe"]
    if not (entries := list(lin_thesaurus(counts, recipe["min_count"], recipe["neighbours"]))):
        raise WsdError("no two words share a dependency; is the text parsed, and is there enough?")
    return finish_build(lease, ["counts"], save_thesaurus, entries)

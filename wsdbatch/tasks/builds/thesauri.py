"""The stages of building a Lin thesaurus: count each shard's triples, then compare words."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from wsdbatch.errors import WsdError
from wsdbatch.inventories.words import Word
from wsdbatch.queue.leases import Commit, Lease
from wsdbatch.services.connection import Service
from wsdbatch.store.thesauri import save_thesaurus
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
from wsdbatch.text.conllu import Node, ParsedSentence
from wsdbatch.thesauri.dependencies import Triple, lin_thesaurus, triples

SENTENCES_IN_SHARD = 20_000


def submit_thesaurus(
    service: Service, name: str, parsed: Iterator[ParsedSentence], min_count: int, neighbours: int
) -> int:
    batches = iter(lambda: [one.nodes for one in islice(parsed, SENTENCES_IN_SHARD)], [])
    tasks = {"count triples": True, "compare words": False}
    recipe = {"min_count": min_count, "neighbours": neighbours}
    return submit_build(service, "thesaurus", name, batches, tasks, recipe)


def count_triples(lease: Lease, toolbox: Toolbox) -> Commit:
    sentences = unpack(own_part(lease, toolbox, "text"))
    counts = Counter(t for nodes in sentences for t in triples([Node(*node) for node in nodes]))
    return replace_parts(lease, ["text"], counts=pack(list(counts.items())))


def compare_words(lease: Lease, toolbox: Toolbox) -> Commit:
    counts: Counter[Triple] = Counter()
    for part in all_parts(lease, toolbox, "counts"):
        for (word, relation, other), number in unpack(part):
            counts[Word(*word), relation, other] += number
    recipe = lease.spec["recipe"]
    if not (entries := list(lin_thesaurus(counts, recipe["min_count"], recipe["neighbours"]))):
        raise WsdError("no two words share a dependency; is the text parsed, and is there enough?")
    return finish_build(lease, ["counts"], save_thesaurus, entries)

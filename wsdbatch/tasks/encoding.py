"""Encoding as stages of a job, ahead of training and scoring: by sentence, and then by word.

Vectors are stored as they are made. Anything that these stages miss is encoded when it is needed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection

from wsdbatch.encoders.spans import Span, in_sentence
from wsdbatch.methods.neural.base import Neural, sense_spans
from wsdbatch.methods.neural.encoder import MOST_EXAMPLES
from wsdbatch.queue.leases import Commit, Lease
from wsdbatch.queue.planning import Stage, cut, pack
from wsdbatch.store.instances import load_range, load_sentences, sentences_with_words
from wsdbatch.tasks.runs import runs_of
from wsdbatch.tasks.toolbox import Toolbox

SENTENCES, INSTANCES = 400, 100  # in a chunk


def stages(
    connection: Connection,
    scored_id: int,
    training_ids: Iterable[int],
    pos: Sequence[str],
    words: Sequence[range],
) -> Iterator[Stage]:
    """`words` are the instance numbers of each word that is scored."""
    for dataset_id in dict.fromkeys([scored_id, *training_ids]):
        # Training takes only some examples of the commonest words, and encodes those itself.
        most = words[-1].stop if dataset_id == scored_id else MOST_EXAMPLES
        spec: dict[str, Any] = {"dataset_id": dataset_id, "scored_id": scored_id}
        spec |= {"pos": pos, "most": most}
        if numbers := sentences_with_words(connection, **spec):
            chunks = cut([range(len(numbers))], SENTENCES)
            spans = [range(numbers[own[0]], numbers[own[-1]] + 1) for own in chunks]
            yield Stage("encode sentences", spec, spans, essential=False)
    yield Stage("encode senses", {}, pack(words, INSTANCES), essential=False)


def encode_sentences(lease: Lease, toolbox: Toolbox) -> Commit:
    """One pass gives a vector for every target of a sentence, so all are kept for later runs."""
    dataset_id = lease.spec["dataset_id"]
    is_scored = dataset_id == lease.spec["scored_id"]
    methods = [run.method for run in runs_of(toolbox.connection, lease.job_id)]
    numbers = sentences_with_words(toolbox.connection, **lease.spec, among=lease.span)
    reach = max(method.reach for method in methods) if is_scored else 0
    chunk = load_sentences(toolbox.connection, dataset_id, numbers, reach)
    found = [stored.instance for stored in chunk]
    if not is_scored:
        examples = [in_sentence(one.sentence, one.position) for one in found]
        return _prepare(methods, lambda _: examples, toolbox)
    return _prepare(methods, lambda method: chain(*map(method.spans, found)), toolbox)


def encode_senses(lease: Lease, toolbox: Toolbox) -> Commit:
    runs = runs_of(toolbox.connection, lease.job_id)
    chunk = load_range(toolbox.connection, runs[0].dataset_id, lease.span, 0)
    words = {stored.instance.phrase for stored in chunk}
    spans = [span for word in words for span in sense_spans(word, toolbox.lexicon)]
    return _prepare([run.method for run in runs], lambda _: spans, toolbox)


def _prepare(
    methods: Sequence[Neural], spans_of: Callable[[Neural], Iterable[Span]], toolbox: Toolbox
) -> Commit:
    wanted: dict[tuple[str, str], list[Span]] = defaultdict(list)
    for method in methods:
        wanted[method.model, method.dtype] += spans_of(method)
    for encoder, spans in wanted.items():
        toolbox.encoder(*encoder).prepare(spans)
    return lambda _: None

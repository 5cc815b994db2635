"""The stages of importing running text: find the words of each shard, and then add up."""

import msgspec
from sqlalchemy import Connection

from wsdbatch.queue.chunks import Outcome
from wsdbatch.queue.worker import Assignment
from wsdbatch.store.corpora import finish_corpus, save_passages
from wsdbatch.store.parts import Parts
from wsdbatch.tasks.builds.shards import all_parts, pack, replace_parts, shard_part, unpack
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.text.passages import Passage, analyse


def find_words(assignment: Assignment) -> Outcome:
    lease, spec = assignment.lease, assignment.lease.spec
    passages = msgspec.convert(unpack(shard_part(assignment, "text")), list[Passage])
    with StoredResources(assignment.engine, spec["inventory"]) as resources:
        analysed = analyse(passages, resources.lexicon, spec["recipe"]["check_language"])
    tokens = (token for one in analysed for sentence in one.sentences for token in sentence)
    words = {token.readings[0].word for token in tokens if token.readings}
    handing_on = replace_parts(lease, ["text"], words=pack(words))

    def commit(connection: Connection) -> None:
        save_passages(connection, spec["resource_id"], analysed)
        handing_on.commit(connection)

    return Outcome(commit)


def count_words(assignment: Assignment) -> Outcome:
    lease, spec = assignment.lease, assignment.lease.spec
    words = {tuple(word) for part in all_parts(assignment, "words") for word in unpack(part)}

    def commit(connection: Connection) -> None:
        checksum = spec["recipe"]["checksum"]
        finish_corpus(connection, spec["resource_id"], spec["inventory"], checksum, len(words))
        Parts(lease.job_id, "words").drop(connection)

    return Outcome(commit)

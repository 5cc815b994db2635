"""The tables. Alembic creates them, and a test holds the two in agreement."""

from typing import Any

from sqlalchemy import (
    REAL,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    func,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

REVISION = "0004"  # the migration that this code needs

metadata = MetaData()


def _id() -> Column[int]:
    return Column("id", Integer, Identity(), primary_key=True)


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _owner(name: str, table: str, primary_key: bool = True) -> Column[int]:
    """The row that this one is deleted with."""
    target = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, Integer, target, primary_key=primary_key, nullable=False)


# Whatever has a name and a checksum: inventories, data sets, thesauri, spaces and encoders.
resources = Table(
    "resources",
    metadata,
    _id(),
    _required("kind", Text),
    _required("namespace", Text),  # thesauri and spaces share one, as `source=` takes both
    _required("name", Text),
    Column("checksum", Text),  # null until it is built
    _required("details", JSONB),
    UniqueConstraint("namespace", "name", name="resources_have_distinct_names"),
)

# Workers share no file system, so the files of inventories and encoders reach them from here.
resource_files = Table(
    "resource_files",
    metadata,
    _owner("resource_id", "resources"),
    _key("name", Text),
    _key("part", Integer),
    _required("content", LargeBinary),
)

# Each inventory again as rows, for the views. Other tables refer to an inventory by its name.
lemmas = Table("lemmas", metadata, _key("inventory", Text), _key("lemma", Text), _key("pos", Text))
synsets = Table(
    "synsets",
    metadata,
    _key("inventory", Text),
    _key("id", Integer),
    _required("gloss", Text),
    _required("name", Text),
    Column("supersense", Text),  # of its counterpart in WordNet 3.0, if it has one
)
senses = Table(
    "senses",
    metadata,
    _key("inventory", Text),
    _key("key", Text),
    _key("lemma", Text),
    _key("pos", Text),
    _required("number", Integer),
    _required("synset", Integer, index=True),
    _required("frequency", Integer),
    Index("senses_by_word", "lemma", "pos"),
)

datasets = Table(
    "datasets",
    metadata,
    _owner("dataset_id", "resources"),
    _required("inventory", Text),
    _required("style", Text),
    _required("labels", JSONB),
    _required("groups", JSONB),
)
sentences = Table(
    "sentences",
    metadata,
    _owner("dataset_id", "resources"),
    _key("number", Integer),
    _required("passage", Integer),
    _required("texts", ARRAY(Text)),
    _required("lemmas", ARRAY(Text)),
    _required("tags", ARRAY(Text)),
)
instances = Table(
    "instances",
    metadata,
    _owner("dataset_id", "resources"),
    _key("number", Integer),  # in order of word, so that a range of numbers is a chunk
    _required("name", Text),
    _required("item", Text),
    _required("lemma", Text),
    _required("pos", Text),
    _required("sentence", Integer),
    _required("position", Integer),
    _required("gold", ARRAY(Text)),
    _required("passage", Integer),
    _required("polysemy", Integer),
    Column("gold_is_first", Boolean),
    _required("chance", Double),  # that a sense drawn at random is right
    # These find the same occurrence in another data set, by the words of its sentence or passage.
    _required("sentence_fingerprint", BigInteger),
    _required("passage_fingerprint", BigInteger),
    _required("document_number", Integer),
    Index("instances_by_word", "dataset_id", "lemma", "pos"),
    Index("instances_by_document", "dataset_id", "document_number"),
)
# Where each instance of a user's own text is in its document.
places = Table(
    "places",
    metadata,
    _owner("dataset_id", "resources"),
    _key("instance", Integer),
    _required("document", Text),
    _required("start", Integer),
    _required("stop", Integer),
    _required("text", Text),
)

# Running text, which has neither sentences nor instances above. Offsets count in the passage.
passages = Table(
    "passages",
    metadata,
    _owner("dataset_id", "resources"),
    _key("number", Integer),
    _required("document", Text),
    _required("document_number", Integer),
    _required("start", BigInteger),  # in the document
    _required("first_sentence", Integer),
    _required("sentence_count", Integer),
    _required("is_foreign", Boolean),
    _required("instances", ARRAY(Integer)),  # how many it has of each part of speech
    _required("sentence_starts", ARRAY(Integer)),
    _required("sentences", ARRAY(Text)),  # end to end, they are its text
    _required("analysis", LargeBinary),  # its tokens and their readings
)

thesaurus_rows = Table(
    "thesaurus_rows",
    metadata,
    _owner("thesaurus_id", "resources"),
    _key("lemma", Text),
    _key("pos", Text),
    _required("neighbours", ARRAY(Text)),
    Column("weights", ARRAY(REAL)),
)

space_rows = Table(
    "space_rows",
    metadata,
    _owner("space_id", "resources"),
    _key("number", Integer),
    _required("lemma", Text),
    Column("dimensions", ARRAY(Integer)),  # null in a dense space
    _required("weights", ARRAY(REAL)),
    Index("space_rows_by_lemma", "space_id", "lemma"),
)

# Append-only, so workers never wait for each other. Unlogged, since losing it loses nothing.
similarity_rows = Table(
    "similarity_rows",
    metadata,
    _required("inventory", Text),
    _required("measure", Text),
    _required("version", Integer),
    _required("synset", Integer),
    _required("others", ARRAY(Integer)),
    _required("scores", ARRAY(REAL)),
    Index("similarity_rows_by_synset", "synset", "measure"),
    prefixes=["UNLOGGED"],
)
word_similarities = Table(
    "word_similarities",
    metadata,
    _required("inventory", Text),
    _required("measure", Text),
    _required("key", LargeBinary, index=True),  # a checksum of the columns' words
    _required("words", Text),  # of the rows
    _required("scores", LargeBinary),
    prefixes=["UNLOGGED"],
)

# What a stage has made, such as trained models. It goes with any resource that it was made from,
# or with the last run that uses it.
artifacts = Table(
    "artifacts",
    metadata,
    _id(),
    _required("kind", Text),
    _required("signature", Text),
    _required("title", Text),
    _required("resource_ids", ARRAY(Integer)),
    Column("maker", Uuid),  # the token of the lease that has claimed it
    UniqueConstraint("kind", "signature", name="artifacts_are_made_once"),
)
artifact_parts = Table(
    "artifact_parts",
    metadata,
    _owner("artifact_id", "artifacts"),
    _key("key", Text),
    _required("content", LargeBinary),
)
run_artifacts = Table(
    "run_artifacts", metadata, _owner("run_id", "runs"), _owner("artifact_id", "artifacts")
)
# Any run can find a vector by its key. It belongs to the artifact of the first run to need it.
encodings = Table(
    "encodings",
    metadata,
    _owner("encoder_id", "resources"),
    _key("key", LargeBinary),  # a checksum of the text, the span and the number format
    _required("vector", LargeBinary),
    _owner("artifact_id", "artifacts", primary_key=False),
    Index("encodings_by_artifact", "artifact_id"),
)

jobs = Table(
    "jobs",
    metadata,
    _id(),
    _required("title", Text),
    _required("needs", Text),  # the code and version that a worker must have
    _required("state", Text, server_default="queued"),
    _required("stage", Integer, server_default="0"),  # the one whose chunks can be leased
    _required("created_at", DateTime(timezone=True), server_default=func.now()),
    Column("served_at", DateTime(timezone=True)),
    Column("finished_at", DateTime(timezone=True)),
    Column("paused_until", DateTime(timezone=True)),  # after a task has said to try later
    Column("waiting_for", Text),  # and why it said so
    CheckConstraint(
        "state in ('queued', 'running', 'done', 'failed', 'cancelled')", name="job_state"
    ),
)
job_resources = Table(
    "job_resources", metadata, _owner("job_id", "jobs"), _owner("resource_id", "resources")
)
stages = Table(
    "stages",
    metadata,
    _owner("job_id", "jobs"),
    _key("number", Integer),
    _required("task", Text),
    _required("spec", JSONB),
    _required("name", Text),
    _required("on_failure", Text),
    CheckConstraint("on_failure in ('stop', 'continue', 'ignore')", name="stage_on_failure"),
)
chunks = Table(
    "chunks",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    _required("job_id", Integer),
    _required("stage", Integer),
    _required("start", Integer),
    _required("stop", Integer),
    _required("state", Text, server_default="queued"),
    _required("attempts", Integer, server_default="0"),
    Column("token", Uuid),
    Column("holder", Text),  # the id of the Celery task that has the lease
    Column("lease_until", DateTime(timezone=True)),
    Column("error", Text),
    Column("traceback", Text),
    _required("run_ids", ARRAY(Integer), server_default="{}"),  # those that the work is for
    _required("progress", REAL, server_default="0"),  # the share that its holder has done
    _required("saved_progress", REAL, server_default="0"),  # the most at any checkpoint
    _required("hung_or_crashed", Boolean, server_default="false"),  # how it failed, if it did
    ForeignKeyConstraint(
        ["job_id", "stage"], ["stages.job_id", "stages.number"], ondelete="CASCADE"
    ),
    CheckConstraint("state in ('queued', 'running', 'done', 'failed')", name="chunk_state"),
    # A token that outlived its lease would let a stale worker commit.
    CheckConstraint("(state = 'running') = (token is not null)", name="only_leases_have_tokens"),
    Index("chunks_by_stage", "job_id", "stage"),
    Index("open_chunks", "job_id", "stage", "start", postgresql_where="state <> 'done'"),
)
build_parts = Table(
    "build_parts",
    metadata,
    _owner("job_id", "jobs"),
    _key("name", Text),
    _key("number", Integer),
    _required("content", LargeBinary),
)
workers = Table(
    "workers",
    metadata,
    _key("name", Text),
    _required("slots", Integer),
    _required("offers", ARRAY(Text)),
    _required("alive_until", DateTime(timezone=True)),
)

runs = Table(
    "runs",
    metadata,
    _id(),
    _owner("job_id", "jobs", primary_key=False),
    # No cascade: removing a data set must not take results with it.
    Column("dataset_id", Integer, ForeignKey("resources.id"), nullable=False),
    _required("pos", ARRAY(Text)),
    _required("total", Integer),
    _required("method", Text),
    _required("params", JSONB),
    _required("uses", ARRAY(Text)),
    _required("signature", Text),
    _required("signed", JSONB),  # what the signature is the checksum of
    _required("reused", Boolean, server_default="false"),  # whether its answers were given to it
    _required("inventory", Text),
    Column("name", Text),  # of its system, which other runs may share
    Index("runs_by_job", "job_id"),
    Index("runs_by_signature", "signature"),
)
# What a run's calls to an outside service have cost, and when the next call to each may be made.
run_usage = Table(
    "run_usage",
    metadata,
    _owner("run_id", "runs"),
    _key("what", Text),
    _required("amount", BigInteger),
)
rate_limits = Table(
    "rate_limits", metadata, _key("name", Text), _required("free_at", DateTime(timezone=True))
)
candidate_lists = Table(
    "candidate_lists",
    metadata,
    _owner("dataset_id", "resources"),
    _key("id", BigInteger),  # a checksum of the labels
    _required("labels", ARRAY(Text)),
)
answers = Table(
    "answers",
    metadata,
    _owner("run_id", "runs"),
    _key("instance", Integer),
    Column("label", Text),
    _required("tied", Boolean),
    _required("backed_off", Boolean),
    Column("reason", Text),
    Column("details", JSONB),
    Column("gold_was_seen", Boolean),  # in training; null for a method that does not learn
    Column("credit", Double),  # all three are null for own text
    Column("coarse_credit", Double),
    Column("mixed_credit", Double),
    Column("confidence", Double),
    Column("candidate_list", BigInteger),
    Column("scores", ARRAY(REAL)),  # in the order of that list
    Column("is_sense", Boolean),  # of its word; null if the method did not choose it
    Index("answers_that_are_no_senses", "run_id", postgresql_where="not is_sense"),
)
# The answers for a passage, with a place in each array for each instance.
passage_answers = Table(
    "passage_answers",
    metadata,
    _owner("run_id", "runs"),
    _key("passage", Integer),
    _required("attempted", Integer),
    *(
        _required(name, ARRAY(Integer))
        for name in ("instances", "sentence_numbers", "positions", "starts", "stops")
    ),
    _required("lemmas", ARRAY(Text)),  # in the reading that was chosen
    _required("parts_of_speech", ARRAY(Text)),
    _required("polysemies", ARRAY(Integer)),
    _required("labels", ARRAY(Text)),
    _required("flags", ARRAY(Integer)),
    _required("reasons", ARRAY(Text)),
    _required("confidences", ARRAY(REAL)),
    _required("candidate_lists", ARRAY(BigInteger)),
    _required("score_ends", ARRAY(Integer)),  # where each instance's scores end
    _required("scores", ARRAY(REAL)),
    Column("details", JSONB),
)

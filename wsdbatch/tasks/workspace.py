"""What one run's method can reach in a job: resources, examples, artifacts and other runs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.dialects.postgresql import insert

from wsdbatch.catalogue import local_copies
from wsdbatch.common import settings
from wsdbatch.datasets.labels import LEXICAL_SAMPLE, LabelMap
from wsdbatch.errors import TryLater, WsdError
from wsdbatch.inventories.words import Word
from wsdbatch.methods.evidence import Answer
from wsdbatch.methods.parameters import DATASET, TRAINED, joined_uses
from wsdbatch.methods.training import TRAIN
from wsdbatch.methods.workspace import Arrays
from wsdbatch.queue import leases
from wsdbatch.queue.chunks import Lease
from wsdbatch.queue.steering import ACTIVE
from wsdbatch.store import artifacts, calls, resources, trained
from wsdbatch.store.answers import load_answers
from wsdbatch.store.artifacts import ArtifactName
from wsdbatch.store.database import lock
from wsdbatch.store.datasets import has_own_labels
from wsdbatch.store.resources import Resource
from wsdbatch.store.runs import find_run, not_done, settle
from wsdbatch.store.tables import job_resources
from wsdbatch.tasks.examples import load_examples
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.tasks.runs import Run
from wsdbatch.text.instances import Example, Instance
from wsdbatch.text.lexicon import Lexicon

SECONDS_BETWEEN_CLAIMS = 3
_NOT_COVERED = Answer(None, reason="the run does not cover this part of speech")


class StoredArtifact:
    """With no lease, as in `explain`, it can only be read."""

    def __init__(
        self, shared: StoredResources, name: ArtifactName, run_id: int, lease: Lease | None
    ) -> None:
        self._shared, self._lease, self._kind, self._run_id = shared, lease, name.kind, run_id
        if lease is None:
            self._id = artifacts.find(shared.connection, name) or 0
        else:
            with leases.job_transaction(shared.engine, lease.job_id) as connection:
                self._id = artifacts.find_or_create(connection, name, [run_id])

    def keys(self, among: Iterable[str] | None = None) -> set[str]:
        return artifacts.stored_keys(self._shared.connection, self._id, among)

    def load(self, keys: Iterable[str]) -> dict[str, Arrays]:
        return artifacts.load_parts(self._shared.connection, self._id, keys)

    def save(
        self, parts: Mapping[str, Arrays], remove: Iterable[str] = (), usage: Mapping[str, int] = {}
    ) -> None:
        lease = _held(self._lease)
        with leases.writing(self._shared.engine, lease) as connection:
            has_new_parts = bool(parts.keys() - artifacts.stored_keys(connection, self._id, parts))
            artifacts.save_parts(connection, self._id, parts, remove)
            calls.add_usage(connection, self._run_id, usage)
            share_done = self._shared.share_done
            leases.note_checkpoint(connection, lease, share_done, has_new_work=has_new_parts)
        self._shared.progress()

    def claim(self) -> None:
        lease = _held(self._lease)
        with leases.job_transaction(self._shared.engine, lease.job_id) as connection:
            rival = artifacts.claim(connection, self._id, lease.token)
        if rival is not None:
            raise TryLater(f"job {rival} is making the same {self._kind}", SECONDS_BETWEEN_CLAIMS)


class RunWorkspace:
    """The `Workspace` of `methods/workspace.py`. Its labels are the inventory's keys."""

    def __init__(self, run: Run, shared: StoredResources, lease: Lease | None = None) -> None:
        self._run, self._shared, self._lease = run, shared, lease
        self.measure, self.word_measure = shared.measure, shared.word_measure
        self.source, self.encoder, self.progress = shared.source, shared.encoder, shared.progress
        self.edges = shared.edges
        self.model_folder, self.trained_folder = shared.model_folder, shared.trained_folder
        self._artifact = cache(self._open_artifact)
        self._kept: Any = None

    @property
    def lexicon(self) -> Lexicon:
        return self._shared.lexicon

    def for_chunk(self, make: Callable[[], Any]) -> Any:
        self._kept = make() if self._kept is None else self._kept
        return self._kept

    def examples(
        self, parameter: str, words: Collection[Word] | None = None, reach: int = 0
    ) -> list[Example]:
        return load_examples(self._run, self._shared, parameter, words, reach)

    def is_lexical_sample(self, parameter: str) -> bool:
        """A dictionary lists a word's labels, so its examples need not."""
        is_sample = self._shared.label_map(self._dataset_id(parameter)).style == LEXICAL_SAMPLE
        is_listed = self.lexicon_of(parameter).inventory.is_dictionary
        return (is_sample and not is_listed) or self.has_own_labels(parameter)

    def has_own_labels(self, parameter: str) -> bool:
        return has_own_labels(self._dataset(parameter).details)

    def lexicon_of(self, parameter: str) -> Lexicon:
        return self._shared.lexicon_of(self._dataset_id(parameter))

    def artifact(
        self, kind: str, *, across_datasets: bool = False, made_from: Sequence[str] = ()
    ) -> StoredArtifact:
        return self._artifact(kind, across_datasets, tuple(made_from))

    def find_trained(self) -> str | None:
        lease = _held(self._lease)
        with leases.job_transaction(self._shared.engine, lease.job_id) as connection:
            if model := trained.find_by_training(connection, self._run.training_signature):
                needed = insert(job_resources).values(job_id=lease.job_id, resource_id=model.id)
                connection.execute(needed.on_conflict_do_nothing())
        return model.name if model else None

    def keep_trained(self, name: str, folder: Path) -> str:
        run, signature = self._run, self._run.training_signature
        datasets = [use for use, (kind, _) in run.method.resources.items() if kind == DATASET]
        learnt_from = [run.signed["resources"][use] for use in datasets]
        left_out = run.signed.get("left_out_of_training")
        origin = trained.Origin(
            run.method_name, signature, learnt_from, left_out, run.inventory_of_stages[0]
        )
        with self._writing() as connection:
            lock(connection, f"{TRAINED} {name}")
            if not (model := trained.find_by_training(connection, signature)):
                is_free = not (left_out or resources.find(connection, TRAINED, name))
                free_name = name if is_free else f"{name}-{signature[:6]}"
                model = trained.save_trained(connection, free_name, folder, origin)
        self.find_trained()  # so that the job keeps it from being removed
        if model.checksum and settings.home().is_dir():  # a worker of a cluster may have none
            self.trained_folder(model.name)
            for local_name in [model.name] if left_out else [model.name, name]:
                local_copies.note(local_name, model.checksum)
        return model.name

    def settle(self, parameter: str, value: str) -> None:
        with self._writing() as connection:
            settle(connection, self._run.id, parameter, value)

    def take_turn(self, service: str, seconds: float) -> float:
        return calls.take_turn(self._shared.connection, service, seconds)

    def hold(self, service: str, seconds: float) -> None:
        calls.hold(self._shared.connection, service, seconds)

    def answers_of(self, run_id: int, instances: Sequence[Instance]) -> list[Answer]:
        if run_id not in self._run.method.input_runs:
            raise ValueError(f"no parameter names run {run_id}, so it would not be signed")
        other = find_run(self._shared.connection, run_id)
        if other.state in ACTIVE:
            raise TryLater(f"run {run_id} is not done yet")
        if other.state != "done":
            raise WsdError(not_done(other))
        numbers = [instance.number for instance in instances]
        stored = load_answers(self._shared.connection, other, numbers)
        key_of = self._shared.label_map(other.dataset_id).key_of
        return [stored.get(number, _NOT_COVERED).relabelled(key_of) for number in numbers]

    @cached_property
    def answer_labels(self) -> LabelMap:
        """The scored set's. Between two lexical samples, labels stay as they were learnt."""
        scored = self._shared.label_map(self._run.dataset_id)
        is_trained_on_sample = TRAIN in self._run.method.resources and self.is_lexical_sample(TRAIN)
        is_alike = is_trained_on_sample and self.lexicon_of(TRAIN) is self.lexicon
        if is_alike and scored.style == LEXICAL_SAMPLE:
            training = self._shared.label_map(self._dataset_id(TRAIN))
            return LabelMap(scored.style, {**scored.labels, **training.labels}, scored.groups)
        return scored

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        """A transaction that commits only if the lease still holds."""
        lease = _held(self._lease)
        with leases.writing(self._shared.engine, lease) as connection:
            yield connection
            leases.note_checkpoint(connection, lease, self._shared.share_done, has_new_work=False)

    def _dataset(self, parameter: str) -> Resource:
        return self._shared.resource(*self._run.method.resources[parameter])

    def _dataset_id(self, parameter: str) -> int:
        return self._dataset(parameter).id

    def _open_artifact(
        self, kind: str, across_datasets: bool, parameters: Sequence[str]
    ) -> StoredArtifact:
        run, named = self._run, self._run.method.resources
        uses = (
            [use for one in parameters for use in joined_uses(one, named)] if parameters else named
        )
        made_from = [self._shared.resource(*named[use]) for use in uses]
        if parameters:
            signature = run.signature_of(parameters)
        else:
            signature = run.artifact_signature(across_datasets)
            if not across_datasets:
                made_from.append(resources.by_id(self._shared.connection, run.dataset_id))
        title = " ".join([run.method_name, *(resource.name for resource in made_from)])
        name = ArtifactName(kind, signature, title, [resource.id for resource in made_from])
        return StoredArtifact(self._shared, name, run.id, self._lease)


def _held(lease: Lease | None) -> Lease:
    if lease is None:
        raise WsdError("what a run has stored can be changed only in a job")
    return lease

"""What one run's method can reach in a job: resources, examples, artifacts and other runs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property

from wsdbatch.datasets.labels import LEXICAL_SAMPLE, LabelMap
from wsdbatch.errors import TryLater, WsdError
from wsdbatch.inventories.words import Word
from wsdbatch.methods.evidence import Answer
from wsdbatch.methods.training import TRAIN
from wsdbatch.methods.workspace import Arrays
from wsdbatch.queue import leases
from wsdbatch.queue.chunks import Lease
from wsdbatch.queue.steering import ACTIVE
from wsdbatch.store import artifacts, resources
from wsdbatch.store.answers import load_answers
from wsdbatch.store.artifacts import ArtifactName
from wsdbatch.store.instances import load_words
from wsdbatch.store.runs import find_run, not_done
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.tasks.runs import Run
from wsdbatch.text.instances import Example, Instance
from wsdbatch.text.lexicon import Lexicon


class StoredArtifact:
    """With no lease, as in `explain`, it can only be read."""

    def __init__(
        self, shared: StoredResources, name: ArtifactName, run_id: int, lease: Lease | None
    ) -> None:
        self._shared, self._lease = shared, lease
        if lease is None:
            self._id = artifacts.find(shared.connection, name) or 0
        else:
            with leases.job_transaction(shared.engine, lease.job_id) as connection:
                self._id = artifacts.find_or_create(connection, name, [run_id])

    def keys(self, among: Iterable[str] | None = None) -> set[str]:
        return artifacts.stored_keys(self._shared.connection, self._id, among)

    def load(self, keys: Iterable[str]) -> dict[str, Arrays]:
        return artifacts.load_parts(self._shared.connection, self._id, keys)

    def save(self, parts: Mapping[str, Arrays], remove: Iterable[str] = ()) -> None:
        if self._lease is None:
            raise WsdError("an artifact can be changed only in a job")
        with leases.writing(self._shared.engine, self._lease) as connection:
            has_new_parts = bool(parts.keys() - artifacts.stored_keys(connection, self._id, parts))
            artifacts.save_parts(connection, self._id, parts, remove)
            share_done = self._shared.share_done
            leases.note_checkpoint(connection, self._lease, share_done, has_new_work=has_new_parts)
        self._shared.progress()


class RunWorkspace:
    """The `Workspace` of `methods/workspace.py`. Its labels are the inventory's keys."""

    def __init__(self, run: Run, shared: StoredResources, lease: Lease | None = None) -> None:
        self._run, self._shared, self._lease = run, shared, lease
        self.measure, self.word_measure = shared.measure, shared.word_measure
        self.source, self.encoder, self.progress = shared.source, shared.encoder, shared.progress
        self._artifact = cache(self._open_artifact)

    @property
    def lexicon(self) -> Lexicon:
        return self._shared.lexicon

    def examples(
        self, parameter: str, words: Collection[Word] | None = None, reach: int = 0
    ) -> list[Example]:
        run, dataset_id = self._run, self._dataset_id(parameter)
        leaves_out = run.overlaps_training and parameter != run.method.cross_validated
        not_in = run.dataset_id if leaves_out else None
        loaded = load_words(self._shared.connection, dataset_id, words, reach, not_in)
        key_of = self._shared.label_map(dataset_id).key_of
        return [Example(instance, tuple(map(key_of, labels))) for instance, labels in loaded]

    def is_lexical_sample(self, parameter: str) -> bool:
        return self._shared.label_map(self._dataset_id(parameter)).style == LEXICAL_SAMPLE

    def artifact(self, kind: str, *, across_datasets: bool = False) -> StoredArtifact:
        return self._artifact(kind, across_datasets)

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
        return [stored[number].relabelled(key_of) for number in numbers]

    @cached_property
    def answer_labels(self) -> LabelMap:
        """The scored set's. Between two lexical samples, labels stay as they were learnt."""
        scored = self._shared.label_map(self._run.dataset_id)
        is_trained_on_sample = TRAIN in self._run.method.resources and self.is_lexical_sample(TRAIN)
        if is_trained_on_sample and scored.style == LEXICAL_SAMPLE:
            training = self._shared.label_map(self._dataset_id(TRAIN))
            return LabelMap(scored.style, {**scored.labels, **training.labels}, scored.groups)
        return scored

    def _dataset_id(self, parameter: str) -> int:
        return self._shared.resource(*self._run.method.resources[parameter]).id

    def _open_artifact(self, kind: str, across_datasets: bool) -> StoredArtifact:
        run = self._run
        made_from = [self._shared.resource(*name) for name in run.method.resources.values()]
        if not across_datasets:
            made_from.append(resources.by_id(self._shared.connection, run.dataset_id))
        title = " ".join([run.method_name, *(resource.name for resource in made_from)])
        ids = [resource.id for resource in made_from]
        name = ArtifactName(kind, run.artifact_signature(across_datasets), title, ids)
        return StoredArtifact(self._shared, name, run.id, self._lease)

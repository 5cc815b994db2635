"""Runs a method on a few instances in this process, where a debugger can follow it."""

import importlib
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from sqlalchemy import Connection, Engine, select

from wsdbatch.errors import UsageError
from wsdbatch.inventories.words import as_lemma
from wsdbatch.jobs.preparation import Prepared, prepare
from wsdbatch.jobs.request import Request
from wsdbatch.methods.evidence import require_one_each
from wsdbatch.methods.method import Method
from wsdbatch.methods.stages import Stage, Unit
from wsdbatch.methods.workspace import Arrays
from wsdbatch.store.bulk import dump_arrays, load_arrays
from wsdbatch.store.corpora import is_corpus
from wsdbatch.store.instances import load_range, load_words
from wsdbatch.store.tables import instances
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.tasks.runs import Run
from wsdbatch.tasks.scoring import Grader
from wsdbatch.tasks.units import Scope
from wsdbatch.tasks.workspace import RunWorkspace
from wsdbatch.text.instances import Example, Instance

INSTANCES_TRIED = 5
COLUMNS = ("instance", "lemma", "pos", "answer", "gold", "correct", "reason", "scores", "sentence")


class Wanted(NamedTuple):
    word: str | None = None
    ids: Sequence[str] = ()
    limit: int = INSTANCES_TRIED


class _MemoryArtifact:
    """Parts are packed as in a job, so that one which cannot be stored fails here too."""

    def __init__(self) -> None:
        self._parts: dict[str, bytes] = {}

    def keys(self, among: Iterable[str] | None = None) -> set[str]:
        return set(self._parts if among is None else self._parts.keys() & among)

    def load(self, keys: Iterable[str]) -> dict[str, Arrays]:
        return {key: load_arrays(self._parts[key]) for key in keys if key in self._parts}

    def save(
        self, parts: Mapping[str, Arrays], remove: Iterable[str] = (), usage: Mapping[str, int] = {}
    ) -> None:
        for key in list(remove):
            self._parts.pop(key, None)
        self._parts |= {key: dump_arrays(arrays) for key, arrays in parts.items()}

    def claim(self) -> None:
        """It has no rival."""


class _TrialWorkspace(RunWorkspace):
    """It reads what a job would, and keeps what the method makes in memory."""

    @property
    def method(self) -> Method:
        return self._run.method

    def settle(self, parameter: str, value: str) -> None:
        settled: dict[str, Any] = {parameter: value}
        self._run = replace(self._run, method=replace(self.method, **settled))

    def find_trained(self) -> NoReturn:
        raise UsageError("a long training needs `submit`; name its model here with trained=")

    def _open_artifact(self, kind: str, across_datasets: bool, parameters: Sequence[str]) -> Any:
        return _MemoryArtifact()


def try_method(
    engine: Engine,
    dataset: str,
    method: str | type[Method],
    grid: Mapping[str, Sequence[str]],
    wanted: Wanted,
) -> list[dict[str, Any]]:
    """`method` is an installed one's name, a class, or `FILE.py:CLASS`. No run is stored."""
    cls = _load_class(method) if isinstance(method, str) and ":" in method else method
    if isinstance(cls, str):
        request = Request(dataset, cls.lower(), grid)
    elif isinstance(cls, type) and issubclass(cls, Method):
        request = Request(dataset, cls.__name__, grid, method_class=cls)
    else:
        raise UsageError(f"{method} is no subclass of Method, Untrained or Learner")
    prepared, *others = prepare(engine, request)
    if others or prepared.variants[1:]:
        raise UsageError("a trial has one data set, and one value of each parameter")
    (variant,), scored = prepared.variants, prepared.scored
    if is_corpus(scored.dataset.details):
        raise UsageError(f"{dataset} is running text; a trial takes a data set with marked targets")
    inventory = prepared.lexicon.inventory
    signed = (
        {"left_out_of_training": scored.dataset.checksum} if prepared.leaves_out(variant) else {}
    )
    run = Run(0, scored.dataset.id, inventory.name, [*scored.pos], request.method, variant, signed)

    with StoredResources(engine, inventory.name, scored.dataset.id) as shared:
        connection, workspace = shared.connection, _TrialWorkspace(run, shared)
        examples = _chosen(connection, scored.dataset.id, wanted, variant.reach)
        chosen = [instance for instance, _ in examples]
        given = _whole_units(connection, prepared, variant.unit, chosen)
        for name in [stage.name for stage in variant.stages() if not stage.optional]:
            (stage,) = (stage for stage in workspace.method.stages() if stage.name == name)
            stage.work(_of_stage(connection, prepared, stage, given), workspace)
        answers = workspace.method.answer(given, workspace)
        require_one_each(answers, given, "answer")
        answer_of = {one.number: answer for one, answer in zip(given, answers, strict=True)}
        grader = Grader(run.id, inventory, workspace.answer_labels)

    rows = []
    for instance, gold in examples:
        graded = grader.grade(instance, answer_of[instance.number], gold)
        answer, sentence = graded.answer, " ".join(token.text for token in instance.sentence)
        scores = {label: float(score) for label, score in answer.scores.items()}
        values = instance.id, *instance.word, answer.label, list(gold), graded.credits[0]
        rows.append(dict(zip(COLUMNS, (*values, answer.reason, scores, sentence), strict=True)))
    return rows


def _load_class(text: str) -> Any:
    where, _, name = text.rpartition(":")
    if where.endswith(".py"):
        if not (path := Path(where)).is_file():
            raise UsageError(f"there is no file {where}")
        sys.path.insert(0, str(path.resolve().parent))  # as when Python runs it
        where = path.stem
    if not hasattr(module := importlib.import_module(where), name):
        raise UsageError(f"{module.__file__} has no class {name}")
    return getattr(module, name)


def _chosen(connection: Connection, dataset_id: int, wanted: Wanted, reach: int) -> list[Example]:
    """The first in the text. Words with one sense never reach most methods, so they come last."""
    columns = instances.c
    query = select(columns.number, columns.name).where(columns.dataset_id == dataset_id)
    if wanted.word:
        lemma = as_lemma(wanted.word)
        query = query.where((columns.lemma == lemma) | (columns.lemma + "." + columns.pos == lemma))
    if wanted.ids:
        query = query.where(columns.name.in_(wanted.ids))
    query = query.order_by(columns.polysemy < 2, columns.sentence, columns.position)
    found = dict(connection.execute(query.limit(len(wanted.ids) or wanted.limit)).all())
    if lacking := [one for one in wanted.ids if one not in found.values()]:
        raise UsageError(f"the data set has no instance {lacking[0]!r}")
    if not found:
        raise UsageError(f"the data set has no instance of {wanted.word!r}")
    return [load_range(connection, dataset_id, range(n, n + 1), reach)[0] for n in found]


def _of_stage(
    connection: Connection, prepared: Prepared, stage: Stage, given: Sequence[Instance]
) -> list[Instance]:
    if not stage.dataset_parameter:
        return _whole_units(connection, prepared, stage.unit, given)
    (variant,), scored = prepared.variants, prepared.scored
    other = prepared.loaded[variant.resources[stage.dataset_parameter]]
    scope = Scope("", stage.unit, other.id, scored.dataset.id, scored.pos, stage.most_per_word)
    return _loaded(connection, scope, scope.spans(connection, 1), variant.reach)


def _whole_units(
    connection: Connection, prepared: Prepared, unit: Unit, chosen: Sequence[Instance]
) -> list[Instance]:
    """As in a job, a method gets all of each word, sentence or document that it asks for."""
    dataset_id, reach = prepared.scored.dataset.id, prepared.variants[0].reach
    if unit == Unit.WORD:
        words = {instance.word for instance in chosen}
        return [instance for instance, _ in load_words(connection, dataset_id, words, reach)]
    scope = Scope("", unit, dataset_id, dataset_id, prepared.scored.pos)
    spans = sorted({scope.span_of([instance]) for instance in chosen}, key=min)
    return _loaded(connection, scope, spans, reach)


def _loaded(
    connection: Connection, scope: Scope, spans: Iterable[range], reach: int
) -> list[Instance]:
    return [instance for span in spans for instance, _ in scope.load(connection, span, reach)]

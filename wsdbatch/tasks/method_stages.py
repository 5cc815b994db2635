"""Does a chunk of one of a method's stages, or of its answering, for some runs of a job."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import Any

from sqlalchemy import Engine, select

from wsdbatch.methods.evidence import require_one_each
from wsdbatch.queue.chunks import Fault, Lease, LeaseLost, Outcome, Piece
from wsdbatch.queue.planning import OnFailure, cut
from wsdbatch.queue.worker import Assignment
from wsdbatch.store.answers import Graded, save_answers
from wsdbatch.store.corpus_answers import Answered, save_corpus_answers
from wsdbatch.store.tables import runs
from wsdbatch.tasks.isolation import Isolator, Work, earlier_faults
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.tasks.runs import Run
from wsdbatch.tasks.scoring import Grader
from wsdbatch.tasks.units import PASSAGE, Scope
from wsdbatch.tasks.workspace import RunWorkspace
from wsdbatch.text.instances import Instance

PIECES = 16  # that a chunk is divided into if it keeps killing its worker


def prepare(assignment: Assignment) -> Outcome:
    """One of the stages that a method declares. It saves its own results, in artifacts."""
    with _open_chunk(assignment) as chunk:

        def work(runs: Sequence[Run], instances: Sequence[Instance]) -> None:
            for run in runs:
                (stage,) = (s for s in run.method.stages() if s.name == chunk.scope.stage)
                stage.work(_within(instances, run.method.reach), chunk.workspaces[run])

        chunk.do(work)
        return Outcome(lambda _: None, chunk.isolator.failures)


def score(assignment: Assignment) -> Outcome:
    """The last stage of every run. Methods never see the gold senses."""
    with _open_chunk(assignment) as chunk:
        graded: list[Any] = []
        save = save_corpus_answers if chunk.scope.unit == PASSAGE else save_answers

        def work(runs: Sequence[Run], instances: Sequence[Instance]) -> None:
            graded.extend(list(_answer(chunk, runs, instances)))  # all of them, or none

        chunk.do(work)
        kept = [answer for answer in graded if answer.run_id not in chunk.isolator.given_up]
        return Outcome(
            lambda connection: save(connection, chunk.scope.dataset_id, kept),
            chunk.isolator.failures,
        )


def divide(engine: Engine, lease: Lease) -> list[Piece]:
    """Into fewer units or, where there is only one, into single runs."""
    scope = Scope(**lease.spec)
    with engine.connect() as connection:
        units = scope.units([instance for instance, _ in scope.load(connection, lease.span, 0)])
    if len(units) <= 1:
        return [Piece(lease.span, [run_id]) for run_id in lease.run_ids]
    groups = cut([range(len(units))], ceil(len(units) / PIECES))
    ends = ([units[group[0]][0], units[group[-1]][-1]] for group in groups)
    return [Piece(scope.span_of(first_and_last), lease.run_ids) for first_and_last in ends]


class _Chunk:
    """A leased chunk with its runs, less any that have been given up."""

    def __init__(
        self, assignment: Assignment, shared: StoredResources, rows: Sequence[Any]
    ) -> None:
        self._lease, self._shared = assignment.lease, shared
        self.scope = Scope(**self._lease.spec)
        tallies = earlier_faults(shared.connection, self._lease)
        self.isolator = Isolator(assignment, shared, self.scope, tallies)
        self.workspaces: dict[Run, RunWorkspace] = {}
        self.gold: dict[int, tuple[str, ...]] = {}  # by the number of the instance
        self._reach = 0
        for row in rows:
            if tallies[row.id].is_hopeless:
                error = f"not tried, since the run had failed: {tallies[row.id].first_error}"
                self.isolator.give_up(row.id, Fault(error))
                continue
            try:
                run = Run.of(row)
                self._reach = max(self._reach, run.method.reach)
                self.workspaces[run] = RunWorkspace(run, shared, self._lease)
            except Exception as error:
                self.isolator.give_up(row.id, Fault.of(error))

    def do(self, work: Work) -> None:
        if not (self.workspaces and self._lease.span):
            return
        examples = self.scope.load(self._shared.connection, self._lease.span, self._reach)
        self.gold = {instance.number: labels for instance, labels in examples}
        runs, instances = list(self.workspaces), [instance for instance, _ in examples]
        if self._lease.on_failure == OnFailure.IGNORE:  # so there is no need to find the culprit
            work(runs, instances)
        else:
            self.isolator.do(work, runs, instances)
        self._shared.similarities.save()


@contextmanager
def _open_chunk(assignment: Assignment) -> Iterator[_Chunk]:
    engine, lease, watchdog = assignment
    with engine.connect() as connection:
        of_chunk = select(runs).where(runs.c.id.in_(lease.run_ids)).order_by(runs.c.id)
        rows = connection.execute(of_chunk).all()
    if not rows:  # the job has been removed
        raise LeaseLost
    dataset_id = lease.spec["dataset_id"]
    with StoredResources(engine, rows[0].inventory, dataset_id, lease.run_ids, watchdog) as shared:
        yield _Chunk(assignment, shared, rows)


def _answer(
    chunk: _Chunk, runs: Sequence[Run], instances: Sequence[Instance]
) -> Iterator[Graded | Answered]:
    """Runs share work only if they read equally far, so none is shown more than it asks for."""
    runs_of_reach = defaultdict(list)
    for run in runs:
        runs_of_reach[run.method.reach].append(run)
    for reach, alike in runs_of_reach.items():
        methods = [(run.method, chunk.workspaces[run]) for run in alike]
        answers = type(alike[0].method).answer_sweep(methods, _within(instances, reach))
        for run, its_answers in zip(alike, answers, strict=True):
            require_one_each(its_answers, instances, "answer")
            grader = Grader(
                run.id, chunk.workspaces[run].lexicon.inventory, chunk.workspaces[run].answer_labels
            )
            if chunk.scope.unit == PASSAGE:
                yield from map(grader.without_gold, instances, its_answers)
                continue
            for instance, answer in zip(instances, its_answers, strict=True):
                yield grader.grade(instance, answer, chunk.gold[instance.number])


def _within(instances: Sequence[Instance], reach: int) -> list[Instance]:
    return [instance.within(reach) for instance in instances]

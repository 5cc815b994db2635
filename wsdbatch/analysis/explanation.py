"""Why a run gave an instance its answer."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, NoReturn

from sqlalchemy import Connection, Engine, select

from wsdbatch.analysis.systems import described
from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError, WsdError
from wsdbatch.methods.evidence import Answer, Reason
from wsdbatch.methods.registry import code_version
from wsdbatch.store import resources
from wsdbatch.store.answers import load_answers
from wsdbatch.store.corpora import is_corpus, load_passages, passage_with
from wsdbatch.store.instances import load_range
from wsdbatch.store.names import Reference, run_id_of
from wsdbatch.store.runs import find_run
from wsdbatch.store.tables import answers, instances
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.tasks.runs import Run
from wsdbatch.tasks.workspace import RunWorkspace
from wsdbatch.text.instances import Example, Instance

REASONS_SHOWN = 6


class Candidate(NamedTuple):
    sense: str
    score: float | None
    chosen: bool
    gold: bool
    gloss: str | None
    evidence: dict[str, float]  # the largest parts of its score


class Explanation(NamedTuple):
    instance: Instance
    outcome: str
    candidates: list[Candidate]
    system: str

    @property
    def context(self) -> str:
        words = [token.text for token in self.instance.sentence]
        words[self.instance.position] = f"«{words[self.instance.position]}»"
        return " ".join(words)

    def as_dicts(self) -> list[dict[str, Any]]:
        common = {"instance": self.instance.id, "context": self.context, "system": self.system}
        return [candidate._asdict() | common for candidate in self.candidates]


def explain(engine: Engine, reference: Reference, name: str) -> Explanation:
    """The scores are the stored ones. What they are made of is asked of the method again."""
    with engine.connect() as connection:
        run = find_run(connection, run_id := run_id_of(connection, reference))
        system = described(connection, run)
        instance, gold = _find_instance(connection, run, name, 0)
        number = instance.number
        if (answer := load_answers(connection, run, [number]).get(number)) is None:
            raise WsdError(
                f"run {run_id} has not answered {name}; see `wsdbatch status {run.job_id}`"
            )
        credit = connection.scalar(
            select(answers.c.credit).filter_by(run_id=run_id, instance=number)
        )
    with StoredResources(engine, run.inventory, run.dataset_id, [run_id]) as shared:
        reasons, scores = _ask_again(run, name, answer, shared)
        label_map, inventory = shared.label_map(run.dataset_id), shared.lexicon.inventory

    def candidate(label: str) -> Candidate:
        its_reasons = (reason for reason in reasons if reason.sense == label and reason.amount > 0)
        largest = sorted(its_reasons, key=lambda reason: -reason.amount)[:REASONS_SHOWN]
        return Candidate(
            sense=label,
            score=scores.get(label),
            chosen=label == answer.label,
            gold=label in gold,
            gloss=inventory.gloss_of(label_map.key_of(label), answer.word or instance.phrase),
            evidence={reason.what: reason.amount for reason in largest},
        )

    considered = scores or map(label_map.label_of, inventory.keys(instance.phrase))
    labels = dict.fromkeys(filter(None, [*considered, answer.label, *gold]))
    ranked = sorted(
        map(candidate, labels), key=lambda c: (not c.chosen, c.score is None, -(c.score or 0))
    )
    return Explanation(instance, _outcome(answer, credit), ranked, system)


def _find_instance(connection: Connection, run: Any, name: str, reach: int) -> Example:
    if not is_corpus(resources.by_id(connection, run.dataset_id).details):
        number = _instance_number(connection, run, name)
        return load_range(connection, run.dataset_id, range(number, number + 1), reach)[0]
    place = re.fullmatch(r"d(\d{1,9})\.s(\d{1,9})\.t\d+", name)
    passage = passage_with(connection, run.dataset_id, *map(int, place.groups())) if place else None
    loaded = load_passages(connection, run.dataset_id, [passage or 0])
    near = {one.id: one for analysed in loaded for one in analysed.instances(reach)}
    if name not in near:
        _refuse(run, name, list(near))
    return Example(near[name], ())


def _instance_number(connection: Connection, run: Any, name: str) -> int:
    of_run = instances.c.dataset_id == run.dataset_id, instances.c.pos.in_(run.pos)
    number = connection.scalar(select(instances.c.number).where(*of_run, instances.c.name == name))
    if number is None:
        names = connection.scalars(select(instances.c.name).where(*of_run).limit(20_000)).all()
        _refuse(run, name, names)
    return int(number)


def _refuse(run: Any, name: str, names: Sequence[str]) -> NoReturn:
    near = ", ".join(get_close_matches(name, names, 3, cutoff=0))
    raise UsageError(f"run {run.id} has no instance {name!r}; it has, say, {near}")


def _ask_again(
    row: Any, name: str, stored: Answer, shared: StoredResources
) -> tuple[list[Reason], Mapping[str, float]]:
    """The reasons and scores. There are reasons only if the method and resources are unchanged."""
    if "code" not in row.signed:  # imported
        return [], stored.scores
    try:
        if code_version(row.method) != row.signed["code"]:
            raise WsdError(f"{row.method} has changed since the run")
        run = Run.of(row)
        for parameter, (namespace, resource) in run.method.resources.items():
            checksum = shared.resource(namespace, resource).checksum
            if checksum != row.signed["resources"].get(parameter, checksum):
                raise WsdError(f"{resource} has been replaced since the run")
        workspace = RunWorkspace(run, shared)
        instance, _ = _find_instance(shared.connection, row, name, run.method.reach)
        label_of, scores = workspace.answer_labels.label_of, stored.scores
        # A run from before schema 0004 has no scores stored.
        if stored.label and not (scores or stored.backed_off):
            (again,) = run.method.answer([instance], workspace)
            if (again := again.relabelled(label_of)).label != stored.label:
                raise WsdError(f"{row.method} now answers {again.label}")
            scores = again.scores
        reasons = run.method.explain(instance, workspace)
    except WsdError as error:
        notice(f"No evidence can be shown: {error}")
        return [], stored.scores
    return [reason._replace(sense=label_of(reason.sense)) for reason in reasons], scores


def _outcome(answer: Answer, credit: float | None) -> str:
    if answer.label is None:
        return f"no answer: {answer.reason}"
    verdicts: dict[float | None, str] = {None: "answered", 0: "wrong", 1: "right"}
    notes = [verdicts.get(credit, "partly right")]
    if answer.tied:
        notes.append("decided by a tie")
    if answer.backed_off:
        notes.append("backed off to the first sense")
    return ", ".join(notes)

"""Why a run gave an instance its answer."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from sqlalchemy import Engine, select

from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError, WsdError
from wsdbatch.methods.base import Evidence, Learner, Reason, sense_keys
from wsdbatch.methods.registry import code_version
from wsdbatch.store.answers import find_run, imported_weights
from wsdbatch.store.instances import Stored, load_range
from wsdbatch.store.tables import answers, instances
from wsdbatch.tasks import learning
from wsdbatch.tasks.runs import Run, as_run
from wsdbatch.tasks.scoring import speller
from wsdbatch.tasks.toolbox import Toolbox
from wsdbatch.text.instances import Instance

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

    @property
    def context(self) -> str:
        words = [token.text for token in self.instance.sentence]
        words[self.instance.position] = f"«{words[self.instance.position]}»"
        return " ".join(words)

    def as_dicts(self) -> list[dict[str, Any]]:
        common = {"instance": self.instance.id, "context": self.context}
        return [candidate._asdict() | common for candidate in self.candidates]


def explain(engine: Engine, run_id: int, name: str) -> Explanation:
    """Scores are computed again by the run's own method, and must give the stored answer."""
    with Toolbox(engine) as toolbox:
        return _explain(run_id, name, toolbox)


def _explain(run_id: int, name: str, toolbox: Toolbox) -> Explanation:
    connection = toolbox.connection
    row = find_run(connection, run_id)
    of_run = instances.c.dataset_id == row.dataset_id, instances.c.pos.in_(row.pos)
    numbers = dict(
        connection.execute(select(instances.c.name, instances.c.number).where(*of_run)).all()
    )
    if (number := numbers.get(name)) is None:
        near = get_close_matches(name, list(numbers)[:20_000], 3, cutoff=0)
        raise UsageError(f"run {run_id} has no instance {name!r}; it has, say, {', '.join(near)}")
    this = answers.c.run_id == run_id, answers.c.instance == number
    if (answer := connection.execute(select(answers).where(*this)).first()) is None:
        raise WsdError(f"run {run_id} has not answered {name}; see `wsdbatch status {row.job_id}`")
    run = _repeatable(row, toolbox)
    (stored,) = load_range(
        connection, row.dataset_id, range(number, number + 1), run.method.reach if run else 0
    )

    label_map, inventory = toolbox.label_map(row.dataset_id), toolbox.lexicon.inventory
    spell = speller(run, toolbox) if run else label_map.label_of
    scores = imported_weights(row, answer.details)
    reasons: Sequence[Reason] = []
    if run:
        evidence, reasons, senses = _weigh(run, stored, toolbox)
        decided = run.method.decide(evidence, senses).label
        if (decided and spell(decided)) != answer.label:
            raise WsdError(f"{row.method} now answers {decided}, but answered {answer.label}")
        scores = {spell(sense): score for sense, score in evidence.scores.items()}

    def candidate(label: str) -> Candidate:
        sense = inventory.sense(label_map.key_of(label))
        own = sorted((r for r in reasons if spell(r.sense) == label), key=lambda r: -r.amount)
        largest = {
            reason.what: reason.amount for reason in own[:REASONS_SHOWN] if reason.amount > 0
        }
        gloss = sense and inventory.synset(sense.synset).gloss
        return Candidate(
            label, scores.get(label), label == answer.label, label in stored.gold, gloss, largest
        )

    known = scores or map(spell, sense_keys(stored.instance.phrase, toolbox))
    labels = dict.fromkeys(filter(None, [*known, answer.label, *stored.gold]))
    ranked = sorted(
        map(candidate, labels), key=lambda c: (not c.chosen, c.score is None, -(c.score or 0))
    )
    return Explanation(stored.instance, _outcome(answer), ranked)


def _repeatable(row: Any, toolbox: Toolbox) -> Run | None:
    """The run, if its method and resources are still exactly what they were."""
    if "code" not in row.signed:  # imported
        return None
    try:
        if code_version(row.method) != row.signed["code"]:
            raise WsdError(f"{row.method} has changed since the run")
        run = as_run(row)
        for use, name in run.method.resources.items():
            if toolbox.resource(*name).checksum != row.signed["resources"][use]:
                raise WsdError(f"{name[1]} has been replaced since the run")
    except WsdError as error:
        notice(f"No scores can be shown: {error}")
        return None
    return run


def _weigh(
    run: Run, stored: Stored, toolbox: Toolbox
) -> tuple[Evidence, Sequence[Reason], list[str]]:
    method, instance = run.method, stored.instance
    if isinstance(method, Learner):
        model = learning.model_for(run, stored, toolbox)
        (evidence,) = method.predict(model, [instance], toolbox)
        return (
            evidence,
            method.reasons(model, instance, toolbox),
            sense_keys(instance.word, toolbox),
        )
    evidence = method.weigh(instance, toolbox)
    reasons = method.reasons(instance, toolbox) if evidence.scores else []
    return evidence, reasons, sense_keys(instance.phrase, toolbox)


def _outcome(answer: Any) -> str:
    if answer.label is None:
        return f"no answer: {answer.reason}"
    notes = [{None: "answered", 0: "wrong", 1: "right"}.get(answer.credit, "partly right")]
    if answer.tied:
        notes.append("decided by a tie")
    if answer.backed_off:
        notes.append("backed off to the first sense")
    return ", ".join(notes)

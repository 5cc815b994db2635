"""Answering a chunk of instances for every run of a job. Methods never see the gold senses."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from wsdbatch.datasets.labels import LEXICAL_SAMPLE
from wsdbatch.methods.base import Answer, Learner, disambiguate
from wsdbatch.methods.parameters import DATASET, NONE
from wsdbatch.queue.leases import Commit, Lease
from wsdbatch.scoring.scorer import credits
from wsdbatch.store.bulk import copy_rows
from wsdbatch.store.instances import Stored, load_range
from wsdbatch.store.tables import answers
from wsdbatch.tasks import learning
from wsdbatch.tasks.runs import Run, runs_of
from wsdbatch.tasks.toolbox import Toolbox


def score(lease: Lease, toolbox: Toolbox) -> Commit:
    runs = runs_of(toolbox.connection, lease.job_id)
    reach = max(run.method.reach for run in runs)
    chunk = load_range(toolbox.connection, runs[0].dataset_id, lease.span, reach)
    groups = toolbox.label_map(runs[0].dataset_id).groups
    spell = {run.id: speller(run, toolbox) for run in runs}
    rows = []
    for run, stored, (sense, *notes), seen in _answers(runs, chunk, toolbox):
        label = sense and spell[run.id](sense)
        was_seen = None if seen is None else any(spell[run.id](one) in stored.gold for one in seen)
        earned = credits({label: 1.0} if label else {}, stored.gold, groups)
        rows.append((run.id, stored.number, label, *notes, was_seen, *earned))
    toolbox.cache.save()
    return lambda connection: copy_rows(connection, answers, rows)


def _answers(
    runs: Sequence[Run], chunk: Sequence[Stored], toolbox: Toolbox
) -> Iterator[tuple[Run, Stored, Answer, list[str] | None]]:
    if isinstance(runs[0].method, Learner):
        yield from ((run, *row) for run in runs for row in learning.answers(run, chunk, toolbox))
        return
    phrases = defaultdict(list)
    for stored in chunk:
        phrases[stored.instance.phrase].append(stored)
    for phrase, group in phrases.items():
        instances = [stored.instance for stored in group]
        found = disambiguate([run.method for run in runs], phrase, instances, toolbox)
        for run, given in zip(runs, found, strict=True):
            yield from ((run, *pair, None) for pair in zip(group, given, strict=True))


def speller(run: Run, toolbox: Toolbox) -> Callable[[str], str]:
    """Answers go into the data set's spelling. Between lexical samples, labels stay as learnt."""
    scored = toolbox.label_map(run.dataset_id)
    if isinstance(run.method, Learner) and run.method.train != NONE:
        training = toolbox.label_map(toolbox.resource(DATASET, run.method.train).id)
        if training.style == scored.style == LEXICAL_SAMPLE:
            return lambda sense: training.labels.get(sense) or scored.label_of(sense)
    return scored.label_of

"""Compares two runs on the same instances."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from wsdbatch.analysis.agreement import Agreement, agreement
from wsdbatch.analysis.selection import SPLITS, Selection
from wsdbatch.analysis.splits import nothing_selected
from wsdbatch.analysis.systems import titles_of
from wsdbatch.analysis.tallying import Part, Tallier
from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.scoring.groupings import Grouping
from wsdbatch.scoring.significance import Floats, mcnemar, paired_bootstrap
from wsdbatch.scoring.tallies import holm
from wsdbatch.store.datasets import has_gold
from wsdbatch.store.names import Reference, only_run, runs_meant
from wsdbatch.store.runs import finished_run

LEVEL = 0.05
MOST_TESTS = 2000
RESAMPLES_A_TEST = 40  # with fewer, even the least possible p might not survive its correction


class Test(NamedTuple):
    unit: str = Grouping.SENTENCE
    resamples: int = 10_000
    seed: int = 0

    @property
    def grouping(self) -> Grouping:
        if self.unit not in list(Grouping):
            raise UnknownNameError("unit", self.unit, Grouping)
        return Grouping(self.unit)

    def one_of(self, tests: int) -> "Test":
        if tests > MOST_TESTS:
            problem = f"at most {MOST_TESTS:,} differences are tested at once, not {tests:,}"
            raise UsageError(f"{problem}; choose fewer with --only")
        return self._replace(resamples=max(self.resamples, RESAMPLES_A_TEST * tests))


class WordChange(NamedTuple):
    lemma: str
    pos: str
    total: int
    change: float  # the first run's right answers less the second's


class Comparison(NamedTuple):
    summary: dict[str, Any]
    systems: dict[str, Any]  # what the two runs are
    gained: list[WordChange]
    lost: list[WordChange]

    def as_dict(self) -> dict[str, Any]:
        gained, lost = (
            {f"{word.lemma}.{word.pos}": word.change for word in words}
            for words in (self.gained, self.lost)
        )
        return self.summary | {"gained": gained, "lost": lost} | self.systems


def compare(
    connection: Connection,
    references: tuple[Reference, Reference],
    selection: Selection,
    test: Test,
    by: str | None = None,
    words: int = 10,
) -> list[Comparison] | Agreement:
    """The first run's score less the second's: on the whole selection, or on each of its parts.

    Text with no gold senses has no scores, so there it is how often the runs agree.
    """
    if by and by not in (*SPLITS, "grain"):
        raise UnknownNameError("split", by, [*SPLITS, "grain"])
    runs = _pair(connection, references)
    if not all(has_gold(connection, run.dataset_id) for run in runs):
        return agreement(connection, runs, selection, by, words)
    selection = selection.for_splits([by] if by else [])
    tallier = Tallier(connection, runs, selection)
    whole = _common_part(tallier, runs)
    parts: list[tuple[dict[str, Any], Part]] = [({}, whole)]
    if by == "grain":
        parts = [({by: grain}, whole) for grain in whole.instances.grains()]
    elif by:
        divided = whole.instances.divided(by, whole.numbers)
        parts = [({SPLITS[by]: k}, whole._replace(numbers=v)) for k, v in divided.items()]

    titles, systems = titles_of(runs), {"subset": selection.description}
    for which, run in zip(("first", "second"), runs, strict=True):
        dataset = tallier.datasets[run.dataset_id].dataset.name
        about = {"system": titles[run.id], "method": run.method, "params": run.params}
        systems |= {
            f"{which}_{key}": value for key, value in (about | {"dataset": dataset}).items()
        }
    test, found = test.one_of(len(parts)), []
    for named, part in parts:
        summary, changes = _compare_on(tallier, runs, part, named.get("grain"), test)
        gained, lost = ([w for w in changes if sign * w.change > 0][:words] for sign in (1, -1))
        found.append(Comparison(named | summary, systems, gained, lost))
    if by:
        for one, p in zip(found, holm([c.summary["bootstrap_p"] for c in found]), strict=True):
            one.summary["corrected_p"] = p
    return found


def _pair(connection: Connection, references: Sequence[Reference]) -> list[Any]:
    """Where a name has runs on several data sets, the one that both sides have is meant."""
    meant = [runs_meant(connection, reference) for reference in references]
    if shared := set.intersection(*({run.dataset_id for run in runs} for runs in meant)):
        meant = [[run for run in runs if run.dataset_id in shared] for runs in meant]
    chosen = (only_run(connection, *pair) for pair in zip(references, meant, strict=True))
    return [finished_run(connection, run.id) for run in chosen]


def _common_part(tallier: Tallier, runs: Sequence[Any]) -> Part:
    first, second = map(tallier.selected, runs)
    if not (len(first.numbers) or len(second.numbers)):
        raise nothing_selected(tallier.selection, list(tallier.datasets.values()))
    if len(first.numbers) == len(second.numbers) and tallier.located(runs[1], first) is not None:
        return first
    one, other = first.instances.dataset, second.instances.dataset
    if one.checksum == other.checksum:
        covers = " and ".join(f"run {run.id} covers {','.join(run.pos)}" for run in runs)
        cause = f"{covers}; choose what both have with --pos"
    else:
        cause = f"run {runs[0].id} is on {one.name} and run {runs[1].id} on {other.name}"
        if shared := set(
            first.instances.facts.source[np.isin(first.instances.facts.key, second.keys)]
        ):
            cause += f"; try --source {','.join(sorted(shared))}"
    raise UsageError(f"the runs are on different instances: {cause}")


def _compare_on(
    tallier: Tallier, runs: Sequence[Any], part: Part, grain: str | None, test: Test
) -> tuple[dict[str, Any], list[WordChange]]:
    in_second = tallier.located(runs[1], part)
    assert in_second is not None
    tallies = [
        tallier.tallies(runs[0], part.numbers, grain),
        tallier.tallies(runs[1], in_second, grain),
    ]
    first, second = (one.outcomes() for one in tallies)
    _, groups = np.unique(part.instances.groups(test.grouping)[part.numbers], return_inverse=True)
    summary = {
        "first": runs[0].id,
        "second": runs[1].id,
        "total": len(groups),
        "first_f1": tallies[0].averages().f1,
        "second_f1": tallies[1].averages().f1,
        **paired_bootstrap(first, second, test.resamples, test.seed, groups=groups)._asdict(),
        **mcnemar(first[:, 0], second[:, 0], groups)._asdict(),
        "unit": str(test.unit),
        "units": int(groups.max()) + 1,
    }
    return summary, _word_changes(part, first[:, 0] - second[:, 0])


def _word_changes(part: Part, changes: Floats) -> list[WordChange]:
    """The largest first."""
    facts = part.instances.facts
    words = list(zip(facts.lemma[part.numbers], facts.pos[part.numbers], strict=True))
    totals, sums = Counter(words), dict.fromkeys(words, 0.0)
    for word, change in zip(words, changes.tolist(), strict=True):
        sums[word] += change
    changed = [WordChange(*word, totals[word], round(change, 9)) for word, change in sums.items()]
    return sorted(changed, key=lambda word: -abs(word.change))

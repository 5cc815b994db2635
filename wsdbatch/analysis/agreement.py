"""How often two runs give the same answer, for text that has no gold senses to score them by."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from wsdbatch.analysis.selection import Selection
from wsdbatch.analysis.systems import titles_of
from wsdbatch.errors import UsageError
from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.store import resources
from wsdbatch.store.queries import query

# A word is as the first run read it.
_BY_WORD = """
    select first.lemma, first.pos, count(*) as total,
        count(first.answer = second.answer) as both_answered,
        count(*) filter (where first.answer = second.answer) as agreed,
        count(first.answer = second.answer) filter (where is_ambiguous) as ambiguous,
        count(*) filter (where first.answer = second.answer and is_ambiguous) as ambiguous_agreed
    from (select instance, lemma, pos, answer, polysemy > 1 as is_ambiguous
          from instance_results where run_id = :first and pos = any(:pos)) as first
    join (select instance, answer from instance_results where run_id = :second) as second
        using (instance)
    group by 1, 2
"""


class WordAgreement(NamedTuple):
    lemma: str
    pos: str
    both_answered: int
    agreed: int


class Agreement(NamedTuple):
    summary: dict[str, Any]
    systems: dict[str, str]
    disputed: list[WordAgreement]  # those with most disagreements first

    def as_dict(self) -> dict[str, Any]:
        disputed = {
            f"{one.lemma}.{one.pos}": one.both_answered - one.agreed for one in self.disputed
        }
        return self.summary | {"disputed": disputed} | self.systems


def agreement(
    connection: Connection,
    runs: Sequence[Any],
    selection: Selection,
    by: str | None,
    words: int = 10,
) -> Agreement:
    first, second = runs
    one, other = (resources.by_id(connection, run.dataset_id) for run in runs)
    if one.checksum != other.checksum:
        cause = f"run {first.id} is on {one.name} and run {second.id} on {other.name}"
        raise UsageError(f"the runs are on different instances: {cause}")
    if by or selection.grain or selection.only.keys() - {"pos"}:
        raise UsageError(f"{one.name} is text with no gold senses, so only --pos can divide it")
    pos = list(selection.only.get("pos", PARTS_OF_SPEECH))
    rows = query(connection, _BY_WORD, first=first.id, second=second.id, pos=pos).values
    if not rows:
        raise UsageError("the runs have no such instances in common")
    total, both, agreed, ambiguous, ambiguous_agreed = (
        sum(row[at] for row in rows) for at in range(2, 7)
    )
    summary = {
        "first": first.id,
        "second": second.id,
        "total": total,
        "both_answered": both,
        "agreed": agreed,
        "agreement": agreed / both if both else None,
        "agreement_on_ambiguous": ambiguous_agreed / ambiguous if ambiguous else None,
    }
    titles = titles_of(runs)
    systems = {
        "first_system": titles[first.id],
        "second_system": titles[second.id],
        "dataset": one.name,
    }
    by_word = (WordAgreement(lemma, pos, *counts[:2]) for lemma, pos, _, *counts in rows)
    ranked = sorted((word.agreed - word.both_answered, word) for word in by_word)
    return Agreement(summary, systems, [word for lead, word in ranked[:words] if lead])

"""Marks an answer file against a key. `score` and `answers import` both do it here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wsdbatch.common.wording import counted
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8
from wsdbatch.inventories.sense_keys import any_resembles_key
from wsdbatch.scoring.answer_files import AnswerLine, read_answer_file, weights_of
from wsdbatch.scoring.answer_key import AnswerKey, GoldInstance
from wsdbatch.scoring.files import refuse_other_columns
from wsdbatch.scoring.scorer import GRAINS, Scores, credits

ENOUGH_TO_TELL = 20  # answers, below which a pattern in them may be chance

SenseTest = Callable[[str, GoldInstance], bool]
"""Whether a label is a sense of an instance's word."""


class MarkedAnswer(NamedTuple):
    line: int
    weights: dict[str, float]  # of its labels; they sum to 1
    credits: list[float | None]  # at each of GRAINS


@dataclass
class Marking:
    total: int  # instances in the key
    answers: dict[GoldInstance, MarkedAnswer] = field(default_factory=dict)
    unmatched: int = 0  # lines for an instance that the key lacks
    repeated: int = 0  # later lines for one instance
    empty: int = 0  # lines with no tag
    foreign: int = 0  # answers that are no sense of their word, which count as wrong

    def scores(self, grain: str) -> Scores:
        column = GRAINS.index(grain)
        correct = sum(answer.credits[column] or 0.0 for answer in self.answers.values())
        return Scores.of(self.total, len(self.answers), correct)

    def remarks(self) -> list[str]:
        counts = {
            "had no instance in the key": self.unmatched,
            "repeated an instance": self.repeated,
            "had no sense": self.empty,
            "had no sense of the instance's word": self.foreign,
        }
        return [f"{counted(n, 'answer line')} {what}" for what, n in counts.items() if n]


def mark_answers(
    path: Path, key: AnswerKey, encoding: str = UTF8, is_sense: SenseTest | None = None
) -> Marking:
    """`is_sense` is for a caller that knows more of the words than the key does.

    It can have a file refused, but never changes a score.
    """
    lines, has_header = read_answer_file(path, key, encoding)
    marking = _match(_with_ids_of_key(lines, key, path), key, path)
    if not marking.answers:
        item, id_, _ = key.instances[0]
        example = f"{item} {id_}" if item else id_
        problem = f"no line answers an instance, as `{example} SENSE` would"
        raise FileFormatError(path, None, problem)
    refuse_other_columns([answer.weights for answer in marking.answers.values()], path)
    if has_header and 2 * marking.repeated > len(marking.answers):
        _refuse_rival_rows(lines, path)
    _refuse_gold_column(lines, marking.answers, path)
    marking.foreign = _count_foreign(marking.answers, key, is_sense, path)
    return marking


def _with_ids_of_key(lines: list[AnswerLine], key: AnswerKey, path: Path) -> list[AnswerLine]:
    """Answers for several data sets have a set's name before each id, and its key has not.

    The sets' ids overlap, so the key's set is the one whose answers fit its words.
    """
    if any(key.has_id(line.id) for line in lines):
        return lines
    fitting: Counter[str] = Counter()
    for line in lines:
        name, _, id_ = line.id.partition(".")
        if line.tags and (instance := key.find(line.item, id_, item_must_match=False)):
            labels = weights_of(line, key, path)
            fitting[name] += any(key.could_be_sense(label, instance) for label in labels)
    best = [name for name, count in fitting.items() if count == max(fitting.values())]
    if len(best) > 1 and fitting[best[0]]:
        problem = f"the answers for {best[0]!r} and for {best[1]!r} fit alike; keep one set's"
        raise FileFormatError(path, None, problem)
    prefix = f"{best[0]}." if best else ""
    return [line._replace(id=line.id.removeprefix(prefix)) for line in lines]


def _match(lines: Sequence[AnswerLine], key: AnswerKey, path: Path) -> Marking:
    items_of_id = defaultdict(set)
    for line in lines:
        items_of_id[line.id].add(line.item)
    marking = Marking(len(key.instances))
    for line in lines:
        instance = key.find(line.item, line.id, item_must_match=len(items_of_id[line.id]) > 1)
        if instance is None:
            marking.unmatched += 1
        elif not line.tags:
            marking.empty += 1
        elif instance in marking.answers:
            marking.repeated += 1
        else:
            weights = weights_of(line, key, path)
            earned = credits(weights, instance.senses, key.groups)
            marking.answers[instance] = MarkedAnswer(line.line, weights, earned)
    return marking


def _refuse_rival_rows(lines: Sequence[AnswerLine], path: Path) -> None:
    """In a table of several runs, or of every candidate, the first row is not the answer."""
    first_tags: dict[tuple[str | None, str], list[str]] = {}
    for line in lines:
        if line.tags and first_tags.setdefault((line.item, line.id), line.tags) != line.tags:
            problem = (
                f"{line.id[:100]!r} has several rows with different senses; "
                "keep one for each instance, with any weights as sense/weight"
            )
            raise FileFormatError(path, line.line, problem)


def _refuse_gold_column(
    lines: Sequence[AnswerLine], answers: Mapping[GoldInstance, MarkedAnswer], path: Path
) -> None:
    """Without a header, `id gold prediction` would pass for answers of two senses each."""
    tags_of_line = {line.line: line.tags for line in lines}
    pairs = [(tags_of_line[answer.line], gold.senses) for gold, answer in answers.items()]
    if len(pairs) < ENOUGH_TO_TELL or any(len(tags) != 2 for tags, _ in pairs):
        return
    always_right = [all(tags[column] in senses for tags, senses in pairs) for column in (0, 1)]
    if always_right.count(True) == 1:
        problem = "one column holds the gold senses; name the columns, as in id,gold,prediction"
        raise FileFormatError(path, None, problem)


def _count_foreign(
    answers: Mapping[GoldInstance, MarkedAnswer],
    key: AnswerKey,
    is_sense: SenseTest | None,
    path: Path,
) -> int:
    """If they are most, the file is for other data, and its score would mean nothing."""
    tests = [key.could_be_sense, *([is_sense] if is_sense else [])]
    # Labels of a user's own name no word, but a long key has most of those that a system gives.
    if len(answers) >= ENOUGH_TO_TELL and not any_resembles_key(key.labels):
        known = sum(not key.labels.isdisjoint(answer.weights) for answer in answers.values())
        if 10 * known < len(answers):
            tests.append(lambda label, _: label in key.labels)
    foreign = [
        instance
        for instance, answer in answers.items()
        if not any(all(test(label, instance) for test in tests) for label in answer.weights)
    ]
    if 2 * len(foreign) > len(answers):
        instance, answer = foreign[0], answers[foreign[0]]
        problem = (
            f"{len(foreign):,} of {len(answers):,} answers are not senses of their words: "
            f"{instance.id!r} has {next(iter(answer.weights))[:100]!r} where the key has "
            f"{instance.senses[0]!r}. Are they for another data set or sense inventory?"
        )
        raise FileFormatError(path, answer.line, problem)
    return len(foreign)

"""The steps that a method takes before it answers, and the units in which it is given work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from wsdbatch.methods.workspace import Workspace
from wsdbatch.text.instances import Instance


class Unit(StrEnum):
    """What is kept together when instances are shared out. A call may get several units."""

    INSTANCE = "instance"  # nothing; instances come in order of word
    WORD = "word"  # every instance of a word
    SENTENCE = "sentence"  # every target of a sentence that has a word to disambiguate
    DOCUMENT = "document"  # a document's instances, in the order of its text
    WHOLE = "whole"  # no instances: the stage is one long task


@dataclass(frozen=True)
class Stage:
    """Work that ends on every worker before the next stage starts. Its results go in an artifact.

    It may be interrupted and called again, so it should first look for what it has already saved.
    If it fails for any unit, the run goes no further, since its artifact would be incomplete.
    """

    name: str  # as `status` shows it; no two stages of a method share one
    work: Callable[[Sequence[Instance], Workspace], None] = field(compare=False)
    unit: Unit
    optional: bool = False  # whether it only saves time, so that its failure fails nothing
    # Whether the run may go on all the same, because its later steps refuse what is missing.
    may_be_incomplete: bool = False
    # These two are for Unit.SENTENCE. The first takes the sentences from the data set that a
    # parameter names. The second skips a sentence whose only words to disambiguate are very
    # common there, having more instances than this.
    dataset_parameter: str | None = None
    most_per_word: int | None = None

    def __post_init__(self) -> None:
        if self.dataset_parameter and self.unit != Unit.SENTENCE:
            raise ValueError("only a stage by sentence can work through another data set")

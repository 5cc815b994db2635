"""Which instances a user wants scored, and how."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.inventories.words import parts_of_speech
from wsdbatch.scoring.groupings import SUPERSENSE
from wsdbatch.scoring.scorer import GRAINS

# The ways to divide instances, each with the column that `results` names its parts in.
SPLITS = {
    "pos": "pos",
    "source": "source",
    "word": "word",
    "polysemy": "polysemy",
    "first": "gold_is_first",
    "seen": "gold_was_seen",
    "seen-word": "word_was_seen",
    "frequency": "band",
    SUPERSENSE: SUPERSENSE,
}
AVERAGES = ("micro", "macro", "sense")
ALL_GRAINS = (*GRAINS, SUPERSENSE)
Listed = str | int | Iterable[str | int]


@dataclass(frozen=True)
class Selection:
    only: Mapping[str, Sequence[str]] = field(default_factory=dict)  # values, by split
    train: str | None = None  # what `seen`, `seen-word` and `frequency` are about
    grain: str | None = None
    average: str = "micro"

    def __post_init__(self) -> None:
        for split in self.only:
            if split not in SPLITS:
                raise UnknownNameError("split", split, SPLITS)
        if self.grain not in (None, *ALL_GRAINS):
            raise UnknownNameError("grain", self.grain, ALL_GRAINS)
        if self.average not in AVERAGES:
            raise UnknownNameError("average", self.average, AVERAGES)
        if self.average == "sense" and self.grain not in (None, "fine"):
            raise UsageError("an average over senses is at fine grain")

    @classmethod
    def of(
        cls,
        only: Mapping[str, Listed] | None = None,
        pos: Listed | None = None,
        source: Listed | None = None,
        train: str | None = None,
        grain: str | None = None,
        average: str = "micro",
    ) -> Self:
        """From options as they are typed. `pos` and `source` are short for two of `only`."""
        wanted: dict[str, list[str]] = {}
        for split, values in [*(only or {}).items(), ("pos", pos), ("source", source)]:
            if texts := as_list(values):
                wanted.setdefault(split.lower(), []).extend(texts)
        if "pos" in wanted:
            wanted["pos"] = list(parts_of_speech(wanted["pos"]))
        return cls(wanted, train and train.lower(), grain and grain.lower(), average.lower())

    def for_splits(self, splits: Sequence[str]) -> Self:
        """Supersenses are scored at their own grain, unless another is asked for."""
        if self.train and not {"seen", "seen-word", "frequency"} & {*splits, *self.only}:
            raise UsageError("--train goes with the splits seen, seen-word and frequency")
        if SUPERSENSE in splits and not self.grain and self.average != "sense":
            return replace(self, grain=SUPERSENSE)
        return self

    @property
    def description(self) -> str:
        """Of whatever is not usual, such as `only pos=n; at coarse grain`."""
        only = " ".join(f"{split}={','.join(values)}" for split, values in self.only.items())
        over = {"macro": "words", "sense": "gold senses"}.get(self.average)
        parts = [only and f"only {only}", self.grain and f"at {self.grain} grain"]
        return "; ".join(filter(None, [over and f"averaged over {over}", *parts]))


def as_list(values: Listed | None) -> list[str]:
    """`"n,v"` and `["N", "v"]` are the same."""
    listed = [] if values is None else [values] if isinstance(values, str | int) else values
    texts = (text.strip().lower() for value in listed for text in str(value).split(","))
    return list(dict.fromkeys(filter(None, texts)))

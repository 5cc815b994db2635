"""Learning from only some of the examples, for learning curves."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wsdbatch.methods.method import Method
from wsdbatch.methods.parameters import ALL, parameter
from wsdbatch.text.instances import Example

_EVERY_EXAMPLE = {"fraction": 1.0, "examples": ALL}


@dataclass(frozen=True, kw_only=True)
class Supervised(Method):
    """A method that learns from tagged examples."""

    fraction: float = parameter(1.0, "the share of the examples to learn from", least=1e-6, most=1)
    examples: int | str = parameter(ALL, "the most examples of each sense", least=1, counts=True)
    seed: int = parameter(0, "draws the examples, if only some are used")

    @property
    def uses(self) -> Sequence[str]:
        return [*super().uses, "tagged text"]

    @property
    def takes_every_example(self) -> bool:
        return (self.fraction, self.examples) == (1, ALL)

    def sampled(self, examples: Sequence[Example]) -> list[Example]:
        """Each word is drawn by itself, so a sample does not depend on how the work is divided."""
        if self.takes_every_example:
            return list(examples)
        rows_of_word = defaultdict(list)
        for row, example in enumerate(examples):
            rows_of_word[example.instance.word].append(row)
        kept = (row for rows in rows_of_word.values() for row in self._drawn(examples, rows))
        return [examples[row] for row in sorted(kept)]

    def _drawn(self, examples: Sequence[Example], rows: Sequence[int]) -> Iterator[int]:
        """The order is the same for every size, so a larger sample holds the smaller ones."""
        word = examples[rows[0]].instance.word
        shuffled = sorted(rows, key=lambda row: self._draw(examples[row].instance.id))
        # Rounded up or down by chance, so that the share is right over many rare words too.
        share = int(self.fraction * len(rows) + self._draw(*word))
        most = len(rows) if isinstance(self.examples, str) else self.examples
        earlier: Counter[str] = Counter()
        for row in shuffled[:share]:
            if all(earlier[label] < most for label in examples[row].labels):
                yield row
            earlier.update(examples[row].labels)

    def _draw(self, *names: str) -> float:
        """From 0 up to 1."""
        checksum = hashlib.blake2b(" ".join([str(self.seed), *names]).encode(), digest_size=4)
        return int.from_bytes(checksum.digest()) / 2**32


def without_full_sample(params: Mapping[str, Any]) -> dict[str, Any]:
    """Taking every example is no setting, so it is no part of a model's signature or name."""
    return {
        name: value for name, value in params.items() if (name, value) not in _EVERY_EXAMPLE.items()
    }

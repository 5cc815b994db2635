"""The labels that a tagger chooses among, and the row of its table that stands for each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import UNKNOWN_POS, Word
from wsdbatch.text.instances import Example, Instance

LabelCounts = Mapping[Word, Mapping[str, int]]
NO_ROW = -1  # of a sense that nothing is known about


class Candidates(NamedTuple):
    labels: list[str]
    rows: NDArray[np.int64]
    counts: NDArray[np.int64]  # in the training text


class Labels:
    """A sense has its synset's row. A label that the inventory lacks has a row of its own."""

    def __init__(
        self,
        inventory: Inventory,
        synset_ids: NDArray[np.int64],
        counts: LabelCounts,
        own_labels: Sequence[tuple[Word, str]],
        is_sample: bool,
        only_own: bool = False,
    ) -> None:
        self.inventory = inventory
        self.synset_ids = synset_ids
        self.counts = counts
        self.own_labels = own_labels
        self.is_sample = is_sample  # whether a word's labels are just those seen in training
        self.only_own = only_own  # whether a word that was not seen has none
        self._own_rows = {pair: row for row, pair in enumerate(own_labels, len(synset_ids))}
        self._known: dict[Word, Candidates] = {}

    @classmethod
    def of_examples(
        cls,
        examples: Iterable[Example],
        inventory: Inventory,
        synset_ids: NDArray[np.int64],
        is_sample: bool,
        only_own: bool = False,
    ) -> "Labels":
        counts: dict[Word, Counter[str]] = defaultdict(Counter)
        for instance, labels in examples:
            counts[instance.word].update(labels)

        def is_listed(word: Word, label: str) -> bool:
            # Outside a sample, a key that the inventory has dropped is no answer.
            is_key = not is_sample and inventory.word_of(label)
            return not only_own and bool(is_key or inventory.sense_for(word, label))

        pairs = ((word, label) for word in sorted(counts) for label in sorted(counts[word]))
        own_labels = [pair for pair in pairs if not is_listed(*pair)]
        return cls(inventory, synset_ids, dict(counts), own_labels, is_sample, only_own)

    def candidates(self, instance: Instance) -> Candidates:
        """A sample's word has the labels seen with it. Any other has its senses besides."""
        is_sampled = self.is_sample and instance.word in self.counts
        word = instance.word if is_sampled else instance.phrase
        if (in_any_pos := Word(instance.word.lemma, UNKNOWN_POS)) in self.counts:
            word = in_any_pos
        return self.of_word(word)

    def of_word(self, word: Word) -> Candidates:
        if word not in self._known:
            self._known[word] = self._find_candidates(word)
        return self._known[word]

    def senses(self, word: Word, inventory: Inventory) -> Candidates:
        """Those of an inventory that has the table's synsets, with no counts."""
        senses = inventory.senses(word)
        rows = np.searchsorted(self.synset_ids, [sense.synset for sense in senses])
        return Candidates([sense.key for sense in senses], rows, np.zeros_like(rows))

    def _find_candidates(self, word: Word) -> Candidates:
        seen = self.counts.get(word, {})
        if self.only_own or (self.is_sample and seen):
            labels = sorted(seen)
            rows = [self._row(word, label) for label in labels]
        else:
            senses = self.senses(word, self.inventory)
            own = [label for label in sorted(seen) if (word, label) in self._own_rows]
            labels = senses.labels + own
            rows = [*senses.rows, *(self._own_rows[word, label] for label in own)]
        counts = [seen.get(label, 0) for label in labels]
        return Candidates(labels, np.array(rows, np.int64), np.array(counts, np.int64))

    def _row(self, word: Word, label: str) -> int:
        if (word, label) in self._own_rows:
            return self._own_rows[word, label]
        sense = self.inventory.sense_for(word, label)
        assert sense
        return int(np.searchsorted(self.synset_ids, sense.synset))

"""Lets a tagger that learnt WordNet 3.0's senses answer in any inventory that links to them."""

from collections import Counter
from functools import cached_property

import numpy as np

from wsdbatch.inventories.base import Inventory, Sense
from wsdbatch.inventories.conversion import counterpart
from wsdbatch.inventories.words import Word
from wsdbatch.methods.tagger.labels import NO_ROW, Candidates, Labels
from wsdbatch.text.instances import Instance


class LinkedLabels:
    """A sense has the row of the synset that it links to, or of its nearest linked relative."""

    def __init__(self, inventory: Inventory, learnt: Labels) -> None:
        self._inventory, self._learnt = inventory, learnt
        self._known: dict[Word, Candidates] = {}

    def candidates(self, instance: Instance) -> Candidates:
        return self.of_word(instance.phrase)

    def of_word(self, word: Word) -> Candidates:
        if word not in self._known:
            senses = self._inventory.senses(word)
            self._known[word] = Candidates(
                [sense.key for sense in senses],
                np.array([self._row(sense.synset) for sense in senses], np.int64),
                np.array(list(map(self._count, senses)), np.int64),
            )
        return self._known[word]

    def _row(self, synset: int) -> int:
        inventory = self._inventory
        if not (link := inventory.link(synset)):
            neighbours = (pointer.target for pointer in inventory.synset(synset).pointers)
            relatives = [*inventory.ancestors(synset), *neighbours]
            link = next(filter(None, map(inventory.link, relatives)), None)
        return int(np.searchsorted(self._learnt.synset_ids, link)) if link else NO_ROW

    def _count(self, sense: Sense) -> int:
        """The training text has no word of another language, but it has the meaning."""
        wordnet = self._learnt.inventory
        if self._inventory.language != wordnet.language:
            return self._synset_counts[self._inventory.link(sense.synset)]
        same = counterpart(sense, self._inventory, wordnet)
        return self._learnt.counts.get(sense.word, {}).get(same.key, 0) if same else 0

    @cached_property
    def _synset_counts(self) -> Counter[int | None]:
        counts: Counter[int | None] = Counter()
        for seen in self._learnt.counts.values():
            for label, count in seen.items():
                if sense := self._learnt.inventory.sense(label):
                    counts[sense.synset] += count
        return counts

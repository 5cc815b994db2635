"""Gathers what a run may learn from, leaving out whatever it is scored on."""

from collections.abc import Iterable, Mapping, Sequence

from wsdbatch.datasets.labels import LEXICAL_SAMPLE
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Training, sense_keys
from wsdbatch.methods.parameters import DATASET
from wsdbatch.store.instances import Stored, load_words
from wsdbatch.tasks.runs import Run, by_word
from wsdbatch.tasks.toolbox import Toolbox
from wsdbatch.text.instances import Example


def fold_of(stored: Stored, folds: int) -> int:
    """A word's instances have consecutive numbers, so each fold gets an even share of them."""
    return stored.number % folds if folds else 0


class TrainingData:
    """The examples of some words, with labels as WordNet 3.0 spells them where it has them."""

    def __init__(self, run: Run, words: set[Word], toolbox: Toolbox) -> None:
        self._run, self._toolbox = run, toolbox
        named = run.method.resources.items()
        ids = {use: toolbox.resource(*name).id for use, name in named if name[0] == DATASET}
        self._own: Mapping[Word, list[Stored]] = {}
        self._is_sample = False
        if train_id := ids.pop("train", None):
            self._own = self._load(train_id, words, folded=bool(run.method.folds))
            self._is_sample = toolbox.label_map(train_id).style == LEXICAL_SAMPLE
        labels = {label for group in self._own.values() for one in group for label in one.gold}
        related = words.union(self._words_of(labels))
        self._others = {use: self._load(dataset_id, related) for use, dataset_id in ids.items()}

    def about(self, word: Word, fold: int) -> Training:
        """A lexical sample's candidates are the labels seen in training.

        Otherwise they are WordNet's senses, and any labels seen that are no sense keys at all.
        """
        folds = self._run.method.folds
        own = [one for one in self._own.get(word, []) if not folds or fold_of(one, folds) != fold]
        candidates = sorted({label for one in own for label in one.gold})
        if not self._is_sample:
            unkeyed = [
                label for label in candidates if not self._toolbox.lexicon.inventory.word_of(label)
            ]
            candidates = sense_keys(word, self._toolbox) + unkeyed
        examples = {"train": _examples(own, candidates)}
        for use, loaded in self._others.items():
            found = [
                one for related in self._words_of(candidates) for one in loaded.get(related, [])
            ]
            examples[use] = _examples(found, candidates)
        return Training(word, candidates, examples, self._is_sample)

    def _load(
        self, dataset_id: int, words: set[Word], folded: bool = False
    ) -> Mapping[Word, list[Stored]]:
        run, meaning = self._run, self._toolbox.label_map(dataset_id).key_of
        not_in = run.dataset_id if run.overlaps_training and not folded else None
        loaded = load_words(
            self._toolbox.connection, dataset_id, words, run.method.example_reach, not_in
        )
        return by_word(one._replace(gold=tuple(map(meaning, one.gold))) for one in loaded)

    def _words_of(self, labels: Iterable[str]) -> list[Word]:
        return sorted(set(filter(None, map(self._toolbox.lexicon.inventory.word_of, labels))))


def _examples(group: Sequence[Stored], candidates: Sequence[str]) -> list[Example]:
    examples = (Example(s.instance, tuple(g for g in s.gold if g in candidates)) for s in group)
    return [example for example in examples if example.labels]

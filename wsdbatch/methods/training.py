"""Gathers what there is to learn from about each word."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from wsdbatch.inventories.words import UNKNOWN_POS, Word
from wsdbatch.methods.workspace import Workspace
from wsdbatch.text.instances import Example, Instance

TRAIN = "train"  # the parameter that names the main training set


class Training(NamedTuple):
    """What there is to learn from about one word."""

    word: Word
    candidates: Sequence[str]  # the labels that may be answered
    examples: Mapping[str, Sequence[Example]]  # by the parameter that names their data set
    is_sample: bool = False  # whether `train` is a lexical sample, whose labels are its own


def fold_of(instance: Instance, folds: int) -> int:
    """A word's instances have consecutive numbers, so each fold gets an even share of them.

    An example of a data set that is joined to the first has a negative number, and is in no fold.
    """
    if instance.number < 0:
        return -1
    return instance.number % folds if folds else 0


class TrainingData:
    """The examples of some words, from the data sets that these parameters name."""

    def __init__(
        self, workspace: Workspace, parameters: Collection[str], words: set[Word], reach: int
    ) -> None:
        self._inventory = workspace.lexicon.inventory
        main = workspace.examples(TRAIN, words, reach) if TRAIN in parameters else []
        self._is_sample = TRAIN in parameters and workspace.is_lexical_sample(TRAIN)
        self._main = _by_word(main)
        related = words.union(self._words_of(label for _, labels in main for label in labels))
        self._others = {
            parameter: _by_word(workspace.examples(parameter, related, reach))
            for parameter in parameters
            if parameter != TRAIN
        }

    def about(
        self,
        word: Word,
        fold: int,
        folds: int,
        sampled: Callable[[Sequence[Example]], list[Example]],
    ) -> Training:
        """A lexical sample's candidates are the labels seen in training.

        Otherwise they are the inventory's senses, and any labels seen that are the user's own.
        """
        main = self._main.get(word) or self._main.get(Word(word.lemma, UNKNOWN_POS), [])
        if folds:
            main = sampled([one for one in main if fold_of(one.instance, folds) != fold])
        candidates = sorted({label for example in main for label in example.labels})
        if not self._is_sample:
            keys, word_of = self._inventory.keys(word), self._inventory.word_of
            candidates = keys + [one for one in candidates if not (one in keys or word_of(one))]
        examples = {TRAIN: _with_labels(main, candidates)}
        for parameter, of_word in self._others.items():
            more = [e for related in self._words_of(candidates) for e in of_word.get(related, [])]
            examples[parameter] = _with_labels(more, candidates)
        return Training(word, candidates, examples, self._is_sample)

    def _words_of(self, labels: Iterable[str]) -> list[Word]:
        """A label may be of another lemma than its target's, as `art_gallery` is under `art`."""
        return sorted(set(filter(None, map(self._inventory.word_of, labels))))


def _by_word(examples: Iterable[Example]) -> dict[Word, list[Example]]:
    of_word = defaultdict(list)
    for example in examples:
        of_word[example.instance.word].append(example)
    return of_word


def _with_labels(examples: Iterable[Example], candidates: Sequence[str]) -> list[Example]:
    """Each with only those of its labels that are candidates, if it has any."""
    narrowed = (
        Example(instance, tuple(label for label in labels if label in candidates))
        for instance, labels in examples
    )
    return [example for example in narrowed if example.labels]

"""A trained tagger: a folder of plain files, and the scores that it gives. It needs no PyTorch."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from wsdbatch.common.arrays import unit
from wsdbatch.encoders.runners import Runner, run_all
from wsdbatch.encoders.spans import Vectors
from wsdbatch.errors import FileFormatError, UsageError
from wsdbatch.inventories.base import Feature, require_needs
from wsdbatch.inventories.words import Word
from wsdbatch.methods.tagger.calibration import Floats, probabilities
from wsdbatch.methods.tagger.labels import NO_ROW, Candidates, Labels
from wsdbatch.methods.tagger.linked import LinkedLabels
from wsdbatch.methods.tagger.windows import Splitter, cut_windows
from wsdbatch.text.instances import Instance, Reading
from wsdbatch.text.lexicon import Lexicon

LAYOUT = 1  # raise it whenever the files change their meaning
DESCRIPTION = "tagger.json"
ARRAYS = "synset_ids.npy", "sense_vectors.npy", "target_map.npy"
PRIORS = (0.0, 0.25, 0.5, 0.75, 1.0)  # the weights of frequency at which it is calibrated
MOST_PIECES, LEAST_PIECES = 128, 64  # of a window
# Far more than in training. That the training text lacks a sense says little about other text.
ADDED_COUNT = 5
LIKENESS = 6.0  # another occurrence of a word counts exp(LIKENESS × (their cosine − 1))
# Of how well a reading's best sense fits, against how likely the reading was without the encoder.
READING_WEIGHT = 0.5
OCCURRENCES_COMPARED = 100  # at a time, since the cost grows as their square


class Description(msgspec.Struct, kw_only=True):
    layout: int
    inventory: str
    inventory_checksum: str
    scale: float  # of cosines
    count_weight: float
    is_sample: bool
    only_own_labels: bool = False
    counts: dict[str, dict[str, int]]  # by "lemma pos", and then by label
    own_labels: list[tuple[str, str, str]]  # lemma, part of speech, label
    # These two come from held-out text, if there was enough.
    temperatures: list[float] | None = None  # for each of PRIORS
    int8_cost: float | None = None  # in expected accuracy

    def write(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_bytes(msgspec.json.encode(self))


class Scores(NamedTuple):
    """Of the candidates of one instance."""

    candidates: Candidates
    context: Floats
    frequency: Floats
    # Where there are several, each with where its candidates start.
    readings: Sequence[tuple[Reading, int]] = ()

    def total(self, prior: float) -> Floats:
        return self.context + prior * self.frequency

    def chances(self, prior: float, temperature: float) -> Floats:
        """That of a sense within its reading, times that of the reading."""
        if not self.readings:
            return probabilities(self.total(prior) / temperature)
        starts = [start for _, start in self.readings]
        sizes = np.diff([*starts, len(self.context)])
        before = np.log([reading.percent for reading, _ in self.readings])
        of_readings = probabilities(
            before + READING_WEIGHT * np.maximum.reduceat(self.context, starts)
        )
        scores = self.total(prior) / temperature
        within = np.exp(scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes))
        chances: Floats = np.minimum(within * np.repeat(of_readings, sizes), 1)
        return chances

    def word_at(self, candidate: int) -> Word:
        return [reading.word for reading, start in self.readings if start <= candidate][-1]


class TrainedTagger:
    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self.description = description = _read_description(folder)
        synset_ids, self._senses, target_map = (_mapped(folder / name) for name in ARRAYS)
        self._weights, self._bias = np.array(target_map[:-1]), np.array(target_map[-1])
        self._splitter = Splitter((folder / "tokenizer.json").read_text("utf-8"))
        counts = {Word(*name.rsplit(" ", 1)): seen for name, seen in description.counts.items()}
        own_labels = [(Word(lemma, pos), label) for lemma, pos, label in description.own_labels]
        is_as_learnt = (
            description.only_own_labels or description.inventory_checksum == lexicon.checksum
        )
        learnt_in = lexicon if is_as_learnt else _linked_base(description, lexicon)
        kinds = description.is_sample, description.only_own_labels
        labels = Labels(learnt_in.inventory, synset_ids, counts, own_labels, *kinds)
        self._reads_all_words = not (description.is_sample or lexicon.inventory.is_dictionary)
        self.labels = labels if is_as_learnt else LinkedLabels(lexicon.inventory, labels)

    def temperature(self, prior: float) -> float:
        temperatures = self.description.temperatures
        return float(np.interp(prior, PRIORS, temperatures)) if temperatures else 1.0

    def scores(
        self,
        instances: Sequence[Instance],
        runner: Runner,
        progress: Callable[[], None] = lambda: None,
    ) -> list[Scores]:
        """Instances should come in the order of their text, or each is read by itself."""
        scores = []
        vectors = with_other_occurrences(instances, self._vectors(instances, runner, progress))
        for instance, vector in zip(instances, vectors, strict=True):
            candidates, readings = self._candidates(instance)
            cosines = self._senses[candidates.rows].astype(np.float32) @ vector
            cosines[candidates.rows == NO_ROW] = 0
            frequency = self.description.count_weight * np.log(candidates.counts + ADDED_COUNT)
            scores.append(Scores(candidates, self.description.scale * cosines, frequency, readings))
        return scores

    def _candidates(self, instance: Instance) -> tuple[Candidates, Sequence[tuple[Reading, int]]]:
        """Those of all its readings, unless the tagger knows only some words."""
        if len(instance.readings) < 2 or not self._reads_all_words:
            return self.labels.candidates(instance), ()
        each = [self.labels.of_word(reading.word) for reading in instance.readings]
        labels, rows, counts = zip(*each, strict=True)
        starts = accumulate(map(len, labels), initial=0)
        joined = Candidates(list(chain(*labels)), np.concatenate(rows), np.concatenate(counts))
        return joined, list(zip(instance.readings, starts, strict=False))

    def _vectors(
        self, instances: Sequence[Instance], runner: Runner, progress: Callable[[], None]
    ) -> Vectors:
        """A window is mapped by itself, so that no digit depends on the other documents."""
        windows = cut_windows(instances, self._splitter, MOST_PIECES, LEAST_PIECES)
        vectors = np.empty((len(instances), len(self._bias)), np.float32)
        inputs = [window.pieces for window in windows]
        for index, states in run_all(runner, inputs, exact=True):
            places = windows[index].places
            means = np.array([states[place.start : place.stop].mean(axis=0) for place in places])
            mapped = unit(means) @ self._weights + self._bias
            vectors[[place.instance for place in places]] = unit(mapped)
            progress()
        return vectors


def with_other_occurrences(instances: Sequence[Instance], vectors: Vectors) -> Vectors:
    """A word tends to keep its sense in a document, so a vector takes in those that are like it.

    Together they never outweigh its own context.
    """
    rows_of_word = defaultdict(list)
    for row, instance in enumerate(instances):
        rows_of_word[instance.document, instance.phrase].append(row)
    blended = vectors.copy()
    for all_rows in rows_of_word.values():
        for start in range(0, len(all_rows) - 1, OCCURRENCES_COMPARED):
            rows = all_rows[start : start + OCCURRENCES_COMPARED]
            occurrences = vectors[rows]
            weights = np.exp(LIKENESS * (occurrences @ occurrences.T - 1))
            np.fill_diagonal(weights, 0)
            weights /= weights.sum(axis=1, keepdims=True).clip(1)
            blended[rows] = unit(occurrences + weights.astype(np.float32) @ occurrences)
    return blended


def _linked_base(description: Description, lexicon: Lexicon) -> Lexicon:
    name = lexicon.inventory.name
    if description.inventory_checksum != lexicon.base.checksum:
        other = f"another {name}" if description.inventory == name else description.inventory
        raise UsageError(f"this tagger was trained on {other}, and cannot answer in {name}")
    require_needs({Feature.LINKS}, "this tagger", lexicon.inventory)
    return lexicon.base


def _read_description(folder: Path) -> Description:
    path = folder / DESCRIPTION
    if not path.is_file():
        raise UsageError("this model is an encoder, and no trained tagger")
    try:
        description = msgspec.json.decode(path.read_bytes(), type=Description)
    except msgspec.DecodeError as error:
        raise FileFormatError(path, None, str(error)) from None
    if description.layout != LAYOUT:
        raise UsageError("this tagger was trained by another version of wsdbatch")
    return description


def _mapped(path: Path) -> Any:
    """Only the rows that are used are read, and all processes share them."""
    return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))

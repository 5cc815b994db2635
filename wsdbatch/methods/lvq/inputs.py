"""Learning from input vectors: groups of features, weighted and scaled."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wsdbatch.common.arrays import pack_words, unpack_words
from wsdbatch.datasets.formats.vectors import PARAGRAPH, context_bag
from wsdbatch.methods.base import Arrays, Evidence, Learner, Resources, Training
from wsdbatch.methods.evidence import share_of_total
from wsdbatch.methods.lvq import features
from wsdbatch.methods.lvq.features import Features
from wsdbatch.methods.parameters import parameter
from wsdbatch.methods.training import TRAIN
from wsdbatch.spaces.building import latent
from wsdbatch.text.instances import Instance
from wsdbatch.text.lexicon import Lexicon

FEATURES_SHOWN = 3
SENTENCES = 8  # of context on each side
# The length that each group of features has in an input vector.
TOPIC, COLLOCATIONS, TAGS, HEADS, LATENT = 1.0, 1.0, 0.6, 0.7, 0.5


@dataclass(frozen=True, kw_only=True)
class FeatureLearner(Learner, ABC):
    """A network for each word, with an output for each label that it has examples of."""

    libraries = (*Learner.libraries, "nltk", "numba")

    words: str = parameter(
        "distance", "how the context's words are weighted", ("distance", "tfidf")
    )
    decay: float = parameter(0.5, "how fast a word's weight falls with distance", most=5)
    collocations: bool = parameter(True, "the words next to the target, in order, as features")
    tags: bool = parameter(True, "part-of-speech features")
    latent: int = parameter(30, "dimensions of latent semantics to add", most=1000)
    seed: int = parameter(0, "orders the inputs, and draws any sample")

    @abstractmethod
    def network(self, inputs: sparse.csr_array, is_right: NDArray[np.bool_]) -> Arrays:
        """The trained weights. `is_right` is inputs by labels."""

    @abstractmethod
    def outputs(self, model: Arrays, inputs: sparse.csr_array) -> NDArray[np.float64]:
        """Inputs by labels."""

    @property
    def reach(self) -> int:
        return PARAGRAPH if self.words == "tfidf" else SENTENCES

    @property
    def takes_raw_inputs(self) -> bool:
        """Whether inputs keep their length, as in the paper."""
        return False

    def fit(self, training: Training, resources: Resources) -> Arrays:
        contexts = list(self.contexts(training, resources.lexicon))
        taught = {label for _, gold in contexts for label in gold}
        labels = [label for label in training.candidates if label in taught]
        if not any(group for groups, _ in contexts for group in groups):
            return {"labels": np.array([], str)}
        is_right = np.array([[label in gold for label in labels] for _, gold in contexts])
        model, inputs = self.training_inputs([groups for groups, _ in contexts])
        return {**model, "labels": np.array(labels), **self.network(inputs, is_right)}

    def predict(
        self, model: Arrays, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        if not (labels := model["labels"].tolist()):
            return [Evidence()] * len(instances)
        inputs = self.scoring_inputs(model, instances, resources.lexicon)
        return [Evidence.from_support(labels, row) for row in self.outputs(model, inputs)]

    def contexts(
        self, training: Training, lexicon: Lexicon
    ) -> Iterator[tuple[list[Features], Sequence[str]]]:
        """The features and the labels of each example."""
        for examples in training.examples.values():
            for instance, labels in examples:
                yield self.features(instance, lexicon), labels

    def features(self, instance: Instance, lexicon: Lexicon) -> list[Features]:
        """The context's words first, then the other groups, each of its set length."""
        ordered = bool(instance.sentence[instance.position].text)  # vector files keep no order
        if self.words == "tfidf":
            groups: list[Features] = [dict(context_bag(instance))]
        else:
            groups = [features.nearby_words(instance, self.reach, self.decay if ordered else 0)]
        if self.collocations and ordered:
            groups.append(_scaled(features.collocations(instance), COLLOCATIONS))
        if self.tags and ordered:
            tags, heads = features.syntax(instance, lexicon)
            groups += [_scaled(tags, TAGS), _scaled(heads, HEADS)]
        return groups

    def training_inputs(
        self, contexts: Sequence[list[Features]]
    ) -> tuple[dict[str, NDArray[Any]], sparse.csr_array]:
        """Gives the features, IDF and axes that a model must keep, and a row for each context."""
        in_contexts = Counter(name for groups in contexts for group in groups for name in group)
        idf = np.log(len(contexts) / np.array(list(in_contexts.values())))
        model = {"features": pack_words(in_contexts), "idf": idf}
        return model, self._inputs(contexts, model, training=True)

    def scoring_inputs(
        self, model: Arrays, instances: Sequence[Instance], lexicon: Lexicon
    ) -> sparse.csr_array:
        contexts = [self.features(instance, lexicon) for instance in instances]
        return unit_rows(self._inputs(contexts, dict(model), training=False))

    def _inputs(
        self, contexts: Sequence[list[Features]], model: dict[str, NDArray[Any]], training: bool
    ) -> sparse.csr_array:
        column = {name: at for at, name in enumerate(unpack_words(model["features"]))}
        words = _matrix([groups[:1] for groups in contexts], column)
        others = _matrix([groups[1:] for groups in contexts], column)
        if training or self.words != "tfidf":  # the paper weighs a test context by frequency alone
            words = words @ sparse.diags_array(model["idf"])
        inputs = words if self.takes_raw_inputs else TOPIC * unit_rows(words) + others
        if self.latent:
            if training:
                model["axes"] = principal_axes(words, self.latent)
            reduced = LATENT * unit_rows(words @ model["axes"])
            inputs = sparse.hstack([inputs, sparse.csr_array(reduced)], format="csr")
        return inputs if self.takes_raw_inputs else unit_rows(inputs)


@dataclass(frozen=True, kw_only=True)
class ExemplarLearner(FeatureLearner, ABC):
    """Its network grows with the examples, and its outputs are never negative."""

    most: int = parameter(1000, "the most examples taken of a word", least=1, most=5000)

    def contexts(
        self, training: Training, lexicon: Lexicon
    ) -> Iterator[tuple[list[Features], Sequence[str]]]:
        examples = training.examples[TRAIN]
        drawn = np.random.default_rng(self.seed).permutation(len(examples))[: self.most]
        kept = {TRAIN: [examples[row] for row in sorted(drawn)]}
        return super().contexts(training._replace(examples=kept), lexicon)

    def confidence(self, scores: Mapping[str, float], label: str) -> float | None:
        return share_of_total(scores, label)

    @staticmethod
    def named(kind: str, amounts: NDArray[Any], model: Arrays) -> list[str]:
        """Each row by its number and its largest features, for `explain`."""
        features = unpack_words(model["features"])
        largest = (
            [features[at] for at in np.argsort(-row)[:FEATURES_SHOWN] if row[at] > 0]
            for row in amounts[:, : len(features)]
        )
        return [f"{kind} {number} ({', '.join(names)})" for number, names in enumerate(largest, 1)]


def principal_axes(words: sparse.csr_array, dimensions: int) -> NDArray[np.float32]:
    """The directions of latent semantic analysis over one word's training contexts."""
    scaled = latent(unit_rows(words).T.tocsr().astype(np.float32), dimensions)
    return np.asarray(unit_rows(scaled.T).T, np.float32)


def _matrix(rows: Sequence[Sequence[Features]], column: Mapping[str, int]) -> sparse.csr_array:
    values: list[float] = []
    places, starts = [], [0]
    for groups in rows:
        known = {column[k]: v for group in groups for k, v in group.items() if k in column}
        places += list(known)
        values += known.values()
        starts.append(len(places))
    return sparse.csr_array((values, places, starts), (len(rows), len(column)), float)


def _scaled(group: Features, length: float) -> Features:
    factor = length / (sum(value**2 for value in group.values()) ** 0.5 or 1)
    return {name: value * factor for name, value in group.items()}


def unit_rows(matrix: Any) -> Any:
    lengths = np.sqrt((matrix**2).sum(axis=1))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix

"""LVQ (García Vega, Martín Valdivia and Ureña): a network for each word."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wsdbatch.arrays import pack_words, unpack_words
from wsdbatch.datasets.model import Instance
from wsdbatch.datasets.vectors import PARAGRAPH, context_bag
from wsdbatch.errors import UsageError
from wsdbatch.lexicon.lexicon import Lexicon
from wsdbatch.methods import features
from wsdbatch.methods.base import Evidence, Learner, Model, Reason, Resources, Training
from wsdbatch.methods.features import RELATIONS, Features
from wsdbatch.methods.parameters import DATASET, NONE, parameter
from wsdbatch.spaces.building import latent

SENTENCES = 8  # of context on each side
# The length that each group of features has in an input vector.
TOPIC, COLLOCATIONS, TAGS, HEADS, LATENT = 1.0, 1.0, 0.6, 0.7, 0.5


@dataclass(frozen=True, kw_only=True)
class Lvq(Learner):
    """A prototype vector for each sense, learnt by learning vector quantisation."""

    recipes: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {
            "semcor": True,
            "wordnet": "on",
            "rule": "lvq1",
            "start": "zero",
            "rate": 0.3,
            "passes": 25,
            "words": "tfidf",
            "collocations": False,
            "tags": False,
            "latent": 0,
        }
    }

    train: str = parameter(
        "semcor", "the data set to learn from, or none", names=DATASET, optional=True
    )
    semcor: bool = parameter(False, "learn from SemCor's paragraphs too")
    wordnet: str = parameter(
        "off", "learn from WordNet's relations too", tuple(RELATIONS), several=True
    )
    rule: str = parameter("lvq2.1", "how prototypes move", ("lvq2.1", "lvq1"))
    start: str = parameter("centroid", "where prototypes start", ("centroid", "zero"))
    rate: float = parameter(0.05, "α at the first pass", most=0.9)
    passes: int = parameter(25, "how often each input is presented", least=1, most=1000)
    margin: float = parameter(0.2, "the lead in cosine at which LVQ2.1 lets an input be", most=2)
    words: str = parameter(
        "distance", "how the context's words are weighted", ("distance", "tfidf")
    )
    decay: float = parameter(0.5, "how fast a word's weight falls with distance", most=5)
    collocations: bool = parameter(True, "the words next to the target, in order, as features")
    tags: bool = parameter(True, "part-of-speech features")
    latent: int = parameter(30, "dimensions of latent semantics to add", most=1000)
    seed: int = parameter(0, "orders the inputs")
    recipe: str = parameter(
        "best", "the defaults: the best found, or the paper's", ("best", "paper")
    )

    @property
    def reach(self) -> int:
        return PARAGRAPH if self.words == "tfidf" else SENTENCES

    @property
    def resources(self) -> dict[str, tuple[str, str]]:
        extra = self.semcor and self.train != "semcor"
        return super().resources | ({"semcor": (DATASET, "semcor")} if extra else {})

    def __post_init__(self) -> None:
        if self.train == NONE and not self.semcor and self.wordnet == "off":
            raise UsageError("with train=none, lvq needs semcor=on or wordnet=on to learn from")

    def fit(self, training: Training, resources: Resources) -> Model:
        contexts = list(self._contexts(training, resources.lexicon))
        labels = [c for c in training.candidates if any(c in own for _, own in contexts)]
        if not any(group for groups, _ in contexts for group in groups):
            return {"labels": np.array([], str)}
        is_right = np.array([[label in own for label in labels] for _, own in contexts])
        model, inputs = self.training_inputs([groups for groups, _ in contexts])
        return model | {"labels": np.array(labels), "prototypes": self.prototypes(inputs, is_right)}

    def prototypes(
        self, inputs: sparse.csr_array, is_right: NDArray[np.bool_]
    ) -> NDArray[np.float32]:
        """One of unit length for each label, which `is_right` has as columns."""
        from wsdbatch.methods import quantisation  # numba is slow to import

        start = np.zeros((is_right.shape[1], inputs.shape[1]))
        if self.start == "centroid":
            start = _unit_rows((inputs.T @ is_right).T)
        margin = self.margin if self.rule == "lvq2.1" else None
        trained = quantisation.train(
            inputs,
            is_right,
            start,
            rate=self.rate,
            passes=self.passes,
            margin=margin,
            seed=self.seed,
        )
        return np.asarray(_unit_rows(trained), np.float32)

    def predict(
        self, model: Model, instances: Sequence[Instance], resources: Resources
    ) -> list[Evidence]:
        """The cosine of the context with each prototype."""
        if not (labels := model["labels"].tolist()):
            return [Evidence()] * len(instances)
        inputs = self.test_inputs(model, instances, resources.lexicon)
        return [Evidence.from_support(labels, row) for row in inputs @ model["prototypes"].T]

    def reasons(self, model: Model, instance: Instance, resources: Resources) -> list[Reason]:
        """Each feature's part in the cosine with each prototype."""
        if not len(model["labels"]):
            return []
        (vector,) = self.test_inputs(model, [instance], resources.lexicon).toarray()
        names = unpack_words(model["features"])
        found = []
        for label, prototype in zip(model["labels"].tolist(), model["prototypes"], strict=True):
            parts = (vector * prototype).tolist()
            found += [Reason(label, *pair) for pair in zip(names, parts, strict=False) if pair[1]]
            found.append(Reason(label, "latent semantics", sum(parts[len(names) :])))
        return found

    def _contexts(
        self, training: Training, lexicon: Lexicon
    ) -> Iterator[tuple[list[Features], Sequence[str]]]:
        for examples in training.examples.values():
            for instance, labels in examples:
                yield self.features(instance, lexicon), labels
        relations = {"on": RELATIONS, "off": ()}.get(self.wordnet, self.wordnet.split("+"))
        for label in training.candidates:
            if sense := lexicon.wordnet.sense(label):
                for relation in relations:
                    if bag := features.relation_paragraph(lexicon.wordnet, sense.synset, relation):
                        yield [dict(bag)], [label]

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
        """With the start of a model: what it takes to put other contexts in the same space."""
        in_contexts = Counter(name for groups in contexts for group in groups for name in group)
        idf = np.log(len(contexts) / np.array(list(in_contexts.values())))
        model = {"features": pack_words(in_contexts), "idf": idf}
        return model, self._inputs(contexts, model, training=True)

    def test_inputs(
        self, model: Model, instances: Sequence[Instance], lexicon: Lexicon
    ) -> sparse.csr_array:
        contexts = [self.features(instance, lexicon) for instance in instances]
        return _unit_rows(self._inputs(contexts, dict(model), training=False))

    def _inputs(
        self, contexts: Sequence[list[Features]], model: dict[str, NDArray[Any]], training: bool
    ) -> sparse.csr_array:
        column = {name: at for at, name in enumerate(unpack_words(model["features"]))}
        words = _matrix([groups[:1] for groups in contexts], column)
        others = _matrix([groups[1:] for groups in contexts], column)
        if training or self.words != "tfidf":  # the paper weighs a test context by frequency alone
            words = words @ sparse.diags_array(model["idf"])
        as_in_paper = (
            self.words == "tfidf" and self.rule == "lvq1" and not (self.collocations or self.tags)
        )
        inputs = words if as_in_paper else TOPIC * _unit_rows(words) + others
        if self.latent:
            if training:
                model["axes"] = principal_axes(words, self.latent)
            reduced = LATENT * _unit_rows(words @ model["axes"])
            inputs = sparse.hstack([inputs, sparse.csr_array(reduced)], format="csr")
        return inputs if as_in_paper else _unit_rows(inputs)


def principal_axes(words: sparse.csr_array, dimensions: int) -> NDArray[np.float32]:
    """The directions of latent semantic analysis over one word's training contexts."""
    scaled = latent(_unit_rows(words).T.tocsr().astype(np.float32), dimensions)
    return np.asarray(_unit_rows(scaled.T).T, np.float32)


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


def _unit_rows(matrix: Any) -> Any:
    lengths = np.sqrt((matrix**2).sum(axis=1))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix

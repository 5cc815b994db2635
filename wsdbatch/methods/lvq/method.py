"""LVQ (García Vega, Martín Valdivia and Ureña): a network for each word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wsdbatch.common.arrays import unpack_words
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Feature
from wsdbatch.methods.base import Arrays, Reason, Resources, Training
from wsdbatch.methods.lvq import features
from wsdbatch.methods.lvq.features import RELATIONS, Features
from wsdbatch.methods.lvq.inputs import FeatureLearner, unit_rows
from wsdbatch.methods.parameters import DATASET, NONE, parameter
from wsdbatch.text.instances import Instance
from wsdbatch.text.lexicon import Lexicon


@dataclass(frozen=True, kw_only=True)
class Lvq(FeatureLearner):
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
        "semcor", "the data set to learn from, A+B, or none", names=DATASET, optional=True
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
    recipe: str = parameter(
        "best", "the defaults: the best found, or the paper's", ("best", "paper")
    )

    @property
    def takes_raw_inputs(self) -> bool:
        return (
            self.words == "tfidf" and self.rule == "lvq1" and not (self.collocations or self.tags)
        )

    @property
    def needs(self) -> set[Feature]:
        return super().needs | (set() if self.wordnet == "off" else {Feature.GRAPH})

    @property
    def resources(self) -> dict[str, tuple[str, str]]:
        named, semcor = super().resources, (DATASET, "semcor")
        return named | ({"semcor": semcor} if self.semcor and semcor not in named.values() else {})

    def __post_init__(self) -> None:
        if self.train == NONE and not self.semcor and self.wordnet == "off":
            raise UsageError("with train=none, lvq needs semcor=on or wordnet=on to learn from")

    def network(self, inputs: sparse.csr_array, is_right: NDArray[np.bool_]) -> Arrays:
        return {"prototypes": self.prototypes(inputs, is_right)}

    def prototypes(
        self, inputs: sparse.csr_array, is_right: NDArray[np.bool_]
    ) -> NDArray[np.float32]:
        """A prototype of unit length for each label. `is_right` is inputs by labels."""
        from wsdbatch.methods.lvq import quantisation  # numba is slow to import

        start = np.zeros((is_right.shape[1], inputs.shape[1]))
        if self.start == "centroid":
            start = unit_rows((inputs.T @ is_right).T)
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
        return np.asarray(unit_rows(trained), np.float32)

    def outputs(self, model: Arrays, inputs: sparse.csr_array) -> NDArray[np.float64]:
        """The cosine of the context with each prototype."""
        return np.asarray(inputs @ model["prototypes"].T)

    def reasons(self, model: Arrays, instance: Instance, resources: Resources) -> list[Reason]:
        """Each feature's part in the cosine with each prototype."""
        if not len(model["labels"]):
            return []
        (vector,) = self.scoring_inputs(model, [instance], resources.lexicon).toarray()
        names = unpack_words(model["features"])
        found = []
        for label, prototype in zip(model["labels"].tolist(), model["prototypes"], strict=True):
            parts = (vector * prototype).tolist()
            found += [Reason(label, *pair) for pair in zip(names, parts, strict=False) if pair[1]]
            found.append(Reason(label, "latent semantics", sum(parts[len(names) :])))
        return found

    def contexts(
        self, training: Training, lexicon: Lexicon
    ) -> Iterator[tuple[list[Features], Sequence[str]]]:
        yield from super().contexts(training, lexicon)
        relations = {"on": RELATIONS, "off": ()}.get(self.wordnet, self.wordnet.split("+"))
        for label in training.candidates:
            if sense := lexicon.inventory.sense_for(training.word, label):
                for relation in relations:
                    if bag := features.relation_paragraph(lexicon.wordnet, sense.synset, relation):
                        yield [dict(bag)], [label]

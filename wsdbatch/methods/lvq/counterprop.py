"""A counter-propagation network (Hecht-Nielsen) for each word."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from wsdbatch.common.arrays import pack_nonzeros, unpack_nonzeros
from wsdbatch.methods.base import Arrays, Reason, Resources
from wsdbatch.methods.lvq.inputs import ExemplarLearner, unit_rows
from wsdbatch.methods.parameters import parameter
from wsdbatch.text.instances import Instance


@dataclass(frozen=True, kw_only=True)
class Counterprop(ExemplarLearner):
    """Units that compete for the examples, and each learn the senses of those that they win."""

    answering_parameters = (*ExemplarLearner.answering_parameters, "sharpness")

    units: float = parameter(0.5, "Kohonen units for each example", least=0.001, most=1)
    label_weight: float = parameter(2.0, "of the senses in the competition", least=0.001, most=100)
    rate: float = parameter(0.3, "α at the first pass", most=0.9)
    passes: int = parameter(5, "how often each input is presented", least=1, most=1000)
    sharpness: float = parameter(24.0, "how far the nearest units outweigh the rest", most=10**6)

    def network(self, inputs: sparse.csr_array, is_right: NDArray[np.bool_]) -> Arrays:
        """A unit starts at an example. Both its layers move toward each example that it wins."""
        from wsdbatch.methods.lvq import quantisation  # numba is slow to import

        senses = self.label_weight * is_right / is_right.sum(axis=1, keepdims=True)
        pairs = sparse.hstack([inputs, sparse.csr_array(senses)], format="csr")
        count = max(round(self.units * len(senses)), min(senses.shape))
        first = np.random.default_rng(self.seed).permutation(len(senses))[:count]
        # LVQ1 is plain competitive learning where no unit is ever wrong.
        weights = quantisation.train(
            pairs,
            np.ones((len(senses), count), bool),
            pairs[first].toarray(),
            rate=self.rate,
            passes=self.passes,
            margin=None,
            seed=self.seed,
        )
        kohonen, grossberg = np.hsplit(weights, [inputs.shape[1]])
        return pack_nonzeros("kohonen", unit_rows(kohonen)) | {
            "grossberg": grossberg / self.label_weight
        }

    def outputs(self, model: Arrays, inputs: sparse.csr_array) -> NDArray[np.float64]:
        """The interpolative mode: each unit answers with its share of the activation."""
        return np.array([shares @ model["grossberg"] for shares in self._shares(model, inputs)])

    def reasons(self, model: Arrays, instance: Instance, resources: Resources) -> list[Reason]:
        """Each unit's part, with the features that it shares most with the instance."""
        if not len(model["labels"]):
            return []
        inputs = self.scoring_inputs(model, [instance], resources.lexicon)
        shared = unpack_nonzeros("kohonen", model) * inputs.toarray()
        parts = self._shares(model, inputs).T * model["grossberg"]
        names = self.named("unit", shared, model)
        return [
            Reason(label, name, amount)
            for name, of_unit in zip(names, parts.tolist(), strict=True)
            for label, amount in zip(model["labels"].tolist(), of_unit, strict=True)
        ]

    def _shares(self, model: Arrays, inputs: sparse.csr_array) -> NDArray[np.float64]:
        cosines = inputs @ unpack_nonzeros("kohonen", model).T
        return np.asarray(softmax(self.sharpness * cosines, axis=1))

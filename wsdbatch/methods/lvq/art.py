"""Fuzzy ARTMAP for each word, with voting among networks that saw the examples in other orders."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wsdbatch.common.arrays import pack_nonzeros, unpack_nonzeros
from wsdbatch.methods.base import Arrays, Reason, Resources
from wsdbatch.methods.lvq.inputs import ExemplarLearner
from wsdbatch.methods.parameters import parameter
from wsdbatch.text.instances import Instance

TIE_BREAK = 0.1  # of a vote, shared among the senses by their numbers of examples


@dataclass(frozen=True, kw_only=True)
class Art(ExemplarLearner):
    """Boxes that grow around the examples of a sense, by Fuzzy ARTMAP."""

    largest: float = parameter(9.0, "the vigilance, as the largest size of a box: M (1 − ρ)")
    choice: float = parameter(0.001, "α, which favours small boxes", least=1e-9)
    rate: float = parameter(1.0, "β, how far a box grows toward an input", least=0.001, most=1)
    voters: int = parameter(15, "networks, each with its own order", least=1, most=100)

    def network(self, inputs: sparse.csr_array, is_right: NDArray[np.bool_]) -> Arrays:
        from wsdbatch.methods.lvq import artmap  # numba is slow to import

        rows, labels = np.nonzero(is_right)
        patterns, generator = self._patterns(inputs)[rows], np.random.default_rng(self.seed)
        model: dict[str, NDArray[Any]] = {"shares": np.bincount(labels) / len(labels)}
        for voter in range(self.voters):
            boxes = artmap.train(
                patterns,
                labels,
                generator.permutation(len(rows)),
                largest=self.largest,
                choice=self.choice,
                rate=self.rate,
            )
            model |= pack_nonzeros(f"lows {voter}", boxes.lows)
            model |= pack_nonzeros(f"highs {voter}", boxes.highs)
            model[f"labels {voter}"] = boxes.labels
        return model

    def outputs(self, model: Arrays, inputs: sparse.csr_array) -> NDArray[np.float64]:
        votes = np.tile(TIE_BREAK * model["shares"], (inputs.shape[0], 1))
        for labels, _ in self._winners(model, inputs):
            votes[np.arange(len(votes)), labels] += 1
        return votes

    def reasons(self, model: Arrays, instance: Instance, resources: Resources) -> list[Reason]:
        """Each voter's choice, with the instance's main features that lie in its box."""
        if not len(model["labels"]):
            return []
        inputs = self.scoring_inputs(model, [instance], resources.lexicon)
        labels, corners = map(np.concatenate, zip(*self._winners(model, inputs), strict=True))
        names = self.named("voter", np.minimum(corners, self._patterns(inputs).toarray()), model)
        return [
            Reason(*pair, 1) for pair in zip(model["labels"][labels].tolist(), names, strict=True)
        ]

    def _winners(
        self, model: Arrays, inputs: sparse.csr_array
    ) -> Iterator[tuple[NDArray[np.int64], NDArray[np.float32]]]:
        """For each voter: the label and the highest corner of the box that each input chooses."""
        from wsdbatch.methods.lvq import artmap

        patterns = self._patterns(inputs)
        for voter in range(self.voters):
            lows, highs = (
                unpack_nonzeros(f"{corner} {voter}", model) for corner in ("lows", "highs")
            )
            boxes = artmap.Boxes(lows, highs, model[f"labels {voter}"])
            chosen = artmap.choices(boxes, patterns, self.choice).argmax(axis=1)
            yield boxes.labels[chosen], highs.T[chosen]

    def _patterns(self, inputs: sparse.csr_array) -> sparse.csr_array:
        """Squares, which add up to 1. A latent dimension has a sign, and so gets two features."""
        negative = (-inputs).maximum(0)[:, -self.latent :] if self.latent else inputs[:, :0]
        return sparse.hstack([inputs.maximum(0), negative], format="csr").power(2)

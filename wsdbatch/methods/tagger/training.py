"""The training loop. Its whole state is plain arrays, so it can stop and go on elsewhere."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wsdbatch.methods.tagger.material import Lesson
from wsdbatch.methods.tagger.network import Offsets, TaggerNetwork
from wsdbatch.methods.tagger.recipes import Recipe

WARM_UP_SHARE = 0.04  # of the steps
LEAST_STEPS = 100  # a small training set is passed over more often, to make this many
MOST_PASSES = 30
REFERENCE_WIDTH = 384  # of the encoder that `Recipe.encoder_rate` is for
SCALAR_RATE = 3e-3
FIRST_SQUARES = 25.0  # about the squared gradient of one mistake, so that small ones move little
_LAYER_NUMBER = re.compile(r"\.(\d+)\.")

Arrays = Mapping[str, NDArray[Any]]


class Trainer:
    """AdamW for the encoder and the maps, and AdaGrad, row by row, for the offsets.

    The encoder may compute in bfloat16. Its steps are too small for that format, so they are
    added up in a float32 copy of each weight.
    """

    def __init__(
        self, network: TaggerNetwork, lessons: Sequence[Lesson], recipe: Recipe, number_format: str
    ) -> None:
        self.network = network
        self.recipe = recipe
        self.batches = _schedule(lessons, recipe)
        self.steps_done = 0
        rates = dict(_encoder_rates(network.encoder, recipe))
        self._working: dict[str, Tensor] = {}
        for name, weight in network.encoder.named_parameters():
            weight.requires_grad_(name in rates)
            if name in rates:
                self._working[name] = weight
        self.weights = {name: weight.detach().clone() for name, weight in self._working.items()}
        self._gradients = {name: torch.zeros_like(weight) for name, weight in self.weights.items()}
        for name, gradient in self._gradients.items():
            self.weights[name].grad = gradient
        for weight in network.encoder.parameters():
            weight.data = weight.data.to(getattr(torch, number_format))
        for name, weight in network.head.named_parameters(prefix="head"):
            self.weights[name] = weight
            rates[name] = recipe.map_rate if weight.dim() else SCALAR_RATE
        self._full_rates = [rates[name] for name in self.weights]
        groups = [{"params": [weight]} for weight in self.weights.values()]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        self._offset_squares = torch.zeros(len(network.offsets), device=network.device)

    @property
    def is_done(self) -> bool:
        return self.steps_done == len(self.batches)

    def step(self) -> float:
        """Learn from the next batch, and give its mean loss."""
        batch = self.batches[self.steps_done]
        questions = sum(len(lesson.questions) for lesson in batch)
        loss, offsets = self.network.loss(batch, self.recipe.contrast)
        torch.autograd.backward(loss / questions)
        warm_up = (self.steps_done + 1) / (WARM_UP_SHARE * len(self.batches))
        rate_share = min(warm_up, 1 - self.steps_done / len(self.batches))
        self._update_weights(rate_share)
        self._update_offsets(offsets, questions, rate_share)
        self.steps_done += 1
        return loss.item() / questions

    @torch.no_grad()
    def _update_weights(self, rate_share: float) -> None:
        for group, rate in zip(self._optimiser.param_groups, self._full_rates, strict=True):
            group["lr"] = rate * rate_share
        for name, working in self._working.items():
            if working.grad is not None:
                self._gradients[name].copy_(working.grad)
                working.grad = None
        self._optimiser.step()
        self.network.head.zero_grad()
        self._refresh_encoder()

    @torch.no_grad()
    def _refresh_encoder(self) -> None:
        for name, working in self._working.items():
            working.copy_(self.weights[name])

    @torch.no_grad()
    def _update_offsets(self, offsets: Offsets, questions: int, rate_share: float) -> None:
        assert offsets.values.grad is not None
        gradient = offsets.values.grad * questions
        self._offset_squares[offsets.rows] += gradient.square().sum(dim=1)
        sizes = (self._offset_squares[offsets.rows] + FIRST_SQUARES).sqrt()
        rate = self.recipe.offset_rate * math.sqrt(rate_share)
        self.network.offsets.index_add_(0, offsets.rows, gradient / sizes[:, None], alpha=-rate)

    def checkpoint(self) -> Arrays:
        offsets = self.network.offsets
        moved = offsets.any(dim=1).nonzero().squeeze(1)
        tensors = {
            "steps_done": torch.tensor(self.steps_done),
            "offset_rows": moved,
            "offsets": offsets[moved],
            "offset_squares": self._offset_squares,
        }
        for name, weight in self.weights.items():
            tensors[f"weight/{name}"] = weight
            for part, values in self._optimiser.state[weight].items():
                tensors[f"{part}/{name}"] = values
        return {name: values.detach().cpu().numpy() for name, values in tensors.items()}

    @torch.no_grad()
    def restore(self, checkpoint: Arrays) -> None:
        def tensor(name: str) -> Tensor:
            return torch.tensor(checkpoint[name], device=self.network.device)

        self.steps_done = checkpoint["steps_done"].item()
        self.network.offsets.zero_()
        self.network.offsets[tensor("offset_rows")] = tensor("offsets")
        self._offset_squares = tensor("offset_squares")
        for name, weight in self.weights.items():
            weight.copy_(tensor(f"weight/{name}").reshape(weight.shape))
            parts = "step", "exp_avg", "exp_avg_sq"
            self._optimiser.state[weight] = {part: tensor(f"{part}/{name}") for part in parts}
        self._refresh_encoder()


def _encoder_rates(encoder: Any, recipe: Recipe) -> Iterator[tuple[str, float]]:
    """The learning rate of each weight that is trained. Embeddings are not."""
    numbered = ((name, _LAYER_NUMBER.search(name)) for name, _ in encoder.named_parameters())
    layer_of = {name: int(match[1]) for name, match in numbered if match}
    layers = max(layer_of.values(), default=0) + 1
    top_rate = recipe.encoder_rate * REFERENCE_WIDTH / max(encoder.config.hidden_size, 128)
    for name, layer in layer_of.items():
        if layer >= int(recipe.frozen_share * layers):
            yield name, top_rate * recipe.layer_decay ** (layers - 1 - layer)


def _schedule(lessons: Sequence[Lesson], recipe: Recipe) -> list[list[Lesson]]:
    """Every batch of the training, which depends on nothing but the lessons and the seed."""
    random = np.random.default_rng(recipe.seed)
    batches = _one_pass(lessons, recipe.batch_pieces, random)
    per_pass = len(batches)
    least = min(LEAST_STEPS, MOST_PASSES * per_pass) * min(recipe.passes, 1)
    steps = math.ceil(max(recipe.passes * per_pass, least))
    while len(batches) < steps:
        batches += _one_pass(lessons, recipe.batch_pieces, random)
    return batches[-steps:]


def _one_pass(
    lessons: Sequence[Lesson], batch_pieces: int, random: np.random.Generator
) -> list[list[Lesson]]:
    """A batch has windows of about one length, so that little is spent on padding."""
    shuffled = [lessons[index] for index in random.permutation(len(lessons))]
    batches: list[list[Lesson]] = [[]]
    for lesson in sorted(shuffled, key=lambda lesson: len(lesson.window.pieces)):
        if len(batches[-1]) * len(lesson.window.pieces) >= batch_pieces:
            batches.append([])
        batches[-1].append(lesson)
    return [batches[index] for index in random.permutation(len(batches))]

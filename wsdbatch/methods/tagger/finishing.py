"""Writes a trained network as a tagger's folder, and calibrates it on held-out text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from wsdbatch.encoders import extra
from wsdbatch.encoders.exporting import exported
from wsdbatch.encoders.onnx_files import GraphRunner
from wsdbatch.encoders.torch_models import TorchRunner, load_model
from wsdbatch.errors import WsdError
from wsdbatch.methods.tagger.calibration import fit_temperature, probabilities
from wsdbatch.methods.tagger.labels import Labels
from wsdbatch.methods.tagger.trained import ARRAYS, LAYOUT, PRIORS, Description, TrainedTagger
from wsdbatch.methods.tagger.training import Trainer
from wsdbatch.text.instances import Example
from wsdbatch.text.lexicon import Lexicon

ROWS_AT_ONCE = 4096
LEAST_CHOICES = 100  # held-out instances with more than one candidate


@torch.no_grad()
def write_tagger(
    folder: Path, trainer: Trainer, tokenizer: Any, labels: Labels, lexicon: Lexicon
) -> None:
    """This is the end of the trainer, whose encoder it converts."""
    network, head = trainer.network, trainer.network.head
    rows = np.arange(len(network.table.glosses))
    groups = np.split(rows, rows[ROWS_AT_ONCE::ROWS_AT_ONCE])
    senses = torch.cat([network.sense_vectors(group)[0].half() for group in groups]).cpu().numpy()
    if not np.isfinite(senses).all():
        raise WsdError("training has diverged; try a lower rate")
    target_map = torch.vstack([head.target_map.weight.T, head.target_map.bias]).cpu().numpy()
    for name, array in zip(ARRAYS, [labels.synset_ids, senses, target_map], strict=True):
        np.save(folder / name, array, allow_pickle=False)

    network.encoder.half().load_state_dict(trainer.weights, strict=False)
    network.encoder.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    Description(
        layout=LAYOUT,
        inventory=lexicon.inventory.name,
        inventory_checksum=lexicon.checksum,
        scale=head.log_scale.exp().item(),
        count_weight=head.count_weight.item(),
        is_sample=labels.is_sample,
        only_own_labels=labels.only_own,
        counts={" ".join(word): dict(seen) for word, seen in labels.counts.items()},
        own_labels=[(*word, label) for word, label in labels.own_labels],
    ).write(folder)


def calibrate(
    folder: Path, held_out: Sequence[Example], lexicon: Lexicon, progress: Callable[[], None]
) -> None:
    """Fits the temperatures, and measures what int8 would cost."""
    tagger = TrainedTagger(folder, lexicon)
    instances = [instance for instance, _ in held_out]
    is_right = {}
    for row, (instance, gold) in enumerate(held_out):
        right = np.array([label in gold for label in tagger.labels.candidates(instance).labels])
        if len(right) > 1 and right.any():
            is_right[row] = right
    if len(is_right) < LEAST_CHOICES:
        return

    runner = TorchRunner(load_model(folder, extra.floating_format()), layers=1)
    exact, description = tagger.scores(instances, runner, progress), tagger.description
    description.temperatures = [
        fit_temperature([exact[row].total(prior) for row in is_right], list(is_right.values()))
        for prior in PRIORS
    ]
    if graph := exported(folder, "int8", layers=1):
        # Counting right answers would drown so small a cost in noise, and probabilities do not.
        rounded, lost = tagger.scores(instances, GraphRunner(graph), progress), 0.0
        for row in is_right:
            chances = probabilities(exact[row].context / tagger.temperature(0))
            lost += chances.max() - chances[rounded[row].context.argmax()]
        description.int8_cost = float(lost / len(instances))
    description.write(folder)

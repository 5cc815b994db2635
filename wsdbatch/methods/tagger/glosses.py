"""A vector for each synset's gloss, from a frozen sentence encoder."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsdbatch.encoders import extra
from wsdbatch.encoders.runners import run_all
from wsdbatch.encoders.torch_models import TorchRunner, load_model, load_tokenizer
from wsdbatch.inventories.base import Synset
from wsdbatch.methods.tagger.synsets import gloss_text
from wsdbatch.methods.workspace import Artifact

SYNSETS_IN_PART = 10_000  # each part is a checkpoint
MOST_PIECES = 48
_LAST = "last"  # the key of the last part


def encode_glosses(
    synsets: Sequence[Synset], model: Path, stored: Artifact, progress: Callable[[float], None]
) -> None:
    """Saves the parts that are not stored yet."""
    encoder, tokenizer = load_model(model, extra.floating_format()), load_tokenizer(model)
    runner = TorchRunner(encoder, layers=1)
    for start in range(len(stored.keys()) * SYNSETS_IN_PART, len(synsets), SYNSETS_IN_PART):
        stop = start + SYNSETS_IN_PART
        texts = [gloss_text(synset) for synset in synsets[start:stop]]
        inputs = tokenizer(texts, truncation=True, max_length=MOST_PIECES)["input_ids"]
        vectors = np.empty((len(texts), encoder.config.hidden_size), np.float16)
        for count, (row, states) in enumerate(run_all(runner, inputs)):
            vectors[row] = states.mean(axis=0)
            progress((start + count) / len(synsets))
        stored.save({f"{start:010}" if stop < len(synsets) else _LAST: {"vectors": vectors}})


def is_complete(stored: Artifact) -> bool:
    return bool(stored.keys(among=[_LAST]))


def load_glosses(stored: Artifact) -> NDArray[np.float16]:
    parts = stored.load(stored.keys())
    return np.concatenate([parts[key]["vectors"] for key in sorted(parts)])

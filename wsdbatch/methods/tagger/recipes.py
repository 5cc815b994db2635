"""The settings of training."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Recipe:
    passes: float  # over the training text
    frozen_share: float = 1 / 3  # of the encoder's layers, from the bottom
    encoder_rate: float = 2.4e-4  # of the top layer, for an encoder 384 wide; less for a wider one
    layer_decay: float = 0.92  # each layer's rate, as a share of that of the layer above
    map_rate: float = 5e-4
    offset_rate: float = 0.1
    # Other languages group synsets into other words, so each must be told from all the rest.
    contrast: float = 0
    batch_pieces: int = 1024
    window_pieces: int = 96
    held_out_share: float = 0.03  # of the documents, for calibration
    seed: int = 0


# A lower rate keeps more of what the encoder knows of languages that it is not tuned on.
FOR_MANY_LANGUAGES: dict[str, Any] = {"contrast": 0.5, "encoder_rate": 1.6e-4}

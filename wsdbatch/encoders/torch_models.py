"""Transformers from Hugging Face, under PyTorch. They run on a GPU if there is one."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from wsdbatch.encoders.checks import check_weights
from wsdbatch.encoders.gpus import own_gpu
from wsdbatch.encoders.spans import Vectors

BATCH_PIECES = {"cpu": 512, "cuda": 16_384}
FROM_FILES_ALONE: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_model(folder: Path, number_format: str) -> Any:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cuda":
        torch.cuda.set_device(own_gpu(torch.cuda.device_count()))
    # On a processor, plain attention is quicker than the fused kind, above all in training.
    attention: dict[str, Any] = {"attn_implementation": "eager"} if device == "cpu" else {}
    model, loading_report = transformers.AutoModel.from_pretrained(
        folder,
        dtype=number_format,
        output_loading_info=True,
        ignore_mismatched_sizes=True,  # so that the report names them
        **attention,
        **FROM_FILES_ALONE,
    )
    check_weights(loading_report)
    return model.to(device).eval()


def load_tokenizer(folder: Path) -> Any:
    return transformers.AutoTokenizer.from_pretrained(folder, **FROM_FILES_ALONE)


class LastLayers(torch.nn.Module):
    """The mean of a model's last layers."""

    def __init__(self, model: Any, layers: int) -> None:
        super().__init__()
        self.model = model
        self.layers = layers

    def forward(self, pieces: torch.Tensor) -> torch.Tensor:
        output = self.model(input_ids=pieces, output_hidden_states=self.layers > 1)
        last = output.hidden_states[-self.layers :] if self.layers > 1 else [output[0]]
        return torch.stack(last).float().mean(dim=0)


class TorchRunner:
    mixes_rows = False

    def __init__(self, model: Any, layers: int) -> None:
        self._device = model.device
        self._module = LastLayers(model, layers)
        self.batch_pieces = BATCH_PIECES[self._device.type]

    @torch.inference_mode()
    def __call__(self, pieces: NDArray[np.int64]) -> Vectors:
        states: Vectors = self._module(torch.tensor(pieces, device=self._device)).cpu().numpy()
        return states

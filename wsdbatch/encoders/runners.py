"""Runs an encoder on word pieces, in one number format, with whichever library is quicker at it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from wsdbatch.encoders import extra
from wsdbatch.encoders.onnx_files import GraphRunner, graph_file
from wsdbatch.encoders.spans import Vectors
from wsdbatch.errors import UsageError


class Runner(Protocol):
    batch_pieces: int  # how many it best reads at once
    mixes_rows: bool  # whether a row's states depend on the other rows, beyond their last digits

    def __call__(self, pieces: NDArray[np.int64]) -> Vectors:
        """For each piece of each row, the mean of the last layers."""


def open_runner(folder: Path, number_format: str, layers: int, use_gpu: bool = True) -> Runner:
    """ONNX Runtime has no bfloat16, but is the quicker in the other formats, and starts at once."""
    if number_format == "int8" or (
        number_format == "float32" and not (use_gpu and extra.has_gpu())
    ):
        if graph := graph_file(folder, number_format, layers):
            return GraphRunner(graph)
        if number_format == "int8":
            raise UsageError("this encoder cannot be run in int8; choose another dtype")
    from wsdbatch.encoders.torch_models import TorchRunner, load_model  # takes seconds to import

    return TorchRunner(load_model(folder, number_format), layers)


def run_all(
    runner: Runner, inputs: Sequence[Sequence[int]], *, exact: bool = False
) -> Iterator[tuple[int, Vectors]]:
    """Each input's index and states. A batch has inputs of one length, and so no padding.

    With `exact`, no input affects the states of another.
    """
    batch_pieces = 0 if exact and runner.mixes_rows else runner.batch_pieces

    def length_of(index: int) -> int:
        return len(inputs[index])

    for length, group in groupby(sorted(range(len(inputs)), key=length_of), length_of):
        alike, size = list(group), max(batch_pieces // length, 1)
        for start in range(0, len(alike), size):
            batch = alike[start : start + size]
            yield from zip(batch, runner(np.array([inputs[index] for index in batch])), strict=True)

"""Encoders as ONNX graphs, which each machine derives once and keeps in its cache."""

import os
from importlib.metadata import version
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from wsdbatch.common import settings
from wsdbatch.common.checksums import sign
from wsdbatch.encoders.spans import Vectors
from wsdbatch.files.writing import written_whole

VERSION = 1  # raise it whenever `exporting.py` or `quantising.py` would write another graph


def graph_file(folder: Path, number_format: str, layers: int) -> Path | None:
    """None for a kind of model that cannot be exported."""
    stamps = [(file.name, file.stat().st_mtime_ns) for file in sorted(folder.iterdir())]
    name = sign([str(folder), stamps, layers, VERSION, version("onnxruntime")])
    path = settings.cache() / "onnx" / f"{name}-{number_format}.onnx"
    if not path.exists():
        from wsdbatch.encoders.exporting import exported  # takes seconds to import

        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                with written_whole(path) as scratch:
                    scratch.write_bytes(exported(folder, number_format, layers) or b"")
    return path if path.stat().st_size else None


class GraphRunner:
    batch_pieces = 256
    mixes_rows = True  # in int8, a whole batch is rounded to one scale

    def __init__(self, graph: Path | bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3  # errors alone
        # Workers are held to a thread each, and 0 means one for each core.
        threads = os.getenv("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def __call__(self, pieces: NDArray[np.int64]) -> Vectors:
        return self.outputs(pieces, ["states"])[0]

    def outputs(self, pieces: NDArray[np.int64], names: list[str]) -> list[Vectors]:
        values: list[Vectors] = self._session.run(names, {"pieces": pieces})
        return values

"""Traces a PyTorch encoder into an ONNX graph."""

import io
import warnings
from pathlib import Path

import numpy as np
import torch

from wsdbatch.encoders.onnx_files import GraphRunner
from wsdbatch.encoders.quantising import quantised
from wsdbatch.encoders.torch_models import LastLayers, load_model, load_tokenizer

LARGEST_ERROR = 1e-3  # of the graph against PyTorch, as a share of the states' size

# Texts of several kinds, on which to see how large each of an encoder's values gets.
SAMPLES = (
    "bank, depository: a firm that keeps money and lends it; he cashed a cheque at the bank",
    "She ran.",
    'On 3 May 1987, Dr. Ortega (aged 52) told the committee: "We cannot go on like this!" '
    "Prices had risen by 14%, and nobody in the old harbour town knew why. The cells divide "
    "quickly when they are warm, so keep each dish covered, and don't shake it. Was he really "
    "so proud of a song that his mother had hummed? Later the rain stopped; they walked home "
    "through green fields, arguing about taxes, God and football.",
)


def exported(folder: Path, number_format: str, layers: int) -> bytes | None:
    """None unless the graph gives what the model does, on texts of other lengths too."""
    module = LastLayers(load_model(folder, "float32").cpu(), layers).eval()
    tokenizer = load_tokenizer(folder)
    samples = [np.array([tokenizer(text, truncation=True)["input_ids"]]) for text in SAMPLES]
    try:
        graph = _traced(module, torch.tensor(samples[0]).repeat(2, 1))
        runner = GraphRunner(graph)
        for pieces in samples:
            with torch.no_grad():
                expected = module(torch.tensor(pieces)).numpy()
            if np.linalg.norm(runner(pieces) - expected) > LARGEST_ERROR * np.linalg.norm(expected):
                return None
    except (MemoryError, OSError):
        raise
    except Exception:  # each kind of model fails in its own way
        return None
    return quantised(graph, samples) if number_format == "int8" else graph


def _traced(module: LastLayers, pieces: torch.Tensor) -> bytes:
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            (pieces,),
            graph,  # type: ignore[arg-type]  # the tracing exporter takes a stream too
            input_names=["pieces"],
            output_names=["states"],
            dynamic_axes={"pieces": {0: "batch", 1: "length"}},
            dynamo=False,
        )
    return graph.getvalue()

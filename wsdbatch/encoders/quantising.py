"""Turns the matrix products of an ONNX graph into products of 8-bit integers.

A transformer has a few values far larger than the rest, which would leave the others no precision.
So each input is divided by the root of its usual size, and its weights are multiplied by as much.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from wsdbatch.encoders.onnx_files import GraphRunner
from wsdbatch.encoders.spans import Vectors

# Processors with no VNNI add two products in 16 bits, which weights of the full 8 bits overflow.
LARGEST_WEIGHT = 63
RUNTIME_DOMAIN = "com.microsoft"


def quantised(graph: bytes, samples: Sequence[NDArray[np.int64]]) -> bytes:
    model = onnx.load_from_string(graph)
    constants = {constant.name: constant for constant in model.graph.initializer}

    def has_weights(node: Any) -> bool:
        return node.op_type == "MatMul" and node.input[1] in constants

    def constant(name: str, values: NDArray[Any]) -> str:
        model.graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    inputs = sorted({node.input[0] for node in model.graph.node if has_weights(node)})
    divisors = {name: np.sqrt(size) for name, size in _sizes(graph, inputs, samples).items()}
    nodes, evened = [], set()
    for node in model.graph.node:
        if not has_weights(node):
            nodes.append(node)
            continue
        source, result = node.input[0], node.output[0]
        if source not in evened:
            evened.add(source)
            factors = constant(f"{source}/factors", 1 / divisors[source])
            nodes.append(helper.make_node("Mul", [source, factors], [f"{source}/even"]))
        weights = numpy_helper.to_array(constants[node.input[1]]) * divisors[source][:, None]
        steps = np.abs(weights).max(axis=0).clip(1e-12) / LARGEST_WEIGHT
        operands = [
            f"{source}/even",
            constant(f"{result}/weights", np.round(weights / steps).astype(np.int8)),
            constant(f"{result}/steps", steps),
        ]
        nodes.append(
            helper.make_node("DynamicQuantizeMatMul", operands, [result], domain=RUNTIME_DOMAIN)
        )
    used = {name for node in nodes for name in node.input}
    kept = [constant for constant in model.graph.initializer if constant.name in used]
    new_graph = helper.make_graph(nodes, "int8", model.graph.input, model.graph.output, kept)
    operators = [*model.opset_import, helper.make_opsetid(RUNTIME_DOMAIN, 1)]
    new_model = helper.make_model(new_graph, opset_imports=operators, ir_version=model.ir_version)
    serialised: bytes = new_model.SerializeToString()
    return serialised


def _sizes(
    graph: bytes, names: list[str], samples: Sequence[NDArray[np.int64]]
) -> dict[str, Vectors]:
    """The largest size that each column of these values reaches on the samples."""
    model = onnx.load_from_string(graph)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    runner = GraphRunner(model.SerializeToString())
    by_sample = [runner.outputs(pieces, names) for pieces in samples]
    sizes = {}
    for name, *values in zip(names, *by_sample, strict=True):
        rows = np.concatenate([value.reshape(-1, value.shape[-1]) for value in values])
        largest = np.abs(rows).max(axis=0)
        sizes[name] = largest.clip(np.median(largest) + 1e-6)  # a rare value may be larger later
    return sizes

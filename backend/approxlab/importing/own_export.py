"""An ONNX file that approxlab wrote. Its activations may be long series, so the metadata name them."""

import json
import math
from contextlib import suppress
from typing import Any

import numpy as np

from approxlab.contract.networks import NetworkSpec
from approxlab.export.graph import ACTIVATIONS_KEY, as_onnx
from approxlab.importing.comparison import POINTS, Original, compare
from approxlab.importing.graph import DAMAGE, array_of, parsed
from approxlab.importing.reference import evaluator_of
from approxlab.limits import LIMITS
from approxlab.model.network import Network

# Some coefficients of a series are interpolated, and differ by up to about a hundredth of this between processors.
COEFFICIENT_TOLERANCE = 1e-6
# The series are accurate to about this much of their size.
SERIES_ROUNDING = 1e-14
# Attributes that mean the same when they are left out.
DEFAULTS = {("alpha", 1.0), ("beta", 1.0)}


def own_network(model: Any) -> Network | None:
    """The network that the metadata describe, if the file has the steps of its export and computes its values."""
    if not (listed := next((each.value for each in model.metadata_props if each.key == ACTIVATIONS_KEY), None)):
        return None
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    with suppress(*DAMAGE, RecursionError):
        products = [node.input for node in graph.node if node.op_type == "Gemm"]
        if model.functions or sum(math.prod(tensors[names[1]].dims) for names in products) > LIMITS.imported_weights:
            return None
        layers = [
            {
                "weights": array_of(tensors[weights]).tolist(),
                "biases": array_of(tensors[biases]).tolist(),
                "activation": kind,
            }
            for (_, weights, biases), kind in zip(products, json.loads(listed), strict=True)
        ]
        network = NetworkSpec.model_validate({"layers": layers}).built
        if _have_same_steps(graph, parsed(as_onnx(network)).graph):
            evaluate, x, y = evaluator_of(model), graph.input[0].name, graph.output[0].name
            batch = min(2 * POINTS, max(1, 10 * LIMITS.imported_weights // (len(graph.node) * max(network.width, 1))))
            compare(network, Original(lambda points: evaluate({x: points})[y], SERIES_ROUNDING, [batch], False))
            return network
    return None


def _have_same_steps(graph: Any, other: Any) -> bool:
    if _steps(graph) != _steps(other):
        return False
    pairs = ((array_of(a), array_of(b)) for a, b in zip(graph.initializer, other.initializer, strict=True))
    tolerance = COEFFICIENT_TOLERANCE
    return all(
        (a.shape, a.dtype) == (b.shape, b.dtype) and np.allclose(a, b, tolerance, tolerance, equal_nan=True)
        for a, b in pairs
    )


def _steps(graph: Any) -> list[Any]:
    """The operators and their wiring, with numbers in place of names."""
    from onnx import helper

    names = [each.name for each in (*graph.input, *graph.initializer)]
    names += [name for node in graph.node for name in node.output]
    numbers = {name: index for index, name in enumerate(names)}
    steps = [
        (
            node.domain,
            node.op_type,
            [numbers[name] for name in (*node.input, *node.output)],
            {(each.name, helper.get_attribute_value(each)) for each in node.attribute} - DEFAULTS,
        )
        for node in graph.node
    ]
    return [*steps, [(numbers[end.name], end.type.tensor_type.elem_type) for end in (*graph.input, *graph.output)]]

"""An ONNX file that approxlab wrote. Its activations may be long series, so the metadata name them.

The file is believed if it has the steps of that network's export. The coefficients of a series are interpolated, and
differ between processors, so they are judged by the values that they give.
"""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from approxlab.arrays import Array
from approxlab.contract.networks import NetworkSpec
from approxlab.export.graph import ACTIVATIONS_KEY, as_onnx
from approxlab.importing.comparison import LARGEST
from approxlab.importing.graph import DAMAGE, array_of, parsed
from approxlab.importing.reference import evaluator_of
from approxlab.limits import LIMITS
from approxlab.model.network import Network

# A fitted series may differ by this much when the same export is written on another processor.
SERIES_ROUNDING = 1e-11
# A constant that is not a coefficient may differ by this share, as the last digits of a library's function do.
CONSTANT_ROUNDING = 1e-15
# An activation is tried at this many points between any two of its constants, where its pieces begin and end.
POINTS_BETWEEN = 8
# The reference evaluator keeps every tensor, so a long activation is run on about this many cells in all at a time.
CELLS_AT_A_TIME = 20_000_000
# These attributes mean the same when they are left out.
DEFAULTS = {("alpha", 1.0), ("beta", 1.0)}


def own_network(model: Any) -> Network | None:
    """The network that the metadata describe, if the file computes it."""
    if not (listed := next((each.value for each in model.metadata_props if each.key == ACTIVATIONS_KEY), None)):
        return None
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    with suppress(*DAMAGE, RecursionError):
        starts = [index for index, node in enumerate(graph.node) if node.op_type == "Gemm"]
        products = [graph.node[index].input for index in starts]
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
        expected = parsed(as_onnx(network))
        if model.opset_import != expected.opset_import or not _have_same_steps(graph, expected.graph):
            return None
        spans = zip(starts, [*starts[1:], len(graph.node)], strict=True)
        return network if all(_have_same_values(model, expected, *span) for span in spans) else None
    return None


def _have_same_steps(graph: Any, other: Any) -> bool:
    if _steps(graph) != _steps(other):
        return False
    # Horner's rule adds each coefficient to a product.
    products = {node.output[0] for node in graph.node if node.op_type == "Mul"}
    coefficients = {node.input[1] for node in graph.node if node.op_type == "Add" and node.input[0] in products}
    return all(
        (a.dims, a.data_type) == (b.dims, b.data_type)
        and (a.name in coefficients or np.allclose(array_of(a), array_of(b), CONSTANT_ROUNDING, 0, equal_nan=True))
        for a, b in zip(graph.initializer, other.initializer, strict=True)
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


def _have_same_values(model: Any, other: Any, start: int, stop: int) -> bool:
    """Whether they have the same activation between the Gemm at `start` and the node at `stop`."""
    if stop == start + 1:
        return True
    (theirs, constants), (ours, our_constants) = (_activation(each, start, stop) for each in (model, other))
    points = _points_between(list({*constants, *our_constants}))
    batches = np.array_split(points, 1 + len(points) * (stop - start) // CELLS_AT_A_TIME)
    return all(np.allclose(theirs(z), ours(z), SERIES_ROUNDING, SERIES_ROUNDING, equal_nan=True) for z in batches)


def _activation(model: Any, start: int, stop: int) -> tuple[Callable[[Array], Array], list[float]]:
    """The function that these nodes compute, and their constants."""
    from onnx import helper

    product, *nodes = model.graph.node[start:stop]
    used = {name for node in nodes for name in node.input}
    constants = [each for each in model.graph.initializer if each.name in used]
    z, h = (helper.make_empty_tensor_value_info(node.output[0]) for node in (product, nodes[-1]))
    graph = helper.make_graph(nodes, "activation", [z], [h], constants)
    evaluate = evaluator_of(helper.make_model(graph, opset_imports=model.opset_import))
    return lambda points: evaluate({z.name: points})[h.name], [float(array_of(each)) for each in constants]


def _points_between(constants: list[float]) -> Array:
    sizes = np.concatenate([np.abs(constants), 2.0 ** np.arange(-10, 8), 10.0 ** np.arange(3, LARGEST + 1)])
    sizes = sizes[sizes <= 10.0**LARGEST]
    knots = np.unique([-sizes, sizes])
    shares = np.random.default_rng(0).uniform(size=(len(knots) - 1, POINTS_BETWEEN))
    return np.append(knots, knots[:-1, None] + np.diff(knots)[:, None] * shares)[:, None]

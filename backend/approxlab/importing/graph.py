"""From the bytes of an ONNX file to the signals of its outputs."""

import json
import math
from contextlib import suppress
from itertools import accumulate, islice
from typing import Any

import numpy as np

from approxlab.contract.networks import NetworkSpec
from approxlab.export.graph import ACTIVATIONS_KEY, as_onnx
from approxlab.importing.operators import DOUBLE, FLOAT, OPERATORS, Flow, Unsupported
from approxlab.importing.signals import Signal
from approxlab.limits import LIMITS
from approxlab.model.network import Network
from approxlab.refusal import Refusal

# All of these are empirical.
MOST_OPERATORS = 2_000  # The deepest network that we take needs about 1,000.
MOST_NUMBERS = 4 * LIMITS.imported_weights  # Read or computed, in all: a weight may be cast and transposed.
MOST_NAMED = 5
WHAT_IS_READ = "Only fully connected networks can be read."
# What NumPy and ONNX raise when a file's parts do not fit together.
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


def parsed(content: bytes) -> Any:
    """The model, or None if these bytes are not one. Loading from bytes never opens a file of external data."""
    import onnx  # It is slow to import, and few requests need it.
    from google.protobuf.message import DecodeError

    with suppress(DecodeError, UnicodeDecodeError):
        model = onnx.load_model_from_string(content)
        return model if model.graph.output else None
    return None


def is_float32(model: Any) -> bool:
    return any(end.type.tensor_type.elem_type == FLOAT for end in model.graph.output)


def own_network(model: Any) -> Network | None:
    """A network that approxlab exported. The metadata name its activations, and exporting it again checks them."""
    if not (listed := next((each.value for each in model.metadata_props if each.key == ACTIVATIONS_KEY), None)):
        return None
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    with suppress(*DAMAGE, RecursionError):
        products = [node.input for node in model.graph.node if node.op_type == "Gemm"]
        if sum(math.prod(tensors[names[1]].dims) for names in products) > LIMITS.imported_weights:
            return None
        layers = [
            {
                "weights": _array(tensors[weights]).tolist(),
                "biases": _array(tensors[biases]).tolist(),
                "activation": kind,
            }
            for (_, weights, biases), kind in zip(products, json.loads(listed), strict=True)
        ]
        network = NetworkSpec.model_validate({"layers": layers}).built
        return network if parsed(as_onnx(network)).graph == model.graph else None
    return None


def outputs_of(model: Any) -> list[Signal]:
    graph = model.graph
    if unknown := list(dict.fromkeys(name for node in graph.node if (name := _operator(node)) not in OPERATORS)):
        names = ", ".join(name[:40] for name in islice(unknown, MOST_NAMED))
        raise Refusal(f"The network uses the ONNX operator{'s' * (len(unknown) > 1)} {names}. {WHAT_IS_READ}")
    if len(graph.node) > MOST_OPERATORS:
        raise Refusal(f"The file has over {MOST_OPERATORS:,} operators. Use a smaller network.", kind="too_large")
    try:
        constants = {tensor.name: _array(tensor) for tensor in graph.initializer}
        shapes = {end.name: _shape(end) for end in graph.input if end.name not in constants}
        try:
            return _run(graph, constants | _inputs(shapes, is_flat_batch=False))
        except Refusal as refusal:
            # A flat input is one point in several variables, or else a batch of points in one.
            with suppress(Refusal):
                return _run(graph, constants | _inputs(shapes, is_flat_batch=True))
            raise refusal from None
    except Refusal:
        raise
    except DAMAGE:
        raise Refusal("The ONNX file is damaged: its parts do not fit together. Export it again.") from None


def _operator(node: Any) -> str:
    return str(node.op_type) if node.domain in ("", "ai.onnx") else f"{node.domain}.{node.op_type}"


def _array(tensor: Any) -> Any:
    from onnx import numpy_helper

    if tensor.data_location or tensor.external_data:
        raise Refusal(
            "The weights are external data in another file, which is never opened. Save the model as one file: "
            "in PyTorch, with torch.onnx.export(…, external_data=False)."
        )
    return numpy_helper.to_array(tensor)


def _shape(end: Any) -> tuple[int, ...]:
    """A batch of any size is taken to have one point."""
    tensor = end.type.tensor_type
    if tensor.elem_type not in (FLOAT, DOUBLE):
        raise Refusal("The network's input is not float32 or float64. Export it in one of those.")
    sizes = [each.dim_value for each in tensor.shape.dim]
    if not tensor.HasField("shape") or (len(sizes) > 1 and sizes[-1] <= 0):
        raise Refusal("The file does not say how many inputs the network has. Export it with that size fixed.")
    return tuple(max(size, 1) for size in sizes)


def _inputs(shapes: dict[str, tuple[int, ...]], is_flat_batch: bool) -> dict[str, Flow]:
    """Several inputs are the variables, in the file's order."""
    counts = [math.prod(shape[1:] if len(shape) > 1 or is_flat_batch else shape) for shape in shapes.values()]
    whole = Signal.of_inputs(sum(counts))
    return {
        name: Flow(whole.rows(np.arange(end - count, end)), shape)
        for (name, shape), count, end in zip(shapes.items(), counts, accumulate(counts), strict=True)
    }


def _run(graph: Any, values: dict[str, Any]) -> list[Signal]:
    numbers = 0
    for node in graph.node:
        inputs = [values[name] if name else None for name in node.input]
        try:
            result = OPERATORS[_operator(node)](*inputs, **{each.name: _attribute(each) for each in node.attribute})
        except Unsupported as what:
            raise Refusal(f"The network's ONNX operator {node.op_type} {what}. {WHAT_IS_READ}") from None
        values[node.output[0]] = result
        if (numbers := numbers + (result.signal.weights if isinstance(result, Flow) else result).size) > MOST_NUMBERS:
            raise Refusal("The network is too large to read. Use a smaller one.", kind="too_large")
    return [values[end.name].signal for end in graph.output]


def _attribute(attribute: Any) -> Any:
    from onnx import helper

    if attribute.type == attribute.TENSOR:
        return _array(attribute.t)
    value = helper.get_attribute_value(attribute)
    return value.decode() if isinstance(value, bytes) else value

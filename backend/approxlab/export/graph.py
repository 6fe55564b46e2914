"""An ONNX model in float64: input `x` with one row for each point, and output `y` with one column."""

from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from approxlab.export.primitives import primitive_tree
from approxlab.formula.tree import Node, Number, Variable
from approxlab.network import Network

OPERATORS = {
    "+": "Sum",
    "*": "Mul",
    "/": "Div",
    "^": "Pow",
    "ln": "Log",
    ">": "Greater",
    "≥": "GreaterOrEqual",
}
# onnxruntime has these in float32 only.
SINGLE_ONLY = {"tan", "asin", "acos", "atan", "sinh", "cosh", "asinh", "acosh", "atanh", "erf"}


def as_onnx(network: Network) -> bytes:
    from onnx import TensorProto, helper, numpy_helper  # It is slow to import, and few requests need it.

    nodes, constants, numbers = [], [], count()

    def constant(value: ArrayLike) -> str:
        constants.append(
            numpy_helper.from_array(np.asarray(value, dtype=np.float64), name := f"c{next(numbers)}")
        )
        return name

    def emit(operator: str, *inputs: str, **attributes: int) -> str:
        nodes.append(
            helper.make_node(
                operator, inputs, [name := f"t{next(numbers)}"], None, None, None, None, **attributes
            )
        )
        return name

    def translate(node: Node, z: str) -> str:
        if isinstance(node, Number):
            return constant(node.value)
        if isinstance(node, Variable):
            return z
        inputs = [translate(each, z) for each in node.arguments]
        operator = OPERATORS.get(node.operation, node.operation.capitalize())
        if node.operation == "cos":
            return emit("Sin", emit("Add", inputs[0], constant(np.pi / 2)))
        if node.operation == "where":
            return emit("Where", emit("Cast", inputs[0], to=TensorProto.BOOL), *inputs[1:])
        if node.operation in SINGLE_ONLY:
            inputs = [emit("Cast", inputs[0], to=TensorProto.FLOAT)]
        result = emit(operator, *inputs)
        return (
            emit("Cast", result, to=TensorProto.DOUBLE)
            if node.operation in (*SINGLE_ONLY, ">", "≥")
            else result
        )

    h = "x"
    for layer in network.layers:
        z = emit("Gemm", h, constant(layer.weights), constant(layer.biases), transB=1)
        tree = primitive_tree(layer.activation)
        h = (
            emit("Expand", translate(tree, z), emit("Shape", z))
            if isinstance(tree, Number)
            else translate(tree, z)
        )
    nodes.append(helper.make_node("Identity", [h], ["y"]))
    ends = [
        helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["points", size])
        for name, size in (("x", network.dimension), ("y", 1))
    ]
    graph = helper.make_graph(nodes, "network", ends[:1], ends[1:], constants)
    model = helper.make_model(
        graph, producer_name="approxlab", opset_imports=[helper.make_opsetid("", 17)], ir_version=8
    )
    return bytes(model.SerializeToString())

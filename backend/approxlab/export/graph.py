"""An ONNX model in float64: input `x` with one row for each point, and output `y` with one column."""

from functools import reduce
from itertools import count

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.typing import ArrayLike
from scipy.special import erfcx

from approxlab.export.primitives import primitive_tree
from approxlab.formula import read_formula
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
# onnxruntime has these in float32 only, so they are written with what it has in float64.
REWRITTEN = {
    "cos": "sin(z + π/2)",
    "tan": "sin(z)/cos(z)",
    "sinh": "(exp(z) − exp(−z))/2",
    "cosh": "(exp(z) + exp(−z))/2",
    "asinh": "sign(z)·ln(abs(z) + sqrt(z² + 1))",
    "acosh": "ln(z + sqrt(z² − 1))",
    "atanh": "ln((1 + z)/(1 − z))/2",
    "asin": "2·atan(z/(1 + sqrt(1 − z²)))",
    "acos": "π/2 − asin(z)",
}


def _erf_tail() -> str:
    """exp(s²)·erfc(s) for 0 ≤ s ≤ 6, as a polynomial in z = (s − 3)/(s + 3). Past 6, erf is 1 in float64."""
    fitted = Chebyshev.interpolate(lambda z: erfcx(3 * (1 + z) / (1 - z)), 18, [-1, 1 / 3]).convert(kind=Polynomial)
    return reduce(lambda inner, term: f"{term!r} + z·({inner})", fitted.coef.tolist()[-2::-1], str(fitted.coef[-1]))


def as_onnx(network: Network) -> bytes:
    from onnx import TensorProto, helper, numpy_helper  # It is slow to import, and few requests need it.

    nodes, constants, numbers = [], [], count()

    def constant(value: ArrayLike) -> str:
        constants.append(numpy_helper.from_array(np.asarray(value, dtype=np.float64), name := f"c{next(numbers)}"))
        return name

    def emit(operator: str, *inputs: str, **attributes: int) -> str:
        nodes.append(
            helper.make_node(operator, inputs, [name := f"t{next(numbers)}"], None, None, None, None, **attributes)
        )
        return name

    def translate(node: Node, z: str) -> str:
        if isinstance(node, Number):
            return constant(node.value)
        if isinstance(node, Variable):
            return z
        inputs = [translate(each, z) for each in node.arguments]
        operator = OPERATORS.get(node.operation, node.operation.capitalize())
        match node.operation:
            case name if name in REWRITTEN:
                return written(REWRITTEN[name], inputs[0])
            case "erf":
                size = written("min(abs(z), 6)", inputs[0])
                tail = written(_erf_tail(), written("(z − 3)/(z + 3)", size))
                rest = written("1 − z", emit("Mul", written("exp(−z²)", size), tail))
                return emit("Mul", emit("Sign", inputs[0]), rest)
            case "atan":
                # What float32 missed is the tangent of a tiny angle, and so the angle itself.
                rough = emit("Cast", emit("Atan", emit("Cast", inputs[0], to=TensorProto.FLOAT)), to=TensorProto.DOUBLE)
                sine, cosine = written("sin(z)", rough), written("cos(z)", rough)
                across = emit("Sub", emit("Mul", inputs[0], cosine), sine)
                return emit("Add", rough, emit("Div", across, emit("Add", cosine, emit("Mul", inputs[0], sine))))
            case "where":
                return emit("Where", emit("Cast", inputs[0], to=TensorProto.BOOL), *inputs[1:])
            case ">" | "≥":
                return emit("Cast", emit(operator, *inputs), to=TensorProto.DOUBLE)
        return emit(operator, *inputs)

    def written(formula: str, z: str) -> str:
        return translate(read_formula(formula).tree, z)

    h = "x"
    for layer in network.layers:
        z = emit("Gemm", h, constant(layer.weights), constant(layer.biases), transB=1)
        tree = primitive_tree(layer.activation)
        h = emit("Expand", translate(tree, z), emit("Shape", z)) if isinstance(tree, Number) else translate(tree, z)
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

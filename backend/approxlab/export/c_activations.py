"""An activation as a C function. It is traced as for ONNX, and each node of the graph becomes one statement."""

import math
from collections.abc import Callable

import numpy as np

from approxlab.export.graph import activated
from approxlab.export.patches import patches_of
from approxlab.export.tracing import Graph, Traced
from approxlab.model.activations import Activation

# Any other operator is the function of math.h with the same name.
EXPRESSIONS = {
    "Add": "{} + {}",
    "Sub": "{} - {}",
    "Mul": "{} * {}",
    "Div": "{} / {}",
    "Neg": "-{}",
    "Greater": "{} > {}",
    "GreaterOrEqual": "{} >= {}",
    "Less": "{} < {}",
    "LessOrEqual": "{} <= {}",
    "And": "{} != 0.0 && {} != 0.0",
    "Where": "{} != 0.0 ? {} : {}",
    "Cast": "{}",
    "Expand": "{}",
    "Shape": "{}",
    "Abs": "fabs({})",
    "Max": "fmax({}, {})",
    "Min": "fmin({}, {})",
    "Sign": "({0} > 0.0) - ({0} < 0.0)",
    "Relu": "{0} > 0.0 ? {0} : 0.0",
    "Sigmoid": "1.0 / (1.0 + exp(-{}))",
    "atan2": "atan2({} + 0.0, {} + 0.0)",  # Adding 0 turns −0 into 0, which would otherwise give −π.
}


def _native(name: str) -> Callable[..., Traced]:
    return lambda graph, *inputs: graph.emit(name, *inputs)


class _WithMathH(Graph):
    """C99 has these functions, which ONNX Runtime lacks."""

    cos, tan, cosh, sinh = _native("cos"), _native("tan"), _native("cosh"), _native("sinh")
    asin, acos, atan, atan2 = _native("asin"), _native("acos"), _native("atan"), _native("atan2")
    asinh, acosh, atanh, lgamma = _native("asinh"), _native("acosh"), _native("atanh"), _native("lgamma")
    expm1, log1p, erf, erfc = _native("expm1"), _native("log1p"), _native("erf"), _native("erfc")


def literal(value: float) -> str:
    return repr(value) if math.isfinite(value) else "NAN" if math.isnan(value) else "-" * (value < 0) + "INFINITY"


def c_function(name: str, activation: Activation) -> str:
    graph = _WithMathH()
    result = activated(graph, activation, Traced(graph, "z"), patches_of(activation)).name
    numbers = {key: literal(float(np.asarray(value))) for key, value in graph.constants.items()}
    numbers = {key: f"({text})" if text.startswith("-") else text for key, text in numbers.items()}
    # From the result backwards, as a variable that nothing uses would draw a warning.
    needed, statements = {result}, []
    for operator, inputs, output, _ in reversed(graph.nodes):
        if output in needed:
            pattern = EXPRESSIONS.get(operator, f"{operator.lower()}({', '.join(['{}'] * len(inputs))})")
            needed.update(inputs[:1] if operator == "Expand" else inputs)
            start = "return" if output == result else f"const double {output} ="
            statements.append(f"    {start} {pattern.format(*(numbers.get(each, each) for each in inputs))};\n")
    body = "    (void)z;\n" * ("z" not in needed) + ("".join(reversed(statements)) or "    return z;\n")
    return f"static double {name}(double z)\n{{\n{body}}}\n"

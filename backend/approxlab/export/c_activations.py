"""An activation as a C function. It is traced as for ONNX, and each node of the graph becomes one statement."""

import math
from functools import partial

import numpy as np

from approxlab.export.graph import ONNX, activated
from approxlab.export.primitives import Notation
from approxlab.export.recording import Graph, Traced
from approxlab.model.activations import Activation
from approxlab.rigorous.operations import FUNCTIONS

C = Notation("c", "C", ONNX.built)
# This is each operator of the graph in C. Any other is the function of math.h with the same name.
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
    "Sign": "({0} > 0.0) - ({0} < 0.0)",
    "Relu": "{0} > 0.0 ? {0} : 0.0",
    "Sigmoid": "1.0 / (1.0 + exp(-{}))",
    "atan2": "atan2({} + 0.0, {} + 0.0)",  # Adding 0 turns −0 into 0, which would otherwise give −π.
}


class _WithMathH(Graph):
    """It calls math.h for each function that is there. The others are computed as in ONNX."""

    def __init__(self) -> None:
        super().__init__()
        vars(self).update({name: partial(self.emit, C.name_of(name)) for name in FUNCTIONS if C.name_of(name)})


def literal(value: float) -> str:
    return repr(value) if math.isfinite(value) else "NAN" if math.isnan(value) else "-" * (value < 0) + "INFINITY"


def c_function(name: str, activation: Activation) -> str:
    graph = _WithMathH()
    result = activated(graph, activation, Traced(graph, "z"), C).name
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

"""Other libraries' activations as formula trees in z, and from such a tree to one of our activations."""

import math
from collections.abc import Callable
from functools import cache, partial

from approxlab.formula.render import as_text
from approxlab.formula.tree import Apply, Node, Number, Variable, apply, minus, substituted, walk
from approxlab.model.activations import LEAK, NAMED, Activation, typed_activation
from approxlab.reading.derived import DERIVED, PI
from approxlab.refusal import Refusal

Z = Variable("z")
Line = tuple[float, float]  # A factor and a shift.


def number(value: float) -> Node:
    """A tree that was read holds no negative numbers, only negations."""
    if not math.isfinite(value):
        raise Refusal(f"The network holds the constant {value}. Use one whose numbers are all finite.")
    return apply("neg", -float(value)) if value < 0 else Number(abs(float(value)))


def relu(z: Node) -> Node:
    return apply("max", z, 0)


def leaky_relu(z: Node, alpha: float = LEAK) -> Node:
    return apply("max" if alpha <= 1 else "min", z, apply("*", number(alpha), z))


def clip(z: Node, min: float = -math.inf, max: float = math.inf) -> Node:
    z = z if min == -math.inf else apply("max", z, number(min))
    return z if max == math.inf else apply("min", z, number(max))


def elu(z: Node, alpha: float = 1.0) -> Node:
    return apply("+", relu(z), apply("*", number(alpha), apply("expm1", apply("min", z, 0))))


def selu(z: Node, alpha: float = 1.6732632423543772, gamma: float = 1.0507009873554805) -> Node:
    return apply("*", number(gamma), elu(z, alpha))


def celu(z: Node, alpha: float = 1.0) -> Node:
    left = apply("expm1", apply("/", apply("min", z, 0), number(alpha)))
    return apply("+", relu(z), apply("*", number(alpha), left))


def gelu(z: Node, approximate: str = "none") -> Node:
    if approximate == "none":
        return apply("gelu", z)
    cubic = apply("+", z, apply("*", 0.044715, apply("^", z, 3)))
    gate = apply("+", 1, apply("tanh", apply("*", apply("sqrt", apply("/", 2, PI)), cubic)))
    return apply("*", 0.5, apply("*", z, gate))


def hard_sigmoid(z: Node, alpha: float = 0.2, beta: float = 0.5) -> Node:
    return clip(apply("+", apply("*", number(alpha), z), number(beta)), 0, 1)


# These are the activations by ONNX's names. Each takes ONNX's attributes as keywords.
UNARY: dict[str, Callable[..., Node]] = {
    **{name: partial(apply, name.lower()) for name in "Sigmoid Tanh Softplus Exp Sin Cos Abs Neg Erf Sqrt".split()},  # noqa: SIM905
    "Log": partial(apply, "ln"),
    "Reciprocal": DERIVED["reciprocal"],
    "Relu": relu,
    "LeakyRelu": leaky_relu,
    "Elu": elu,
    "Selu": selu,
    "Celu": celu,
    "Gelu": gelu,
    "Softsign": DERIVED["softsign"],
    "Swish": lambda z, alpha=1.0: apply("*", z, apply("sigmoid", z if alpha == 1 else apply("*", number(alpha), z))),
    "Mish": lambda z: apply("*", z, apply("tanh", apply("softplus", z))),
    "HardSigmoid": hard_sigmoid,
    "HardSwish": lambda z: apply("*", z, hard_sigmoid(z, 1 / 6)),
}
COMBINING: dict[str, Callable[..., Node]] = {
    **{name: partial(apply, symbol) for name, symbol in (("Add", "+"), ("Sum", "+"), ("Mul", "*"), ("Div", "/"))},
    **{name: partial(apply, symbol) for name, symbol in (("Greater", ">"), ("Less", "<"), ("Pow", "^"))},
    **{name: partial(apply, symbol) for name, symbol in (("GreaterOrEqual", "≥"), ("LessOrEqual", "≤"))},
    **{name: partial(apply, name.lower()) for name in ("Max", "Min", "Where")},
    "Sub": minus,
}


def split(curve: Node) -> tuple[list[Line], Activation, list[Line]]:
    """The curve as some lines, then an activation, then more lines, each in the order in which they apply."""
    inner: list[Line] = []
    outer: list[Line] = []
    while step := _affine_step(curve):
        curve, outer = step[0], [step[1], *outer]
    while len(readers := _readers(curve)) == 1 and (step := _affine_step(reader := readers.pop())):
        curve, inner = substituted(curve, {reader: Z}), [*inner, step[1]]
    return inner, _named().get(curve) or typed_activation(as_text(curve)), outer


@cache
def _named() -> dict[Node, Activation]:
    return {activation.formula.reading: activation for activation in NAMED.values()}


def _value(node: Node) -> float | None:
    if isinstance(node, Apply) and node.operation == "neg" and (inside := _value(node.arguments[0])) is not None:
        return -inside
    return node.value if isinstance(node, Number) else None


def _affine_step(node: Node) -> tuple[Node, Line] | None:
    """If the node only scales or shifts another: that one, and how."""
    if not isinstance(node, Apply):
        return None
    values = [_value(each) for each in node.arguments]
    match node.operation, values:
        case "neg", [None]:
            line = -1.0, 0.0
        case "+", [None, float(shift)] | [float(shift), None]:
            line = 1.0, shift
        case "*", [None, float(factor)] | [float(factor), None]:
            line = factor, 0.0
        case "/", [None, float(divisor)] if divisor:
            line = 1 / divisor, 0.0
        case _:
            return None
    return node.arguments[values.index(None)], line


def _readers(curve: Node) -> set[Node]:
    """The distinct nodes that take z itself."""
    return {node for node, _ in walk(curve) if isinstance(node, Apply) and Z in node.arguments}

"""An activation's formula in the few operations that every format has.

Exports are written from this tree, never from the text that a user typed.
"""

import math
from collections.abc import Callable
from functools import reduce
from itertools import islice

from approxlab.formula.tree import Apply, Node, Number, Variable, apply, walk
from approxlab.limits import LIMITS
from approxlab.model.activations import Activation
from approxlab.reading.derived import minus
from approxlab.refusal import Refusal
from approxlab.rigorous.operations import UNDER_HALF

Z = Variable("z")

Rewrites = dict[str, Callable[..., Node]]
# Empirical: the most operations, and the deepest nesting, of an activation once it is written out.
MOST_SIZE, MOST_DEPTH = 4 * LIMITS.formula_size, 60


def _over(operation: str) -> Callable[[Node], Node]:
    return lambda u: apply("/", 1, apply(operation, u))


def _with_sign_of(u: Node, size: Node) -> Node:
    return apply("*", apply("sign", u), size)


def _truth(u: Node) -> Node:
    return apply("abs", apply("sign", u))


def _bessel(name: str, sign: int) -> Callable[[Number, Node], Node]:
    """With an order that is not negative: the order −n is sign^n times the order n."""

    def rewritten(n: Number, u: Node) -> Node:
        value = apply(name, abs(n.value), u)
        return apply("neg", value) if n.value < 0 and sign**n.value < 0 else value

    return rewritten


_REWRITES: Rewrites = {
    "sec": _over("cos"),
    "csc": _over("sin"),
    "cot": _over("tan"),
    "sech": _over("cosh"),
    "csch": _over("sinh"),
    "coth": _over("tanh"),
    "log2": lambda u: apply("/", apply("ln", u), math.log(2)),
    "log10": lambda u: apply("/", apply("ln", u), math.log(10)),
    "cbrt": lambda u: _with_sign_of(u, apply("^", apply("abs", u), 1 / 3)),
    "round": lambda u: _with_sign_of(u, apply("floor", apply("+", apply("abs", u), UNDER_HALF))),
    "mod": lambda a, b: minus(a, apply("*", b, apply("floor", apply("/", a, b)))),
    "step": lambda u: apply("≥", u, 0),
    "<": lambda a, b: apply(">", b, a),
    "≤": lambda a, b: apply("≥", b, a),
    "and": lambda a, b: apply("*", _truth(a), _truth(b)),
    "or": lambda a, b: apply("max", _truth(a), _truth(b)),
    "provided": lambda value, _: value,
    "besselj": _bessel("besselj", -1),
    "besseli": _bessel("besseli", 1),
    "relu": lambda u: apply("max", u, 0),
    "sigmoid": lambda u: apply("*", 0.5, apply("+", 1, apply("tanh", apply("*", 0.5, u)))),
    "softplus": lambda u: apply(
        "+", apply("max", u, 0), apply("ln", apply("+", 1, apply("exp", apply("neg", apply("abs", u)))))
    ),
    "gelu": lambda u: apply("*", apply("*", 0.5, u), apply("+", 1, apply("erf", apply("*", math.sqrt(0.5), u)))),
    **{name: lambda *terms, name=name: reduce(lambda a, b: apply(name, a, b), terms) for name in ("max", "min")},
}


def primitive_tree(activation: Activation, argument: Node = Z, lacking: Rewrites | None = None) -> Node:
    """`lacking` says how to write the further operations that one format lacks."""
    rewrites = _REWRITES | (lacking or {})

    def lowered(node: Node) -> Node:
        if not isinstance(node, Apply):
            return argument if isinstance(node, Variable) else node
        arguments = tuple(map(lowered, node.arguments))
        return rewrites[node.operation](*arguments) if node.operation in rewrites else Apply(node.operation, arguments)

    tree = lowered(activation.formula.tree)
    depths = [depth for _, depth in islice(walk(tree), MOST_SIZE + 1)]
    if len(depths) > MOST_SIZE or max(depths) > MOST_DEPTH:
        raise Refusal("Written out in this format, the activation is too large. Use json, or a simpler activation.")
    return tree

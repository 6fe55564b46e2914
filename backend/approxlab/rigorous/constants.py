"""Working out the parts of a formula that have no variable, exactly, so that each is rounded only once."""

import math

from approxlab.formula.render import as_text
from approxlab.formula.tree import Apply, Node, Number, Variable, apply
from approxlab.refusal import Refusal
from approxlab.rigorous.evaluate import lowered
from approxlab.rigorous.exact.precision import Undecided, Undefined
from approxlab.rigorous.exact.values import ball_at, side_of


def fold_constants(tree: Node) -> Node:
    """The tree with a number for each part that has no variable. A part that has no value is refused."""
    return _folded(tree) or _number(tree)


def _folded(node: Node) -> Node | None:
    """None if it has no variable."""
    if not isinstance(node, Apply):
        return node if isinstance(node, Variable) else None
    parts = [_folded(argument) for argument in node.arguments]
    if not any(parts):
        return None
    arguments = tuple(part or _number(argument) for part, argument in zip(parts, node.arguments, strict=True))
    if node.operation == "^" and isinstance(arguments[0], Number) and arguments[0].symbol == "e":
        return apply("exp", arguments[1])
    if node.operation == "^" and not parts[1]:
        return apply("^", arguments[0], _exponent(node.arguments[1]))
    return Apply(node.operation, arguments)


def _exponent(node: Node) -> Number:
    """Only a whole exponent may round to a whole float: x^(2 + 1e-30) has no value below 0, and x^2 has."""
    number = _number(node)
    if not number.rounded or number.value % 1 or abs(number.value) >= 2**52:
        return number
    side = side_of(lowered(node, ()), number.value) or 1
    return Number(math.nextafter(number.value, side * math.inf), rounded=True)


def _number(node: Node) -> Number:
    if isinstance(node, Number):
        return Number(node.value, node.symbol, bool(node.symbol) or node.decimal != node.value)
    try:
        if math.isfinite(value := float(ball_at(term := lowered(node, ()), ()))):
            return Number(value, rounded=side_of(term, value) != 0)
        problem = "too large: numbers reach about 1e308"
    except Undefined:
        problem = "undefined"
    except Undecided:
        problem = "too large, or too near a jump or a pole, to be worked out with 10,000 digits"
    for argument in node.arguments if isinstance(node, Apply) else ():
        _number(argument)  # The smallest part at fault is the one to name.
    raise Refusal(f"{as_text(node)[:60]} is {problem}. Change that part of the formula.", kind="formula")

"""Working out the parts of a formula that have no variable, exactly, so that each is rounded only once."""

import math
from decimal import Decimal

from approxlab.formula.exact.lowering import lowered
from approxlab.formula.exact.precision import Undecided, Undefined
from approxlab.formula.exact.values import ball_at, equals
from approxlab.formula.render import as_text
from approxlab.formula.tree import Apply, Node, Number, Variable, apply
from approxlab.refusal import Refusal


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
    if node.operation == "^" and arguments[0] == Number(math.e):
        return apply("exp", arguments[1])
    return Apply(node.operation, arguments)


def _number(node: Node) -> Number:
    if isinstance(node, Number):
        return Number(node.value, node.symbol, bool(node.symbol) or Decimal(repr(node.value)) != node.value)
    try:
        ball = ball_at(lowered(node, ()), ())
        if math.isfinite(value := float(ball)):
            return Number(value, rounded=not equals(ball, value))
        problem = "too large: numbers reach about 1e308"
    except Undefined:
        problem = "undefined"
    except Undecided:
        problem = "too large: numbers reach about 1e308"
    for argument in node.arguments if isinstance(node, Apply) else ():
        _number(argument)  # The smallest part at fault is the one to name.
    raise Refusal(f"{as_text(node)[:60]} is {problem}. Change that part of the formula.", kind="formula")

"""Running a tree: on numbers, or on `Series` for derivatives and enclosures."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from approxlab.arrays import Array
from approxlab.formula.elementary import exp, log, times_log
from approxlab.formula.operations import OPERATIONS
from approxlab.formula.render import as_text
from approxlab.formula.series import Series
from approxlab.formula.tree import Apply, Node, Number, Variable, apply
from approxlab.refusal import Refusal

Division = Callable[[Series, Series], Series]


def fold_constants(node: Node) -> Node:
    """Work out every part that has no variable, and refuse one that has no value."""
    if not isinstance(node, Apply):
        return node
    arguments = tuple(map(fold_constants, node.arguments))
    if node.operation == "^" and arguments[0] == Number(np.e):
        return fold_constants(apply("exp", arguments[1]))
    folded = Apply(node.operation, arguments)
    if not all(isinstance(argument, Number) for argument in arguments):
        return folded
    value = float(values(folded, {}))
    if not np.isfinite(value):
        overflow = np.isinf(value) and Number(0) not in arguments
        problem = "too large: numbers reach about 1e308" if overflow else "undefined"
        raise Refusal(f"{as_text(node)[:60]} is {problem}. Change that part of the formula.", kind="formula")
    return Number(value)


def values(tree: Node, variables: Mapping[str, Array]) -> Array:
    """Plain floating-point values: NaN where the formula is undefined, infinite where it overflows."""
    with np.errstate(all="ignore"):
        return _values(tree, variables)


# Not closures: one that calls itself is a reference cycle, and would keep large arrays alive.
def _values(node: Node, variables: Mapping[str, Array]) -> Array:
    if isinstance(node, Number):
        return np.asarray(node.value)
    if isinstance(node, Variable):
        return variables[node.name]
    return OPERATIONS[node.operation].value(*[_values(each, variables) for each in node.arguments])


def series(tree: Node, variables: Mapping[str, Series], divide: Division = Series.__truediv__) -> Series:
    with np.errstate(all="ignore"):
        return _series(tree, variables, divide)


def _series(node: Node, variables: Mapping[str, Series], divide: Division) -> Series:
    run = partial(_series, variables=variables, divide=divide)
    match node:
        case Number(value):
            return next(iter(variables.values())).constant(value)
        case Variable(name):
            return variables[name]
        case Apply("^", (base, Number(exponent))):
            return run(base) ** exponent
        case Apply("^", (u, v)) if u == v:
            return exp(times_log(run(u)))
        case Apply("*", (u, v)) if u == v:
            return run(u) ** 2
        case Apply("*", (Number(factor), other) | (other, Number(factor))):
            return run(other) * factor
        case Apply("+", (Number(term), other) | (other, Number(term))):
            return run(other) + term
        case Apply("*", (u, Apply("ln" | "log2" as name, (v,)))) if v in (u, _negated(u)):
            entropy = times_log(run(v)) * (1 if u == v else -1)
            return entropy if name == "ln" else entropy / log(entropy.constant(2))
        case Apply("/", (numerator, denominator)):
            return divide(run(numerator), run(denominator))
    return OPERATIONS[node.operation].series(*map(run, node.arguments))


def _negated(node: Node) -> Node:
    return node.arguments[0] if isinstance(node, Apply) and node.operation == "neg" else apply("neg", node)

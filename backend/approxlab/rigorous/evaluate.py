"""Running a tree on floats, on `Series` for enclosures and for a bound on rounding, or into a program for Arb."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.formula.tree import Apply, Node, Number, Variable
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.elementary import COMPOUND_ULPS
from approxlab.rigorous.enclosures.interval import HUGE, TINY, Interval
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.exact.program import Program, Step, Term
from approxlab.rigorous.operations import OPERATIONS

# A hook that may change a node's series. It is given the node, that series, and the series of its arguments.
Afterwards = Callable[[Node, Series, Sequence[Series]], Series]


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


def lowered(tree: Node, variables: Sequence[str]) -> Term:
    """The tree in the primitives of `exact/program.py`. A number means its decimal: 0.1 is 1/10."""
    return _lowered(tree, Program(), {name: index for index, name in enumerate(variables)})


def _lowered(node: Node, program: Program, places: dict[str, int]) -> Term:
    if isinstance(node, Variable):
        return program.term(Step("variable", which=places[node.name]))
    if isinstance(node, Number):
        if node.symbol in ("π", "τ"):
            return program.term(Step("pi")) * (2 if node.symbol == "τ" else 1)
        if node.symbol == "e":
            return program.number(1).apply("exp")
        return program.number(*node.decimal.as_integer_ratio())
    return OPERATIONS[node.operation].exact(*[_lowered(each, program, places) for each in node.arguments])


def series(tree: Node, variables: Mapping[str, Series], afterwards: Afterwards | None = None) -> Series:
    with np.errstate(all="ignore"):
        return _series(tree, variables, afterwards)


def rounding_error(tree: Node, boxes: Mapping[str, Interval]) -> Array:
    """For each box, a bound on how far `values` is from the truth anywhere in it.

    Each operation's rounding enters as a slope of unknown sign, and the chain rule carries it to the result.
    """
    exact = {name: Series.variable(box.lo, box.hi, 1) for name, box in boxes.items()}
    with np.errstate(all="ignore"):
        result = _series(tree, {name: replace(x, tail=x.tail[:0]) for name, x in exact.items()}, _with_rounding)
        error = result.tail.padded(1).magnitude[0]
        return np.where(np.isfinite(result.range.magnitude), error, np.inf)


def own_rounding(node: Node, result: Series, arguments: Sequence[Series]) -> Array:
    """A bound on the error that one operation adds to those of its arguments."""
    size = result.range.magnitude
    if not isinstance(node, Apply) or OPERATIONS[node.operation].rounding == "once":
        error = EPS * size
    elif node.operation in ("+", "mod"):
        partial_sums = sum(each.range.magnitude for each in arguments) * (len(node.arguments) - 2)
        error = EPS * (size + partial_sums / 2 + (node.operation == "mod") * 2 * arguments[0].range.magnitude)
    elif node.operation == "^":
        error = EPS * size * (COMPOUND_ULPS + np.abs(np.log(np.maximum(size, TINY))))
    elif node.operation == "gelu":  # Its factor ndtr is at most 1, and as accurate as erf.
        error = 2 * COMPOUND_ULPS * EPS * arguments[0].range.magnitude
    else:
        error = (np.inf if OPERATIONS[node.operation].rounding == "uneven" else COMPOUND_ULPS * EPS) * size
    return np.asarray(error + np.minimum(size, TINY))


def _with_rounding(node: Node, result: Series, arguments: Sequence[Series]) -> Series:
    error = own_rounding(node, result, arguments)
    return replace(result, tail=result.tail + Balls(np.zeros((1, len(error))), error[None]))


def _series(node: Node, variables: Mapping[str, Series], afterwards: Afterwards | None) -> Series:
    if isinstance(node, Variable):
        return variables[node.name]
    if isinstance(node, Number):
        constant = next(iter(variables.values())).constant(*node.bounds)
        return afterwards(node, constant, ()) if afterwards and node.rounded else constant
    match node:
        case Apply("^", (base, Number(exponent))):
            arguments = [_series(base, variables, afterwards)]
            result = arguments[0] ** exponent
        case Apply("*", (u, v)) if u == v:
            arguments = [_series(u, variables, afterwards)]
            result = arguments[0] ** 2
        case Apply("*", (Number(factor), other) | (other, Number(factor))) if abs(factor) > TINY:
            arguments = [_series(other, variables, afterwards)]
            result = arguments[0] * factor
        case Apply("+", (Number() as term, other) | (other, Number() as term)) if not afterwards:
            arguments = [_series(other, variables, afterwards)]
            result = arguments[0].shifted(*term.bounds)
        case _:
            arguments = [_series(each, variables, afterwards) for each in node.arguments]
            result = OPERATIONS[node.operation].series(*arguments)
    if OPERATIONS[node.operation].may_leave_range and len(size := result.range.magnitude):
        if size.min() < TINY:
            result = _with_underflow(node.operation, result, size, arguments)
        if size.max() > HUGE:
            result = replace(result, range=Interval(result.range.lo.clip(max=HUGE), result.range.hi.clip(min=-HUGE)))
    return afterwards(node, result, arguments) if afterwards else result


def _with_underflow(operation: str, result: Series, size: Array, arguments: Sequence[Series]) -> Series:
    """A result that underflowed keeps only its sign. One that is 0 because a factor is 0 stays exact."""
    lost = size < TINY
    for factor in arguments[: 2 if operation == "*" else 1]:
        lost &= factor.range.magnitude > 0
    lo, hi = result.range.lo, result.range.hi
    lo, hi = np.where(lost, -TINY * np.signbit(lo), lo), np.where(lost, TINY * ~np.signbit(hi), hi)
    return replace(result, range=Interval(lo, hi))

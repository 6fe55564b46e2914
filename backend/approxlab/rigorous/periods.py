"""The period of a formula whose variable appears only in waves, such as sin(3πx)/sin(πx)."""

import math
from collections.abc import Iterator
from fractions import Fraction

from approxlab.arrays import EPS
from approxlab.formula.tree import Apply, Node, Variable
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.polynomials import as_polynomial

# These functions have the period 2π.
WAVES = ("sin", "cos", "tan", "sec", "csc", "cot")
# Two frequencies share a period if their ratio is within this many roundings of a fraction with at most this
# denominator. Both numbers are empirical.
ROUNDINGS, LARGEST_DENOMINATOR = 4, 64


def period_of(formula: Formula) -> float | None:
    """For a formula in one variable. It need not be the least period, and is None if none shows."""
    frequencies = list(_frequencies(formula.tree))
    if not frequencies or not all(0 < each < math.inf for each in frequencies):
        return None
    lowest, turns = min(frequencies), 1
    for ratio in (each / lowest for each in frequencies):
        whole = Fraction(ratio).limit_denominator(LARGEST_DENOMINATOR)
        if abs(whole - ratio) > ROUNDINGS * EPS * ratio:
            return None
        turns = math.lcm(turns, whole.denominator)
    return math.tau / lowest * turns


def _frequencies(node: Node) -> Iterator[float]:
    """One for each wave of a straight argument, and NaN wherever the variable appears outside such a wave."""
    if isinstance(node, Variable):
        yield math.nan
    elif isinstance(node, Apply):
        line = as_polynomial(node.arguments[0]) if node.operation in WAVES else None
        if line is not None and line.degree() == 1:
            yield abs(float(line.coef[1]))
        else:
            for argument in node.arguments:
                yield from _frequencies(argument)

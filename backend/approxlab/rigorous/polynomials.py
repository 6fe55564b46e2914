"""Recognising a formula that is a polynomial, however it is written."""

import math

import numpy as np
from numpy.polynomial import Polynomial

from approxlab.formula.tree import Apply, Node, Number, Variable
from approxlab.refusal import Refusal

HIGHEST_DEGREE = 30


def as_polynomial(tree: Node) -> Polynomial | None:
    """The expanded polynomial of a folded tree in one variable, or None if it is something else."""
    match tree:
        case Number(value):
            return Polynomial([value])
        case Variable():
            return Polynomial([0.0, 1.0])
    parts = [part for part in map(as_polynomial, tree.arguments) if part is not None]
    if len(parts) < len(tree.arguments):
        return None
    with np.errstate(all="ignore"):
        match tree:
            case Apply("+"):
                return sum(parts[1:], parts[0]).trim()
            case Apply("neg"):
                return -parts[0]
            case Apply("*"):
                _check_degree(parts[0].degree() + parts[1].degree())
                return (parts[0] * parts[1]).trim()
            case Apply("/", (_, Number(divisor))) if divisor:
                return parts[0] / divisor
            case Apply("^", (_, Number(exponent))) if exponent >= 0 and exponent % 1 == 0:
                _check_degree(max(parts[0].degree(), 1) * exponent)
                return math.prod([parts[0]] * int(exponent), start=Polynomial([1.0])).trim()
    return None


def _check_degree(degree: float) -> None:
    if degree > HIGHEST_DEGREE:
        raise Refusal(f"The degree {degree:g} is too high. Use a degree of at most {HIGHEST_DEGREE}.")

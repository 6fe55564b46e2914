"""Recognising a formula that is a polynomial of degree at most 2, however it is written.

The tree is expanded in exact rational arithmetic, so higher terms that cancel leave nothing behind.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from approxlab.arrays import Array
from approxlab.formula.tree import Apply, Node, Number, Variable
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.polynomials import HIGHEST_DEGREE

RING = fmpq_mpoly_ctx.get(("u", "v"))
MOST_VARIABLES = RING.nvars()
MOST_BITS = 100_000  # Empirical: of a coefficient. A tower of powers would otherwise fill the memory with digits.


@dataclass(frozen=True)
class Quadratic:
    """constant + u·U + v·V + uu·U² + uv·UV + vv·V², where U and V run from 0 to 1 across the box."""

    constant: Fraction
    u: Fraction
    v: Fraction
    uu: Fraction
    uv: Fraction
    vv: Fraction


class _NotPolynomial(Exception):
    pass


def as_quadratic(formula: Formula, box: Array) -> Quadratic | None:
    """The formula on a box with one row [low, high] for each variable, or None if it is no quadratic in one or two."""
    if len(formula.variables) > MOST_VARIABLES:
        return None
    variables = {
        name: _exact(lo) + (_exact(hi) - _exact(lo)) * unit
        for name, (lo, hi), unit in zip(formula.variables, box.tolist(), RING.gens(), strict=False)
    }
    try:
        polynomial = _expanded(formula.tree, variables)
    except _NotPolynomial:
        return None
    if polynomial.total_degree() > 2:
        return None
    terms = (polynomial[powers] for powers in ((0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)))
    return Quadratic(*(Fraction(int(term.p), int(term.q)) for term in terms))


def _exact(value: float) -> fmpq_mpoly:
    if not math.isfinite(value):
        raise _NotPolynomial
    return RING.constant(fmpq(*value.as_integer_ratio()))


def _expanded(tree: Node, variables: dict[str, fmpq_mpoly]) -> fmpq_mpoly:
    match tree:
        case Number(value):
            return _exact(float(value))
        case Variable(name):
            return variables[name]
        case Apply("+", terms):
            return sum((_expanded(term, variables) for term in terms), _exact(0.0))
        case Apply("neg", (inner,)):
            return -_expanded(inner, variables)
        case Apply("*", (left, right)):
            return _of_modest_degree(_expanded(left, variables) * _expanded(right, variables))
        case Apply("/", (above, below)) if divisor := _expanded(below, variables):
            quotient, remainder = divmod(_expanded(above, variables), divisor)
            if not remainder:
                return quotient
        case Apply("^", (Apply("abs", (inner,)), Number(exponent))) if exponent % 2 == 0:
            return _power(_expanded(inner, variables), exponent)
        case Apply("^", (Apply("sqrt", (inner,)), Number(exponent))):
            return _power(_expanded(inner, variables), exponent / 2)
        case Apply("^", (base, Number(exponent))):
            return _power(_expanded(base, variables), exponent)
    raise _NotPolynomial


def _power(base: fmpq_mpoly, exponent: float) -> fmpq_mpoly:
    if exponent % 1 or not 0 <= exponent * max(int(base.total_degree()), 1) <= HIGHEST_DEGREE:
        raise _NotPolynomial
    if max((each.height_bits() for each in base.coeffs()), default=0) * exponent > MOST_BITS:
        raise _NotPolynomial
    return base ** int(exponent)


def _of_modest_degree(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    if polynomial.total_degree() > HIGHEST_DEGREE:
        raise _NotPolynomial
    return polynomial

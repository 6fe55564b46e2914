"""A formula that is a polynomial of degree at most 2 in one or two variables, with exact coefficients on its box."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq_mpoly_ctx

from approxlab.arrays import Array
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.polynomials import DegreeTooHigh, Expansion
from approxlab.rigorous.rationals import exactly

# A quadratic is written in these variables, which run from 0 to 1 across the box.
RING = fmpq_mpoly_ctx.get(("u", "v"))
MOST_VARIABLES = RING.nvars()


@dataclass(frozen=True)
class Quadratic:
    """constant + u·U + v·V + uu·U² + uv·UV + vv·V², where U and V run from 0 to 1 across the box."""

    constant: Fraction
    u: Fraction
    v: Fraction
    uu: Fraction
    uv: Fraction
    vv: Fraction


def as_quadratic(formula: Formula, box: Array) -> Quadratic | None:
    """The formula on a box with one row [low, high] for each variable, or None if it is no quadratic in one or two."""
    if len(formula.variables) > MOST_VARIABLES or not np.isfinite(box).all():
        return None
    variables = {
        name: exactly(lo) + (exactly(hi) - exactly(lo)) * unit
        for name, (lo, hi), unit in zip(formula.variables, box.tolist(), RING.gens(), strict=False)
    }
    try:
        polynomial = Expansion(RING, variables, fills_gaps=True).of(formula.tree)
    except DegreeTooHigh:
        return None
    if polynomial is None or polynomial.total_degree() > 2:
        return None
    terms = (polynomial[powers] for powers in ((0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)))
    return Quadratic(*(Fraction(int(term.p), int(term.q)) for term in terms))

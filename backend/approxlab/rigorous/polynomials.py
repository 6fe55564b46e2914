"""Recognising a formula that is a polynomial, however it is written.

The tree is expanded in exact rational arithmetic, so terms that cancel leave nothing behind, and each coefficient is
rounded only once.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from numpy.polynomial import Polynomial

from approxlab.arrays import Array
from approxlab.formula.tree import Apply, Node, Number, Variable, walk
from approxlab.refusal import Refusal
from approxlab.rigorous.rationals import exactly, nearest_float

# No polynomial of a higher degree than this is expanded.
HIGHEST_DEGREE = 30
# A power is not expanded if a coefficient would have more bits than this. A tower of powers would fill the memory.
MOST_BITS = 100_000

# This is a constant, the factor of each variable, and the factor of each variable's square.
UnmixedQuadratic = tuple[float, Array, Array]


class DegreeTooHigh(Exception):
    """Its argument is the degree of the part that was not expanded."""


@dataclass(frozen=True)
class Expansion:
    """It multiplies out a tree whose constants are folded, with a polynomial in place of each variable."""

    ring: fmpq_mpoly_ctx
    variables: Mapping[str, fmpq_mpoly]
    highest_degree: int = HIGHEST_DEGREE
    # Whether the polynomial need only equal the formula where that has a value, as x + 1 does (x² − 1)/(x − 1).
    fills_gaps: bool = False

    @staticmethod
    def in_variables(names: tuple[str, ...], highest_degree: int) -> "Expansion":
        ring = fmpq_mpoly_ctx.get(("x", len(names)))
        return Expansion(ring, dict(zip(names, ring.gens(), strict=True)), highest_degree)

    def of(self, node: Node) -> fmpq_mpoly | None:
        """None if it is no polynomial. It raises `DegreeTooHigh` if any part of it is too high a one."""
        match node:
            case Number(value):
                return self.ring.constant(exactly(value)) if math.isfinite(value) else None
            case Variable(name):
                return self.variables[name]
            case Apply("^", (Apply("abs", (inner,)), Number(exponent))) if self.fills_gaps and exponent % 2 == 0:
                return self._power(self.of(inner), exponent)
            case Apply("^", (Apply("sqrt", (inner,)), Number(exponent))) if self.fills_gaps:
                return self._power(self.of(inner), exponent / 2)
        parts = [part for part in map(self.of, node.arguments) if part is not None]
        match node if len(parts) == len(node.arguments) else None:
            case Apply("+"):
                return sum(parts[1:], parts[0])
            case Apply("neg"):
                return -parts[0]
            case Apply("*"):
                self._check_degree(int(parts[0].total_degree() + parts[1].total_degree()))
                return parts[0] * parts[1]
            case Apply("/", (_, divisor)) if parts[1] and (self.fills_gaps or isinstance(divisor, Number)):
                quotient, remainder = divmod(parts[0], parts[1])
                return None if remainder else quotient
            case Apply("^", (_, Number(exponent))):
                return self._power(parts[0], exponent)
        return None

    def _power(self, base: fmpq_mpoly | None, exponent: float) -> fmpq_mpoly | None:
        if base is None or exponent % 1 or exponent < 0:
            return None
        self._check_degree(max(int(base.total_degree()), 1) * exponent)
        bits = max((each.height_bits() for each in base.coeffs()), default=0) * exponent
        return base ** int(exponent) if bits <= MOST_BITS else None

    def _check_degree(self, degree: float) -> None:
        if degree > self.highest_degree:
            raise DegreeTooHigh(degree)


def as_polynomial(tree: Node) -> Polynomial | None:
    """For a tree in one variable. None if it is something else."""
    name = next((node.name for node, _ in walk(tree) if isinstance(node, Variable)), "x")
    try:
        if (expanded := Expansion.in_variables((name,), HIGHEST_DEGREE).of(tree)) is None:
            return None
    except DegreeTooHigh as degree:
        raise Refusal(f"The degree {degree.args[0]:g} is too high. Use a degree of at most {HIGHEST_DEGREE}.") from None
    return Polynomial([_rounded(expanded[(power,)]) for power in range(max(expanded.total_degree(), 0) + 1)]).trim()


def as_unmixed_quadratic(node: Node, variables: tuple[str, ...]) -> UnmixedQuadratic | None:
    """None unless it is a polynomial of degree at most 2 in which no two variables are multiplied."""
    with suppress(DegreeTooHigh):
        expanded = Expansion.in_variables(variables, 2).of(node)
        if expanded is None or len(expanded) > 2 * len(variables) + 1:  # A squared sum has too many terms to list.
            return None
        if all(max(powers) == sum(powers) for powers in expanded.monoms()):
            by_power = np.zeros((3, len(variables)))
            for powers, coefficient in expanded.terms():
                by_power[max(powers), powers.index(max(powers))] = _rounded(coefficient)
            return float(by_power[0, 0]), by_power[1], by_power[2]
    return None


def _rounded(coefficient: fmpq) -> float:
    try:
        return nearest_float(coefficient)
    except OverflowError:
        return math.inf if coefficient > 0 else -math.inf

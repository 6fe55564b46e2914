"""What a formula does at a singular point, and on each side of it: limits and bounds that are shown, not guessed."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb

from approxlab.rigorous.exact.germs import Germ, integral_bound
from approxlab.rigorous.exact.monomials import ONE, T
from approxlab.rigorous.exact.points import Points
from approxlab.rigorous.exact.precision import Undecided, Undefined, precision
from approxlab.rigorous.exact.program import Term
from approxlab.rigorous.exact.values import SMALLEST_FLOAT, ends_of, germ_of, range_over, singular_bits
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.singularities.isolation import FINEST, isolate_singularities
from approxlab.rigorous.singularities.roots import singular_point

# Singular points are examined until points × operations reaches this, which takes a second or two.
MOST_WORK = 16_000
# Even a very long formula has this many singular points examined.
FEWEST_POINTS = 64
# The overhead for each point counts as this many operations.
POINT_COST = 8
# A root that vanishes more slowly than this one still has over a millionth of its height left at 1e-15.
SLOWEST_ROOT = T ** Fraction(2, 5)
# Beside such a root at 0, the zone shrinks to this share. Slopes and curvatures then still stay far from overflow.
DEEPEST = 1e-45
# Among more singular intervals than this, a wide one is taken for a run of many points. The count is empirical.
CROWD = 256


@dataclass(frozen=True)
class Side:
    """g or one of its derivatives, between a singular point and the edge of its zone."""

    germ: Germ
    reach: float
    sign: int  # 0 if it is not shown to keep one.
    limit: float  # NaN if there is no finite one.
    bits: int

    @property
    def bounded(self) -> bool:
        return not self.germ.scale.grows

    @property
    def diverges(self) -> bool:
        return not self.bounded and self.sign != 0

    @property
    def limit_is_approached_slowly(self) -> bool:
        return not math.isnan(self.limit) and any(SLOWEST_ROOT < scale < ONE for scale, _ in self.germ.terms)

    @cached_property
    def values(self) -> tuple[float, float]:
        """Bounds on all its values."""
        try:
            with precision(self.bits):
                return ends_of(self.germ.relative_to(ONE, self.reach))
        except Undecided:
            return -math.inf, math.inf

    def integral(self, power: int) -> float:
        try:
            with precision(self.bits):
                return integral_bound(self.germ, power, self.reach)
        except Undecided:
            return math.nan


@dataclass(frozen=True, eq=False)
class Singularity:
    """A point, and its zone [left, right]: the few floats around it, which only germs can describe."""

    formula: Term
    place: arb
    centre: float  # The nearest float, which stands for the point itself.
    left: float
    right: float
    bits: int  # The precision at which the place was found, and at which it is examined.
    _sides: dict[int, list[Side | None]] = field(default_factory=dict)

    @property
    def directions(self) -> list[int]:
        """At an end of the interval there is only one."""
        return [direction for direction, edge in ((-1, self.left), (1, self.right)) if edge != self.centre]

    @property
    def edges(self) -> list[float]:
        return [self.right if direction > 0 else self.left for direction in self.directions]

    def sides(self, order: int) -> list[Side | None]:
        """The derivative of that order, in each of `directions`. None where it has no germ."""
        if order not in self._sides:
            with precision(self.bits):
                self._sides[order] = [self._side(self._derivative(order), way) for way in self.directions]
        return self._sides[order]

    def range_towards(self, order: int, edge: float, negligible: float) -> tuple[float, float]:
        """Bounds on a derivative between the point and `edge`, a float of the zone on one side of the centre."""
        index = self.directions.index(1 if edge > self.centre else -1)
        if not (side := self.sides(order)[index]):
            return -math.inf, math.inf
        low, high = side.values
        if high - low <= negligible or math.isnan(side.limit):
            return low, high
        # A germ's terms overshoot when bounded one by one. A monotone side just runs from its limit to the edge.
        if not ((slope := self.sides(order + 1)[index]) and slope.sign):
            return low, high
        with precision(self.bits):
            ends = range_over(self._derivative(order), edge, edge)
        limits = math.nextafter(side.limit, -math.inf), math.nextafter(side.limit, math.inf)
        return max(low, min(ends[0], limits[0])), min(high, max(ends[1], limits[1]))

    def limits(self, order: int) -> list[float]:
        return [side.limit if side else math.nan for side in self.sides(order)]

    @cached_property
    def own_value(self) -> float:
        """NaN at a hole."""
        try:
            with precision(self.bits):
                ball = self.formula.run(algebra := Points([self.place], final=True))
                if algebra.is_zero(ball) or ball.abs_upper() < SMALLEST_FLOAT:
                    return 0.0
                return float(ball) if ball.rel_accuracy_bits() > 53 else math.nan
        except (Undecided, Undefined):
            return math.nan

    @cached_property
    def value(self) -> float:
        """At a hole, the limit from above, or else from below."""
        if not math.isnan(self.own_value):
            return self.own_value
        return next((limit for limit in reversed(self.limits(0)) if not math.isnan(limit)), math.nan)

    @cached_property
    def deepened(self) -> "Singularity":
        """At 0 there are floats far below 1e-15, which a fit can use to follow x^0.1. So that zone shrinks."""
        if self.centre or not any(side and side.limit_is_approached_slowly for side in self.sides(0)):
            return self
        return Singularity(self.formula, self.place, 0.0, self.left * DEEPEST, self.right * DEEPEST, self.bits)

    def _derivative(self, order: int) -> Term:
        return self._derivative(order - 1).derivative() if order else self.formula

    def _side(self, term: Term, direction: int) -> Side | None:
        edge = self.right if direction > 0 else self.left
        reach = math.nextafter(float((edge - self.place).abs_upper()), math.inf)
        if not (germ := germ_of(term, [self.place], [arb(direction)], reach)):
            return None
        limit = germ.limit()
        return Side(germ, reach, germ.sign(reach), math.nan if limit is None else float(limit), self.bits)


class Singularities:
    """The singular intervals of a formula on an interval. Each is examined in Arb only when it is first asked for."""

    def __init__(self, formula: Formula, lo: float, hi: float) -> None:
        self.formula, self.lo, self.hi = formula, float(lo), float(hi)
        self.intervals = singular = isolate_singularities(formula, lo, hi)
        self.narrow = singular.narrow(hi - lo)
        self.crowded = ~self.narrow & (len(singular) > CROWD)
        urgency, affordable = np.arange(len(singular)), max(MOST_WORK // (formula.size + POINT_COST), FEWEST_POINTS)
        if len(singular) > affordable:
            values = formula.enclose(singular.left, singular.right, 0).range
            urgency = np.argsort(values.lo / 2 - values.hi / 2, kind="stable")  # The tallest first.
        self._affordable = set(urgency[:affordable].tolist())
        self._found: dict[int, Singularity | None] = {}

    def at(self, index: int | np.intp) -> Singularity | None:
        """The singular point in that singular interval. None if none was found there."""
        if (index := int(index)) not in self._found:
            self._found[index] = self._examined(index) if index in self._affordable else None
        return self._found[index]

    def _examined(self, index: int) -> Singularity | None:
        left, guess, right = (
            float(row[index]) for row in (self.intervals.left, self.intervals.centre, self.intervals.right)
        )
        with precision(bits := singular_bits(self.formula.exact, [guess])):
            if (place := singular_point(self.formula.exact, left, guess, right)) is None:
                return None
        centre = float(place)
        reach = max(FINEST * (self.hi - self.lo), 4 * math.ulp(centre))
        if self.narrow[index]:
            left, right = min(left, math.nextafter(centre, -math.inf)), max(right, math.nextafter(centre, math.inf))
        else:
            left, right = centre - reach, centre + reach
        return Singularity(self.formula.exact, place, centre, max(left, self.lo), min(right, self.hi), bits)

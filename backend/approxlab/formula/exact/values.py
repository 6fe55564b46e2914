"""A formula's value to the last bit, and its limit where it has no value."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal

from flint import arb

from approxlab.formula.exact.germs import Germ, Germs
from approxlab.formula.exact.points import Points
from approxlab.formula.exact.precision import Undecided, Undefined, is_zero, precision
from approxlab.formula.exact.program import Term

POINT_BITS = (128, 512, 4_096)  # Tried in turn. The last survives the loss of 1,200 digits.
SINGULAR_BITS = 512  # At a singular point, where constants that agree to half of this are taken to be equal.
GERM_LENGTHS = (2, 6, 14)  # Tried in turn. The last resolves a zero of order 13 over another.
ACCURATE_BITS = 56
SMALLEST_FLOAT = 5e-324
LIMIT_REACH = 1e-30  # A germ on so short a reach is decided even where other singular points are near.


def _as_typed(x: float) -> arb:
    return arb(repr(x))


def value_at(term: Term, point: Sequence[float], tolerance: float) -> float:
    """The float 0.3 is just below 3/10. Where a float has no value, its decimal is tried, as in sqrt(x − 0.3)."""
    try:
        return float(ball_at(term, point, tolerance))
    except Undefined:
        if all(Decimal(repr(each)) == each for each in point):
            raise
        return float(ball_at(term, point, tolerance, _as_typed))


def ball_at(
    term: Term, point: Sequence[float], tolerance: float = SMALLEST_FLOAT, read: Callable[[float], arb] = arb
) -> arb:
    """Good to the last bit of a float, or to the tolerance."""
    for bits in POINT_BITS:
        with precision(bits):
            try:
                ball = term.run(Points([read(each) for each in point], final=bits == POINT_BITS[-1]))
            except Undecided:
                continue
            if ball.rel_accuracy_bits() >= ACCURATE_BITS or ball.rad() <= tolerance:
                return arb(0) if ball.contains(0) else ball
    raise Undecided


def equals(ball: arb, number: float) -> bool:
    with precision(POINT_BITS[0]):
        return is_zero(ball - number) or (ball.is_exact() and ball == number)


def range_over(term: Term, lo: float, hi: float) -> tuple[float, float]:
    """Bounds on a box of one variable. They are tight only if it is very short."""
    with precision(POINT_BITS[1]):
        try:
            return ends_of(term.run(Points([arb(lo).union(arb(hi))], final=False)))
        except (Undecided, Undefined):
            return -math.inf, math.inf


def ends_of(ball: arb) -> tuple[float, float]:
    """Rounded outwards."""
    if not ball.is_finite():
        return -math.inf, math.inf
    if ball.is_zero():
        return 0.0, 0.0
    return math.nextafter(float(ball.lower()), -math.inf), math.nextafter(float(ball.upper()), math.inf)


def germ_of(term: Term, origin: Sequence[arb], direction: Sequence[arb], reach: float) -> Germ | None:
    """The shortest germ that shows the limit, or shows that there is no finite one; else the longest. Call it inside
    `precision`. None if there is no germ: the formula is undefined on that side, or too wild."""
    germ = None
    for length in GERM_LENGTHS:
        try:
            earlier, germ = germ, term.run(Germs(origin, direction, reach, length))
        except Undecided:
            continue
        except Undefined:
            return None
        settled = germ.limit() is not None or (germ.scale.grows and germ.sign(reach))
        if settled or (earlier and earlier.remainder and germ.remainder and earlier.remainder[0] == germ.remainder[0]):
            break
    return germ


def limit_at(term: Term, point: Sequence[float]) -> float:
    """From above, or else from below. NaN if there is none."""
    with precision(SINGULAR_BITS):
        for side in (1, -1):
            # An irrational slant keeps the approach off the axes and the diagonals.
            slant = [side * arb(index + 1).rsqrt() for index in range(len(point))]
            germ = germ_of(term, [_as_typed(each) for each in point], slant, LIMIT_REACH)
            if germ and (limit := germ.limit()) is not None:
                return float(limit)
    return math.nan

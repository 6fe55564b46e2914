"""A formula's value to the last bit, and its limit where it has no value."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal

from flint import arb

from approxlab.rigorous.exact.algebra import BITS_PER_DYNAMIC_RANGE
from approxlab.rigorous.exact.germs import Germ, Germs
from approxlab.rigorous.exact.points import Points
from approxlab.rigorous.exact.precision import Undecided, Undefined, precision
from approxlab.rigorous.exact.program import Term

# A value at a point is tried with each of these precisions in turn. The last survives the loss of 1,200 digits.
POINT_BITS = (128, 512, 4_096)
# A singular point is examined at the first precision, or at the second if the formula holds huge or tiny numbers there.
SINGULAR_BITS, EXTREME_BITS = 512, 4_096
# A germ is tried with each of these numbers of terms in turn. The last resolves a zero of order 13 over another.
GERM_LENGTHS = (2, 6, 14)
# A ball with this many correct bits is good enough for a float, which has 53.
ACCURATE_BITS = 56
# This is the smallest positive float64.
SMALLEST_FLOAT = 5e-324
# A limit is taken from a germ on an interval of this length, which is short enough to miss other singular points.
LIMIT_REACH = 1e-30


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


def side_of(constant: Term, number: float) -> int | None:
    """The sign of a constant less this float, or None if no precision tells."""
    with precision(POINT_BITS[0]), suppress(Undecided):
        difference = constant - constant.program.number(*number.as_integer_ratio())
        return Points((), final=False).sign(constant.program.constant(difference.place))
    return None


def singular_bits(term: Term, point: Sequence[float]) -> int:
    """The precision at which to examine a singular point that is at or near this one."""
    algebra, known, dynamic_ranges = Points([arb(each) for each in point], True), dict[int, arb](), dict[int, int]()
    with precision(SINGULAR_BITS):
        for place in range(term.place + 1):
            step = term.program.steps[place]
            if step.primitive == "branch" or all(each in known for each in step.arguments):
                with suppress(Undecided, Undefined):  # That is to be expected at a singular point.
                    term.program.run(place, algebra, known, dynamic_ranges)
    return (
        SINGULAR_BITS
        if BITS_PER_DYNAMIC_RANGE * max(dynamic_ranges.values(), default=0) <= SINGULAR_BITS
        else EXTREME_BITS
    )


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
    with precision(singular_bits(term, point)):
        for side in (1, -1):
            # An irrational slant keeps the approach off the axes and the diagonals.
            slant = [side * arb(index + 1).rsqrt() for index in range(len(point))]
            germ = germ_of(term, [_as_typed(each) for each in point], slant, LIMIT_REACH)
            if germ and (limit := germ.limit()) is not None:
                return float(limit)
    return math.nan

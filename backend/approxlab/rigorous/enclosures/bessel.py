"""The Bessel functions J and I of whole order, as values and of a `Series`.

Their derivatives are their neighbours: 2Jₙ′ = Jₙ₋₁ − Jₙ₊₁ and 2Iₙ′ = Iₙ₋₁ + Iₙ₊₁.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from approxlab.arrays import EPS, Array
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.enclosures.special import FLUSHED, SMALLEST, hull, within

# Below this |x|, the first term of the power series gives J or I to every digit, and SciPy loses digits.
FIRST_TERM_BELOW = 1e-8
# SciPy's Bessel functions are allowed an error of this many ulps, plus the three allowances below. They are empirical,
# and together at least three times the worst error seen against Arb.
BESSEL_ULPS = 32
# This many more ulps are allowed for each unit of the order.
ULPS_PER_ORDER = 16
# This many more are allowed for each unit of |ln value|, as tiny and huge values come from an exponential.
ULPS_PER_LOG = 4
# This many more are allowed for each unit of |x|, for I, and for J up to n², where SciPy runs a recurrence of about |x|
# steps.
ULPS_PER_ARGUMENT = 16
# Beyond this |x| only the size of SciPy's J is believed. By 1e16 it was seen to have lost its phase.
PHASE_LOST = 1e14
# This is Landau's constant, rounded up: |Jₙ(x)| ≤ 0.7858·|x|^(−1/3) for every order.
LANDAU = 0.79
# J₀ falls from 0 until 3.83. Every other Jₙ rises from 0 until past n.
J0_FALLS_UNTIL = 3.8


def _value(function: np.ufunc, n: Array, x: Array) -> Array:
    """For n ≥ 0."""
    value: Array = function(n, x)
    small = np.abs(x) < FIRST_TERM_BELOW
    return np.where(small, (x / 2) ** n / special.gamma(n + 1), value) if small.any() else value


def j_value(n: Array, x: Array) -> Array:
    sign = np.where((n < 0) & (n % 2 == 1), -1.0, 1.0)
    return sign * np.where(np.isinf(x), 0.0, _value(special.jv, np.abs(n), x))


def i_value(n: Array, x: Array) -> Array:
    return np.where(np.isinf(x), np.sign(x) ** n * np.inf, _value(special.iv, np.abs(n), x))


def _error(n: Array, x: Array, size: Array, steps: Array) -> Array:
    """The allowance for a value of this size, after this many steps of a recurrence."""
    logarithm = np.abs(np.log(np.maximum(size, SMALLEST)))
    ulps = BESSEL_ULPS + ULPS_PER_ORDER * n + ULPS_PER_LOG * logarithm + ULPS_PER_ARGUMENT * steps
    error = np.where(np.abs(x) < FIRST_TERM_BELOW, BESSEL_ULPS * EPS * size + SMALLEST, ulps * EPS * size + FLUSHED)
    return np.where(x == 0, 0.0, error)


def j_at(n: Array, x: Array) -> Interval:
    """For n ≥ 0. Where J oscillates, the error is relative to the height of its waves."""
    value, reach = j_value(n, x), np.abs(x)
    size = np.where(reach > n, np.maximum(np.abs(value), np.maximum(reach, 1) ** -0.5), np.abs(value))
    error = _error(n, x, size, np.where(reach < n**2, reach, 0.0))
    return within(value, np.where(reach < PHASE_LOST, error, 2 * size))


def i_at(n: Array, x: Array) -> Interval:
    """For n ≥ 0."""
    value = i_value(n, x)
    return within(value, _error(n, x, np.abs(value), np.abs(x)))


def _at_ends(at: Callable[[Array, Array], Interval], n: Array, x: Interval) -> Interval:
    """The hull of the values at both ends, and at 0 if the box holds it. One row for each order."""
    ends, wide = at(n, x.lo), x.lo != x.hi
    both = hull(Interval(ends.lo[:, wide], ends.hi[:, wide]), at(n, x.hi[wide]))
    ends.lo[:, wide], ends.hi[:, wide] = both.lo, both.hi
    origin = np.where(x.holds(0), (n == 0) * 1.0, ends.lo)
    return hull(ends, Interval(origin, origin))


def _j_ranges(n: Array, x: Interval) -> Interval:
    # Every derivative of J is an average of other orders, so Landau's bound holds for J″ too.
    height = np.minimum(1.0, LANDAU / np.cbrt(abs(x).lo))
    monotone = x.magnitude <= np.where(n == 0, J0_FALLS_UNTIL, n)
    # A curve strays from its chord by at most width²/8 times its curvature.
    sag = np.where(monotone, 0.0, (x.hi - x.lo) ** 2 / 8 * height * (1 + 8 * EPS))
    values = _at_ends(j_at, n, x) + Interval(-sag, sag)
    return Interval(np.maximum(values.lo, -height), np.minimum(values.hi, height))


def _i_ranges(n: Array, x: Interval) -> Interval:
    return _at_ends(i_at, n, x)


def _bessel(degree: Series, u: Series, ranges: Callable[[Array, Interval], Interval], sign: float) -> Series:
    """`sign` is −1 for J and 1 for I: in the rule for the derivative, and between the orders n and −n."""
    if not len(u.smooth):
        return u
    n, reach = round(float(degree.range.lo[0])), u.order if len(u.tail) else 0
    orders = np.arange(n - reach, n + reach + 1.0)
    distinct, index = np.unique(np.abs(orders), return_inverse=True)
    found = ranges(distinct[:, None], u.range)
    rows = [Interval(found.lo[row], found.hi[row]) for row in index]
    rows = [-row if k < 0 and sign**k < 0 else row for k, row in zip(orders, rows, strict=True)]

    def derivatives(order: int) -> Balls:
        neighbours, coefficients = Balls.around(*rows), []
        for k in range(1, order + 1):
            above = neighbours[2:]
            neighbours = (neighbours[:-2] + (above if sign > 0 else -above)).scaled(0.5 / k)
            coefficients.append(neighbours[order - k : order - k + 1])
        return Balls.stack(*coefficients) if coefficients else u.tail[:0]

    return u.through(rows[reach], derivatives)


def besselj(n: Series, u: Series) -> Series:
    return _bessel(n, u, _j_ranges, -1.0)


def besseli(n: Series, u: Series) -> Series:
    return _bessel(n, u, _i_ranges, 1.0)

"""The elementary functions of a `Series`: each one's range, and its Taylor coefficients."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import special

from approxlab.arrays import Array, Mask
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import LIBRARY_ULPS, Interval
from approxlab.rigorous.enclosures.series import Series, either

# A function that is made of several library calls is allowed an error of this many ulps.
COMPOUND_ULPS = 4 * LIBRARY_ULPS


@cache
def _over_factorials(order: int) -> Array:
    return np.array([[1 / math.factorial(k)] for k in range(1, order + 1)])


def exp(u: Series) -> Series:
    values = u.range.rising(np.exp)
    return u.through(values, lambda order: Balls.around(values).scaled(_over_factorials(order)))


def log(u: Series) -> Series:
    values = u.range.clip(0, np.inf).rising(np.log)
    return u.through_slope(values, lambda t: t**-1).rough_at(u.range.lo <= 0, breaks=True)


def _wave(u: Series, quarter_turns: int) -> Series:
    sine, cosine = u.range.wave(np.sin, np.pi / 2), u.range.wave(np.cos, 0.0)
    cycle = (sine, cosine, -sine, -cosine)

    def derivatives(order: int) -> Balls:
        rows = (cycle[(quarter_turns + k) % 4] for k in range(1, order + 1))
        return Balls.around(*rows).scaled(_over_factorials(order))

    return u.through(cycle[quarter_turns], derivatives)


def sin(u: Series) -> Series:
    return _wave(u, 0)


def cos(u: Series) -> Series:
    return _wave(u, 1)


def _riccati(u: Series, values: Interval, slopes: Interval, sign: float) -> Series:
    """tan and tanh solve y′ = 1 ± y², which gives each coefficient from the earlier ones."""

    def derivatives(order: int) -> Balls:
        rows = Balls.around(values, slopes)
        for k in range(2, order + 1):
            rows = Balls.stack(rows, (rows * rows[::-1]).total().scaled(sign / k))
        return rows[1:]

    return u.through(values, derivatives)


def tan(u: Series) -> Series:
    poles = u.range.meets(np.pi / 2, np.pi)
    values = u.range.rising(np.tan).unless(poles)
    return _riccati(u, values, abs(values).rising(lambda t: 1 + t * t), 1).rough_at(poles, breaks=True)


def tanh(u: Series) -> Series:
    slopes = abs(u.range).falling(lambda t: np.cosh(t) ** -2, COMPOUND_ULPS)
    return _riccati(u, u.range.rising(np.tanh).clip(-1, 1), slopes, -1)


def sigmoid(u: Series) -> Series:
    return replace(tanh(u * 0.5) * 0.5, range=u.range.rising(special.expit, COMPOUND_ULPS).clip(0, 1))


def softplus(u: Series) -> Series:
    return u.through_slope(u.range.rising(lambda t: np.logaddexp(0, t), COMPOUND_ULPS), sigmoid)


def erf(u: Series) -> Series:
    values = u.range.rising(special.erf, COMPOUND_ULPS).clip(-1, 1)
    return u.through_slope(values, lambda t: exp(-(t**2)) * (2 / math.sqrt(math.pi)))


def gelu(u: Series) -> Series:
    return u * (erf(u * math.sqrt(0.5)) + 1) * 0.5


def sinh(u: Series) -> Series:
    return replace((exp(u) - exp(-u)) * 0.5, range=u.range.rising(np.sinh))


def cosh(u: Series) -> Series:
    return replace((exp(u) + exp(-u)) * 0.5, range=abs(u.range).rising(np.cosh))


def asin(u: Series) -> Series:
    result = u.through_slope(u.range.clip(-1, 1).rising(np.arcsin), lambda t: (-(t**2) + 1) ** -0.5)
    return result.rough_at(u.range.magnitude >= 1, breaks=False)


def acos(u: Series) -> Series:
    return replace(-asin(u), range=u.range.clip(-1, 1).falling(np.arccos))


def atan(u: Series) -> Series:
    return u.through_slope(u.range.rising(np.arctan), lambda t: (t**2 + 1) ** -1)


def asinh(u: Series) -> Series:
    return u.through_slope(u.range.rising(np.arcsinh), lambda t: (t**2 + 1) ** -0.5)


def acosh(u: Series) -> Series:
    result = u.through_slope(u.range.clip(1, np.inf).rising(np.arccosh), lambda t: (t**2 - 1) ** -0.5)
    return result.rough_at(u.range.lo <= 1, breaks=False)


def atanh(u: Series) -> Series:
    result = u.through_slope(u.range.clip(-1, 1).rising(np.arctanh), lambda t: (-(t**2) + 1) ** -1)
    return result.rough_at(u.range.magnitude >= 1, breaks=True)


def cbrt(u: Series) -> Series:
    result = u.through_slope(u.range.rising(np.cbrt), lambda t: absolute(t) ** (-2 / 3) * (1 / 3))
    return result.rough_at(u.range.holds(0), breaks=False)


def varying_power(base: Series, exponent: Series) -> Series:
    values = base.range.clip(0, np.inf).at_corners(np.power, exponent.range, LIBRARY_ULPS)
    # A negative base has a real power only at whole exponents, as in (−1)^floor(x).
    negative = base.range.lo < 0
    size = abs(base.range).at_corners(np.power, exponent.range, LIBRARY_ULPS).hi
    whole = (base.range.hi < 0) & (exponent.range.lo == exponent.range.hi) & (exponent.range.lo % 1 == 0)
    values = Interval(np.where(negative, -size, values.lo), np.where(negative, size, values.hi))
    general = replace(exp(exponent * log(base)), range=values)
    signed = exp(exponent * log(-base))
    if not whole.any():
        return general
    odd = exponent.range.lo % 2 == 1
    return either(whole, either(odd, -signed, ~odd, signed, True), ~whole, general, True)


def absolute(u: Series) -> Series:
    # Strict signs, so that a kink exactly on the edge between two boxes is seen by both.
    result = either(u.range.lo > 0, u, (u.range.hi < 0) | (u.range.magnitude == 0), -u, breaks=False)
    return replace(result, range=abs(u.range))


def maximum(a: Series, b: Series) -> Series:
    lead = (a - b).range
    result = either(lead.lo > 0, a, (lead.hi < 0) | (lead.magnitude == 0), b, breaks=False)
    values = Interval(np.maximum(a.range.lo, b.range.lo), np.maximum(a.range.hi, b.range.hi))
    return replace(result, range=values)


def staircase(u: Series, stairs: Callable[[Array], Array]) -> Series:
    """A rising function that is constant between its jumps: floor, sign, a comparison with 0."""
    values = Interval(stairs(u.range.lo), stairs(u.range.hi))
    return replace(u.constant(0), range=values).rough_at(values.lo != values.hi, breaks=True)


def truth(u: Series) -> tuple[Mask, Mask]:
    """The boxes where u is certainly non-zero, and those where it is certainly zero."""
    return ~u.range.holds(0), u.range.magnitude == 0


def where(condition: Series, then: Series, otherwise: Series) -> Series:
    true, false = truth(condition)
    return either(true, then, false, otherwise, breaks=True)

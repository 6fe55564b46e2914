"""atan2, erfc, expm1 and log1p of a `Series`. The gamma and Bessel functions have files of their own."""

from dataclasses import replace

import numpy as np
from scipy import special

from approxlab.arrays import EPS, Array
from approxlab.rigorous.enclosures import elementary as el
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import LIBRARY_ULPS, Interval
from approxlab.rigorous.enclosures.series import Series

# A 0 from SciPy may stand for a number as large as this. It was seen to return 0 for results of 1e-290.
FLUSHED = 1e-280
# An ∞ from SciPy may stand for a number as small as this. It was seen to return ∞ for results of 1e304.
OVERFLOWED = 1e300
# SciPy's erfc is allowed an error of this many ulps, where the worst seen is 5. In the tail, rounding u² inside
# exp(−u²) adds u²/2 ulps, so 2u² more are allowed there.
ERFC_ULPS = 16
# From this argument on, erfc is below the smallest float.
ERFC_VANISHES = 28.0

SMALLEST = float(np.finfo(float).smallest_normal)


def within(value: Array, error: Array) -> Interval:
    """value ± error. A value that overflowed is only known to be large, and NaN could be anything."""
    sure = np.where(np.isinf(value), np.copysign(OVERFLOWED, value), value)
    error = np.where(np.isinf(value), 0.0, error)
    lo, hi = np.minimum(value, sure) - error, np.maximum(value, sure) + error
    return Interval.rounded(lo, hi)


def hull(a: Interval, b: Interval) -> Interval:
    return Interval(np.minimum(a.lo, b.lo), np.maximum(a.hi, b.hi))


def erfc_at(x: Array) -> Interval:
    value = special.erfc(x)
    return within(value, (ERFC_ULPS + 2 * x.clip(0, ERFC_VANISHES) ** 2) * EPS * value + SMALLEST)


def erfc(u: Series) -> Series:
    values = Interval(erfc_at(u.range.hi).lo, erfc_at(u.range.lo).hi).clip(0, 2)
    return replace(-el.erf(u), range=values)


def expm1(u: Series) -> Series:
    values = u.range.rising(np.expm1)
    return replace(el.exp(u), range=Interval(values.lo.clip(-1, OVERFLOWED), values.hi))


def log1p(u: Series) -> Series:
    values = u.range.clip(-1, np.inf).rising(np.log1p)
    return u.through_slope(values, lambda t: (t + 1) ** -1).rough_at(u.range.lo <= -1, breaks=True)


def angle(y: Array, x: Array) -> Array:
    """atan2 in (−π, π], and 0 at the origin. Adding 0 turns −0 into 0, which would otherwise give −π."""
    radians: Array = np.arctan2(y + 0.0, x + 0.0)
    return radians


def atan2(y: Series, x: Series) -> Series:
    # Away from the cut, the extreme angles of a rectangle are at its corners.
    corners = np.array([angle(b, a) for b in (y.range.lo, y.range.hi) for a in (x.range.lo, x.range.hi)])
    cut = (x.range.lo < 0) & (y.range.lo < 0) & (y.range.hi >= 0)
    lo, hi = np.where(cut, -np.pi, corners.min(axis=0)), np.where(cut, np.pi, corners.max(axis=0))
    # Up to a constant the angle is atan(y/x), and also −atan(x/y). Divide by whichever is further from 0.
    flat = abs(x.range).lo >= abs(y.range).lo
    tail = Balls.choose(flat, el.atan(y / x).tail, -el.atan(x / y).tail)
    origin = x.range.holds(0) & y.range.holds(0)
    return y.joined(x, Interval.rounded(lo, hi, LIBRARY_ULPS), tail).rough_at(cut | origin, breaks=True)

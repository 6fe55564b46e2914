"""Vectorised interval arithmetic, rounded outwards.

It assumes IEEE doubles, and elementary functions within `LIBRARY_ULPS` of the truth. Underflow is allowed for in
`evaluate.py`. Callers silence NumPy's warnings: an infinite end is a legitimate answer here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from approxlab.arrays import EPS, Array, Mask

# Each elementary function of NumPy and of math.h is assumed to be within this many ulps of the truth.
LIBRARY_ULPS = 4
# A result below this may have lost digits to underflow.
TINY = 1e-300
# All that is known of a result that overflowed is that it exceeds this.
HUGE = 1e300
# No positive float has a logarithm that is larger than this in size.
LARGEST_LOGARITHM = 745


@dataclass(slots=True)  # Never changed once made, but a frozen one is much slower to make.
class Interval:
    lo: Array
    hi: Array

    @staticmethod
    def rounded(lo: Array, hi: Array, ulps: int = 1) -> "Interval":
        """Widen computed ends by their rounding error. An end that is NaN could be anything."""
        slack = (ulps + 1) * EPS if ulps > 1 else EPS
        return Interval(
            np.fmax(lo * (1 - np.copysign(slack, lo)), -np.inf),
            np.fmin(hi * (1 + np.copysign(slack, hi)), np.inf),
        )

    @property
    def magnitude(self) -> Array:
        return np.maximum(-self.lo, self.hi)

    def holds(self, value: float) -> Mask:
        return (self.lo <= value) & (value <= self.hi)

    def clip(self, lo: float, hi: float) -> "Interval":
        return Interval(np.minimum(np.maximum(self.lo, lo), hi), np.minimum(np.maximum(self.hi, lo), hi))

    def unless(self, unbounded: Mask) -> "Interval":
        return Interval(np.where(unbounded, -np.inf, self.lo), np.where(unbounded, np.inf, self.hi))

    def __neg__(self) -> "Interval":
        return Interval(-self.hi, -self.lo)

    def __abs__(self) -> "Interval":
        return Interval(np.maximum(np.maximum(self.lo, -self.hi), 0.0), self.magnitude)

    def __add__(self, other: "Interval") -> "Interval":
        return Interval.rounded(self.lo + other.lo, self.hi + other.hi)

    def __mul__(self, other: "Interval") -> "Interval":
        return self.at_corners(np.multiply, other)

    def at_corners(self, function: np.ufunc, other: "Interval", ulps: int = 1) -> "Interval":
        """The range of a function that is monotone in each argument. A corner of 0·∞ is left out."""
        corners = [function(a, b) for a in (self.lo, self.hi) for b in (other.lo, other.hi)]
        return Interval.rounded(reduce(np.fmin, corners), reduce(np.fmax, corners), ulps)

    def rising(self, function: Callable[[Array], Array], ulps: int = LIBRARY_ULPS) -> "Interval":
        return Interval.rounded(function(self.lo), function(self.hi), ulps)

    def falling(self, function: Callable[[Array], Array], ulps: int = LIBRARY_ULPS) -> "Interval":
        return Interval.rounded(function(self.hi), function(self.lo), ulps)

    def power(self, exponent: float) -> "Interval":
        """A fractional power covers only the part of the interval where it is defined."""
        if exponent in (0, 1):
            return self if exponent else Interval(np.ones_like(self.lo), np.ones_like(self.lo))
        if exponent % 2 == 1:
            if exponent > 0:
                return self.rising(lambda v: np.copysign(np.abs(v) ** exponent, v))
            return self.falling(lambda v: np.copysign(np.abs(v) ** exponent, v)).unless(self.holds(0))
        base = abs(self) if exponent % 2 == 0 else abs(self.clip(0, np.inf))
        result = (base.rising if exponent >= 0 else base.falling)(lambda v: v**exponent)
        if 1024 * exponent % 1 == 0:
            return result
        # An exponent such as 1/3 is itself rounded, which moves the power by its logarithm in ulps.
        low, high = (EPS * np.minimum(np.abs(np.log(end)), LARGEST_LOGARITHM) for end in (result.lo, result.hi))
        return Interval(result.lo * (1 - low), result.hi * (1 + high))

    def meets(self, phase: float, period: float) -> Mask:
        """Whether the interval may hold one of the points phase + k·period."""
        slack = 4 * EPS * (self.magnitude / period + 1)
        return ~(np.floor((self.hi - phase) / period + slack) < (self.lo - phase) / period - slack)

    def wave(self, function: np.ufunc, crest: float) -> "Interval":
        """The range of sin or cos, given where one of its crests lies."""
        left, right = function(self.lo), function(self.hi)
        ends = Interval.rounded(np.minimum(left, right), np.maximum(left, right), LIBRARY_ULPS)
        return Interval(
            np.where(self.meets(crest + np.pi, 2 * np.pi), -1.0, ends.lo),
            np.where(self.meets(crest, 2 * np.pi), 1.0, ends.hi),
        ).clip(-1, 1)

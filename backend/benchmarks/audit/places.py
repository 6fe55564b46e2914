"""What g does at a singular place or an end: its value, its limits, and how its derivatives behave."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from mpmath import mp  # type: ignore[import-untyped,unused-ignore]
from numpy.typing import ArrayLike, NDArray

from benchmarks.audit.exact import Exact, Real

# Distances from a place, as powers of 1/2. They are evenly spaced, so that a logarithm grows by equal amounts.
RUNGS = (50, 100, 150)
DEEP_RUNGS = (700, 1400, 840, 980, 1120, 1260)  # Derived: even d^0.1 is below float64's resolution at the first.
STENCIL_BITS = 24  # A difference quotient's step is this many bits below the distance from the place.


@dataclass(frozen=True, eq=False)
class Side:
    """One side of a place. Points on it are named by their distance from the place."""

    g: Exact
    place: Real
    direction: int
    reach: float  # Halfway to the next place.
    singular: bool

    def value(self, distance: float) -> float:
        return float(self.g.near(self.place, mp.mpf(self.direction * distance)))

    def derivatives(self, distance: float) -> tuple[Real, Real, Real]:
        """g, g′ and g″, by central differences."""
        bits = 2 * (STENCIL_BITS + max(0, -math.frexp(distance / max(self.reach, 1))[1])) + 64
        with mp.workprec(bits):
            centre, h = mp.mpf(self.direction * distance), mp.ldexp(distance, -STENCIL_BITS)
            before, on, after = (self.g.near(self.place, centre + k * h, bits) for k in (-1, 0, 1))
            return on, (after - before) / (2 * h), (after - 2 * on + before) / h**2

    @cached_property
    def unit(self) -> float:
        return min(self.reach, abs(float(self.place)) or self.reach)

    @cached_property
    def ladder(self) -> list[tuple[Real, Real, Real]]:
        return [self.derivatives(math.ldexp(self.unit, -n)) for n in (RUNGS if self.singular else RUNGS[:1])]

    @cached_property
    def limit(self) -> float:
        if not self.singular:
            return float(self.g.near(self.place))
        far, near = self.ladder[-2][0], self.ladder[-1][0]
        negligible = 1e-18 * max(abs(self.value(share * self.reach)) for share in (0.37, 0.91))
        if abs(far - near) <= negligible + 1e-18 * abs(near):
            return float(near)
        far, near = map(self._deep, DEEP_RUNGS[:2])
        if abs(far - near) <= negligible + 1e-18 * abs(near):
            return float(near)
        # It settles as slowly as 1/ln(d) does, so extrapolate a polynomial in 1/ln(d) to 0.
        with mp.workprec(128):
            weights = [mp.fprod(mp.mpf(n) / (n - k) for k in DEEP_RUNGS if k != n) for n in DEEP_RUNGS]
            return float(mp.fdot(weights, map(self._deep, DEEP_RUNGS)))

    def _deep(self, rung: int) -> Real:
        return self.g.near(self.place, mp.ldexp(self.direction, -rung))

    def diverges(self, order: int, usual: float) -> bool:
        """Whether that derivative is unbounded: its changes from rung to rung do not shrink.

        `usual` is the size that such a derivative has on this interval. Changes far below it are noise.
        """
        if not self.singular:
            return False
        first, second, third = (rung[order] for rung in self.ladder)
        noise = 1e-9 * (abs(third) + usual)
        return bool(abs(third - second) > max(0.9 * abs(second - first), noise))

    @cached_property
    def _parts(self) -> tuple[np.longdouble, np.longdouble]:
        leading = float(self.place)
        return np.longdouble(leading), np.longdouble(float(self.place - leading))

    def point(self, distance: ArrayLike) -> NDArray[np.longdouble]:
        return self._parts[0] + (self._parts[1] + self.direction * np.asarray(distance, np.longdouble))

    def distance(self, x: NDArray[np.longdouble]) -> NDArray[np.float64]:
        return np.abs(x - self._parts[0] - self._parts[1]).astype(float)


@dataclass(frozen=True, eq=False)
class Place:
    sides: tuple[Side, ...]  # One at an end of the interval, else two.
    value: float | None  # None at a hole.

    @property
    def x(self) -> np.longdouble:
        return np.longdouble(self.sides[0].point(0.0)[()])

    @property
    def values(self) -> list[float]:
        """From left to right: the limit before, the value, and the limit after; those that exist."""
        before, after = ([side.limit for side in self.sides if side.direction == way] for way in (-1, 1))
        return [*before, *([] if self.value is None else [self.value]), *after]

    @property
    def jump(self) -> float:
        return max(self.values) - min(self.values)

    @property
    def kink(self) -> float:
        return float(abs(self.sides[0].ladder[-1][1] - self.sides[-1].ladder[-1][1]))

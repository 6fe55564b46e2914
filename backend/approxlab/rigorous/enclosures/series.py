"""Taylor arithmetic over boxes: what is certain about a function and its derivatives on each box.

On a box that is a single point, the same arithmetic is automatic differentiation with error bars.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, Mask
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import TINY, Interval


@dataclass(slots=True)  # Never changed once made, but a frozen one is much slower to make.
class Series:
    range: Interval
    tail: Balls  # Row k−1 encloses the k-th derivative over k!, everywhere on the box.
    order: int
    smooth: Mask  # Certainly analytic on the box.
    continuous: Mask  # Certainly without a jump, pole or hole on the box.

    @staticmethod
    def variable(lo: Array, hi: Array, order: int) -> "Series":
        slope = np.ones((min(order, 1), len(lo)))
        sure = np.ones(len(lo), dtype=bool)
        return Series(Interval(lo, hi), Balls(slope, 0 * slope), order, sure, sure)

    def constant(self, least: float, most: float | None = None) -> "Series":
        """A constant on the same boxes. With `most`, it is only known to lie between the two."""
        low = np.full(len(self.smooth), float(least))
        high = low if most is None or most == least else np.full(len(self.smooth), most)
        sure = np.ones_like(self.smooth)
        return Series(Interval(low, high), self.tail[:0], self.order, sure, sure)

    def derivatives(self) -> Array:
        """On points: rows g, g′, g″ and so on. NaN where one does not exist; 0 where rounding swamps it."""
        with np.errstate(all="ignore"):
            taylor = self.coefficients
            factorials = np.cumprod(np.maximum(np.arange(self.order + 1.0), 1))[:, None]
            known = np.isfinite(taylor.mid + taylor.rad)
            return np.where(known, np.where(np.abs(taylor.mid) > taylor.rad, taylor.mid, 0) * factorials, np.nan)

    @property
    def coefficients(self) -> Balls:
        """All orders from 0, with none left out."""
        return self._stored().padded(self.order + 1)

    def _stored(self) -> Balls:
        return Balls.stack(Balls.between(self.range.lo[None], self.range.hi[None]), self.tail)

    def joined(self, other: "Series", values: Interval, tail: Balls) -> "Series":
        return Series(values, tail, self.order, self.smooth & other.smooth, self.continuous & other.continuous)

    def __neg__(self) -> "Series":
        return Series(-self.range, -self.tail, self.order, self.smooth, self.continuous)

    def __add__(self, other: "Series | float") -> "Series":
        if not isinstance(other, Series):
            return self.shifted(other, other)
        return self.joined(other, self.range + other.range, self.tail + other.tail)

    def shifted(self, least: float, most: float) -> "Series":
        """Plus a constant that lies between these two."""
        values = Interval.rounded(self.range.lo + least, self.range.hi + most)
        return Series(values, self.tail, self.order, self.smooth, self.continuous)

    def __sub__(self, other: "Series | float") -> "Series":
        return self + -other

    def __mul__(self, other: "Series | float") -> "Series":
        if not isinstance(other, Series):
            if other:
                ends = self.range.lo * other, self.range.hi * other
                # A factor that is not a small whole number may itself be rounded.
                ulps = 1 if other % 1 == 0 and abs(other) < 2**53 else 2
                scaled = Interval.rounded(ends[other < 0], ends[other > 0], ulps)
                return Series(scaled, self.tail.scaled(other), self.order, self.smooth, self.continuous)
            other = self.constant(0)
        if len(self.tail) and len(other.tail):
            tail = self._stored().convolve(other._stored(), self.order + 1)[1:]
        else:
            varying, level = (self, other) if len(self.tail) else (other, self)
            tail = Balls.around(level.range) * varying.tail
        return self.joined(other, self.range * other.range, tail)

    def __truediv__(self, other: "Series") -> "Series":
        return self * other**-1

    def __pow__(self, exponent: float) -> "Series":
        if exponent in (0, 1):
            return self if exponent else self.constant(1)
        whole = exponent > 0 and exponent % 1 == 0

        def derivatives(order: int) -> Balls:
            orders = np.arange(1, int(min(order, exponent) if whole else order) + 1)
            powers = Balls.around(*(self.range.power(exponent - k) for k in orders.tolist()))
            return powers.scaled(np.cumprod((exponent - orders + 1) / orders)[:, None])

        result = self.through(self.range.power(exponent), derivatives)
        if whole:
            return result
        singular = self.range.holds(0) if exponent % 1 == 0 else self.range.lo <= 0
        return result.rough_at(singular, breaks=exponent < 0)

    def through(self, values: Interval, derivatives: Callable[[int], Balls]) -> "Series":
        """φ of this series, from φ's range and its Taylor coefficients (orders 1 and up) on our range."""
        tail = self.tail
        if len(tail):
            # A coefficient that underflowed to 0 may yet be multiplied by something huge.
            outer = derivatives(self.order)
            tail = Balls(outer.mid, outer.rad + TINY).compose(tail, self.order)
        return Series(values, tail, self.order, self.smooth, self.continuous)

    def through_slope(self, values: Interval, slope: Callable[["Series"], "Series"]) -> "Series":
        """φ of this series, from φ's range and a formula for φ′."""

        def derivatives(order: int) -> Balls:
            series = slope(Series.variable(self.range.lo, self.range.hi, order - 1))
            return series.coefficients.scaled(1 / np.arange(1.0, order + 1)[:, None])

        return self.through(values, derivatives)

    def rough_at(self, boxes: Mask, breaks: bool) -> "Series":
        """Record a kink or cusp on some boxes; or a possible jump, where no derivative is bounded."""
        if not boxes.any():
            return self
        tail = self.tail.padded(self.order)
        rad = tail.rad.copy()
        rad[0 if breaks else 1 :, boxes] = np.inf
        continuous = self.continuous & ~boxes if breaks else self.continuous
        return Series(self.range, Balls(tail.mid, rad), self.order, self.smooth & ~boxes, continuous)


def either(first_holds: Mask, first: Series, second_holds: Mask, second: Series, breaks: bool) -> Series:
    """One of two branches on each box, or their hull where neither is known to hold throughout."""

    def pick(a: Array, b: Array, hull: np.ufunc) -> Array:
        return np.where(first_holds, a, np.where(second_holds, b, hull(a, b)))

    def both(a: Mask, b: Mask) -> Mask:
        return np.where(first_holds, a, np.where(second_holds, b, a & b))

    unsure = ~(first_holds | second_holds)
    tail = Balls.choose(first_holds, first.tail, second.tail)
    if unsure.any() and len(tail):
        # At a kink the slope is one branch's or the other's.
        a, b = first.tail.padded(len(tail)), second.tail.padded(len(tail))
        (a_lo, a_hi), (b_lo, b_hi) = a.ends, b.ends
        tail = Balls.choose(unsure, Balls.between(np.minimum(a_lo, b_lo), np.maximum(a_hi, b_hi)), tail)
    values = Interval(
        pick(first.range.lo, second.range.lo, np.minimum), pick(first.range.hi, second.range.hi, np.maximum)
    )
    smooth, continuous = both(first.smooth, second.smooth), both(first.continuous, second.continuous)
    return Series(values, tail, first.order, smooth, continuous).rough_at(unsure, breaks)

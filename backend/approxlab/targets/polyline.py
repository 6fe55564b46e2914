"""The polyline through points, as a function like any other."""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import EPS, Array, Indices
from approxlab.limits import LIMITS
from approxlab.refusal import Refusal
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.singularities.isolation import SingularIntervals
from approxlab.targets.curve import Curve
from approxlab.targets.data import check_points
from approxlab.targets.regularity import DerivativeNorms, KnownRegularity

# The constants below are empirical.
# A steeper slope is refused, because its square must stay well within float64.
STEEPEST = 1e120
# A change of slope below this share of the steepest slope is rounding error.
LEAST_KINK = 1e-13
# This many evenly spaced points join the curve's grid, so that a long straight piece is sampled too.
EVEN_POINTS = 258


@dataclass(frozen=True, eq=False)
class Polyline:
    x: Array  # Strictly increasing.
    y: Array
    slopes: Array

    size = 4

    def loosened(self, tolerance: float) -> "Polyline":
        return self

    def values(self, x: Array, /) -> Array:
        return np.interp(x, self.x, self.y, left=np.nan, right=np.nan)

    def _segment(self, x: Array, side: str) -> Indices:
        found = np.searchsorted(self.x, x, "left") if side == "left" else np.searchsorted(self.x, x, "right")
        return np.clip(found - 1, 0, len(self.slopes) - 1)

    def derivatives(self, x: Array, order: int) -> Array:
        return np.vstack([self.values(x), self.slopes[self._segment(x, "right")], np.zeros((order, len(x)))])[
            : order + 1
        ]

    def enclose(self, lo: Array, hi: Array, order: int) -> Series:
        first = self._segment(lo, "right")
        last = np.maximum(self._segment(hi, "left"), first)
        straight, ends = first == last, np.array([self.values(lo), self.values(hi)])
        low, high = _extremes(self.y, first + 1, np.maximum(last, first + 1))
        low = np.where(straight, ends.min(axis=0), np.minimum(ends.min(axis=0), low))
        high = np.where(straight, ends.max(axis=0), np.maximum(ends.max(axis=0), high))
        rounding = 8 * EPS * np.abs(self.y).max()
        slope = Balls.around(Interval.rounded(*_extremes(self.slopes, first, last), 4)).padded(max(order, 1))[:order]
        series = Series(Interval(low - rounding, high + rounding), slope, order, lo <= hi, lo <= hi)
        return series.rough_at(~straight, breaks=False)


def _extremes(values: Array, first: Indices, last: Indices) -> tuple[Array, Array]:
    """The least and the greatest from each `first` to its `last`, both included."""
    bounds, padded = np.column_stack([first, last + 1]).ravel(), np.append(values, values[-1])
    if not len(bounds):
        return values[:0], values[:0]
    return np.minimum.reduceat(padded, bounds)[::2], np.maximum.reduceat(padded, bounds)[::2]


def curve_through(x: Array, y: Array) -> Curve:
    """The curve that joins the points, in order of x, by straight pieces."""
    check_points(x, y)
    if len(x) > LIMITS.curve_points:
        raise Refusal(f"A curve has at most {LIMITS.curve_points:,} points. Thin them, or take them as data.")
    order = np.argsort(x, kind="stable") if (np.diff(x) > 0).any() else np.arange(len(x))[::-1]
    x, y = x[order], y[order]
    fresh = np.append(True, (np.diff(x) > 0) | (np.diff(y) != 0))
    x, y = x[fresh], y[fresh]
    if (repeated := np.diff(x) == 0).any():
        raise Refusal(
            f"A curve has one y for each x, but x = {x[repeated.argmax()]:g} has several. "
            "Remove all but one, or take the points as data."
        )
    with np.errstate(over="ignore"):
        widths, slopes = np.diff(x), np.diff(y) / np.diff(x)
    if not np.abs(slopes).max() < STEEPEST:
        raise Refusal("Two of the points are too close together for their heights. Remove one.")
    bends = np.abs(np.diff(slopes))
    kinks = x[1:-1][bends > LEAST_KINK * np.abs(slopes).max()]
    sure = np.ones(len(kinks), dtype=bool)
    singular = SingularIntervals(kinks, kinks, kinks, sure, sure)
    slope = DerivativeNorms(float(np.abs(slopes).max()), float(np.abs(np.diff(y)).sum()), float(widths @ slopes**2))
    bend = DerivativeNorms(math.inf, float(bends.sum()), math.inf) if len(kinks) else DerivativeNorms(0.0, 0.0, 0.0)
    line = Polyline(x, y, slopes)
    grid = np.union1d(x, np.linspace(x[0], x[-1], EVEN_POINTS))
    noise = 2 * EPS * float(np.abs(y).max())
    no_jumps = singular[~sure], np.empty((3, 0))
    return Curve(line, grid, line.values(grid), singular, *no_jumps, KnownRegularity(slope, bend), noise, 4 * noise)

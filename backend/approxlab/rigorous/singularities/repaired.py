"""A formula on an interval, with every value and enclosure taken from a source that can be trusted there.

That is float64 where its error is known to be small, a patch where it cancels or overflows, and the germs of a
singular point within the few floats around it.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from approxlab.arrays import EPS, Array, Indices, Mask, meets_any, ragged_range
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.exact.values import range_over
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.singularities.patches import Patches
from approxlab.rigorous.singularities.singularity import Singularity

# One call sharpens ranges in Arb until boxes × operations reaches this, which takes about 30 ms.
MOST_EXACT_WORK = 20_000
# The range on one side of a singular point is not tightened once it is within this many times a negligible jump.
LEVEL_ENOUGH = 1_000
# Only a box of at most this many floats is sharpened. On a longer one, the formula's own change outweighs rounding.
SHORT_BOX_FLOATS = 4_096


class Zones:
    """Sorted singular points, with what their germs show as arrays."""

    def __init__(self, points: list[Singularity], negligible: float) -> None:
        """Limits that differ by no more than `negligible` count as equal."""
        self.points, self.negligible = sorted(points, key=lambda point: point.centre), negligible
        table = np.array([self._row(point) for point in self.points]).reshape(-1, 8).T
        self.left, self.centre, self.right, self.lowest, self.highest = table[:5]
        self.values: Array = table[5:]  # Three rows: the limit from below, the value, and the limit from above.
        self.bounded: Mask = np.isfinite(self.lowest) & np.isfinite(self.highest)
        heights = np.ptp(self.values, axis=0)
        self.continuous: Mask = heights <= negligible
        self.jumps: Mask = heights > negligible

    def __len__(self) -> int:
        return len(self.points)

    def _row(self, point: Singularity) -> list[float]:
        ends = [end for edge in point.edges for end in point.range_towards(0, edge, LEVEL_ENOUGH * self.negligible)]
        if not math.isnan(point.value):
            ends += [math.nextafter(point.value, -math.inf), math.nextafter(point.value, math.inf)]
        limits = dict(zip(point.directions, point.limits(0), strict=True))
        values = [limits.get(-1, point.value), point.value, limits.get(1, point.value)]
        return [point.left, point.centre, point.right, min(ends), max(ends), *values]

    def range_on(self, index: Indices, lo: Array, hi: Array, negligible: float) -> Interval:
        """For boxes that each lie inside the zone that `index` names."""
        before, on, after = self.values[:, index]
        centre, lowest, highest = self.centre[index], self.lowest[index], self.highest[index]
        exactly = (lo == centre) & (hi == centre) & ~np.isnan(on)
        lowest, highest = np.where(exactly, on - EPS * abs(on), lowest), np.where(exactly, on + EPS * abs(on), highest)
        # Most zones are level but for their jump. At a cusp, a shorter box has a shorter range.
        sloping = ~(highest - lowest - np.ptp([before, on, after], axis=0) <= negligible) & ~exactly
        for box in np.flatnonzero(sloping):
            point = self.points[index[box]]
            ends = [on[box]] if lo[box] <= point.centre <= hi[box] and not math.isnan(on[box]) else []
            for direction, far in zip(point.directions, point.edges, strict=True):
                near = lo[box] if direction < 0 else hi[box]
                if direction * (near - point.centre) >= 0:
                    # A box that ends at the centre may still reach past the point itself, by under one float.
                    edge = math.nextafter(near, far) if near == point.centre else near
                    ends += point.range_towards(0, edge, negligible)
            lowest[box], highest[box] = min(ends), max(ends)
        return Interval.rounded(lowest, highest)


@dataclass(frozen=True, eq=False)
class Repaired:
    formula: Formula
    tolerance: float  # The most that a value from float64 may be off.
    zones: Zones
    patches: Patches
    # Two rows of sorted intervals. In these, float64 is not known to keep the tolerance, so each value is checked.
    unsure: Array = field(default_factory=lambda: np.empty((2, 0)))

    @property
    def size(self) -> int:
        return self.formula.size

    def loosened(self, tolerance: float) -> "Repaired":
        return replace(self, tolerance=max(self.tolerance, tolerance))

    def values(self, x: Array, /) -> Array:
        if not (len(self.patches) or len(self.zones) or self.unsure.size):
            return self.formula.raw(x)
        result, settled = self.formula.raw(x), np.zeros(x.shape, dtype=bool)
        if len(self.patches):
            index = self.patches.holding_boxes(x, x)
            settled = index >= 0
            result[settled] = self.patches.values(index[settled], x[settled])
        if len(self.zones):
            index = np.minimum(np.searchsorted(self.zones.centre, x), len(self.zones) - 1)
            on = (self.zones.centre[index] == x) & ~np.isnan(self.zones.values[1, index])
            result[on], settled = self.zones.values[1, index[on]], settled | on
        if (unsure := meets_any(x, x, *self.unsure) & ~settled).any():
            result[unsure] = self.formula(x[unsure], tolerance=self.tolerance)
        return result

    def derivatives(self, x: Array, order: int) -> Array:
        return self.enclose(x, x, order).derivatives()

    def enclose(self, lo: Array, hi: Array, order: int) -> Series:
        """A box that crosses from one source to another is cut there, and gets the hull of its pieces."""
        if not (len(self.patches) or len(self.zones) or self.unsure.size) or not len(lo):
            return self.formula.enclose(lo, hi, order)
        first = np.searchsorted(self._edges, lo, "right")
        counts = np.maximum(np.searchsorted(self._edges, hi, "left") - first, 0) + 1
        with np.errstate(all="ignore"):  # An infinite end is a legitimate answer.
            if (counts == 1).all():
                return self._enclose_pieces(lo, hi, order)
            box, rank = ragged_range(counts)
            edges, region = np.concatenate([[-np.inf], self._edges, [np.inf]]), first[box] + rank
            pieces = self._enclose_pieces(
                np.maximum(lo[box], edges[region]), np.minimum(hi[box], edges[region + 1]), order
            )
            return _hulls(pieces, np.cumsum(counts) - counts, counts == 1)

    @cached_property
    def _edges(self) -> Array:
        return np.unique(np.concatenate([self.patches.left, self.patches.right, self.zones.left, self.zones.right]))

    def _enclose_pieces(self, lo: Array, hi: Array, order: int) -> Series:
        patch = self.patches.holding_boxes(lo, hi)
        patched = patch >= 0
        if not patched.any():
            return self._from_formula(lo, hi, order)
        mid, rad = np.empty((2, order + 1, len(lo)))
        balls = self.patches.enclose(patch[patched], lo[patched], hi[patched], order)
        mid[:, patched], rad[:, patched] = balls.mid, balls.rad
        smooth, continuous = patched.copy(), patched.copy()
        values = Interval.rounded(mid[0] - rad[0], mid[0] + rad[0])
        if (rest := ~patched).any():
            others = self._from_formula(lo[rest], hi[rest], order)
            tail = others.tail.padded(order)
            mid[1:, rest], rad[1:, rest] = tail.mid, tail.rad
            values.lo[rest], values.hi[rest] = others.range.lo, others.range.hi
            smooth[rest], continuous[rest] = others.smooth, others.continuous
        return Series(values, Balls(mid[1:], rad[1:]), order, smooth, continuous)

    def _from_formula(self, lo: Array, hi: Array, order: int) -> Series:
        series = self.formula.enclose(lo, hi, order)
        lowest, highest, continuous = series.range.lo.copy(), series.range.hi.copy(), series.continuous.copy()
        blurred = np.flatnonzero(meets_any(lo, hi, *self.unsure) & ~(highest - lowest <= self.tolerance))
        start, end, centres = lo[blurred], hi[blurred], self.zones.centre
        short = end - start <= SHORT_BOX_FLOATS * np.spacing(np.abs(start))
        blurred = blurred[short & ~meets_any(start, end, centres, centres)]
        for box in blurred[np.argsort((lowest - highest)[blurred], kind="stable")][: MOST_EXACT_WORK // self.size]:
            low, high = range_over(self.formula.exact, lo[box], hi[box])
            lowest[box], highest[box] = max(lowest[box], low), min(highest[box], high)
        zone = np.searchsorted(self.zones.left, lo, "right") - 1
        if (inside := hi <= np.append(self.zones.right, -np.inf)[zone]).any():
            zone, lo, hi = zone[inside], lo[inside], hi[inside]
            known, centre = self.zones.range_on(zone, lo, hi, self.tolerance), self.zones.centre[zone]
            # The centre stands for a point between two floats, which a box that ends there may just miss.
            apart = (hi < centre) | (lo > centre) | ~np.isfinite(known.magnitude)
            lowest[inside] = np.where(apart, np.maximum(known.lo, lowest[inside]), known.lo)
            highest[inside] = np.where(apart, np.minimum(known.hi, highest[inside]), known.hi)
            continuous[inside] |= self.zones.continuous[zone]
        return replace(series, range=Interval(lowest, highest), continuous=continuous)


def _hulls(pieces: Series, starts: Indices, alone: Mask) -> Series:
    tail = pieces.tail
    lo, hi = tail.ends
    lo, hi = np.minimum.reduceat(lo, starts, axis=1), np.maximum.reduceat(hi, starts, axis=1)
    hull = Balls.choose(alone, Balls(tail.mid[:, starts], tail.rad[:, starts]), Balls.between(lo, hi))
    values = Interval(np.minimum.reduceat(pieces.range.lo, starts), np.maximum.reduceat(pieces.range.hi, starts))
    smooth, continuous = (np.logical_and.reduceat(mask, starts) for mask in (pieces.smooth, pieces.continuous))
    return Series(values, hull, pieces.order, smooth, continuous)

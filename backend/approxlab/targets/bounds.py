"""Rigorous bounds on the sizes of g′ and g″: from enclosures on the cells, and from germs at the singular points.

Throughout, h is the derivative of the given order, and the "level" is the function whose derivative h is.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import EPS, Array, Mask, meets_any
from approxlab.rigorous.enclosures.interval import TINY
from approxlab.rigorous.singularities.growth import Approaches
from approxlab.rigorous.singularities.isolation import SingularIntervals
from approxlab.rigorous.singularities.repaired import Repaired
from approxlab.rigorous.singularities.singularity import Singularity
from approxlab.targets.cells import Cells
from approxlab.targets.regularity import UNBOUNDED, DerivativeNorms
from approxlab.targets.zone_bounds import ZoneBounds, is_unbounded, zone_bounds

# The constants below are empirical.
# Cells are split until the bound is within the first share of a value that is attained. If more than this many cells
# are in the way, the last share is enough.
FINE_AIM, FEW_CELLS, COARSE_AIM = 1e-8, 64, 1e-3
# A bound that stays more than this share too high is reported as unknown.
LOOSEST = 0.02
# A derivative needs no tight bound if, across the interval, it adds up to less than this share of the range plus this
# many units in the last place of the largest value.
NEGLIGIBLE, LEVEL_ULPS = 1e-11, 64
# Cells are split in at most this many rounds.
ROUNDS = 8
# A cell is split into this many parts.
PARTS = 4
# Splitting may add at most this many cells × operations of the formula.
MOST_WORK = 400_000


@dataclass(frozen=True)
class _Ranges:
    """Bounds on h over each cell. They are 0 on the cells of zones, which do not `count`."""

    cells: Cells
    counts: Mask
    lo: Array
    hi: Array

    @property
    def sizes(self) -> Array:
        return np.maximum(self.hi, -self.lo)

    @property
    def backtracking(self) -> Array:
        """How much ∫|h| may exceed the level's own rise or fall: twice the integral of h's lesser sign."""
        return 2 * np.diff(self.cells.x) * np.maximum(np.minimum(self.hi, -self.lo), 0)


@dataclass(frozen=True, eq=False)
class DerivativeBounds:
    function: Repaired
    x: Array  # It holds the ends of every singular interval, and nearly every extremum of g, g′ and g″.
    y: Array
    value_error: float
    singular: SingularIntervals
    point_in: Callable[[float, float], Singularity | None]

    @cached_property
    def typical_rounding(self) -> float:
        """The radius of the enclosure at nine points in ten."""
        radii = np.sort(np.fmin(self._grid.at_points.rad[0], self.value_error))
        return float(radii[len(radii) * 9 // 10])

    @cached_property
    def slope(self) -> DerivativeNorms:
        # Float64 bounds the slope at a plain kink, so only the other singular points need their germs.
        steep = self.singular
        if len(steep):
            unbounded = ~np.isfinite(self._grid.on_cells.rad[1]) | ~np.isfinite(self._grid.on_cells.mid[1])
            steep = steep[meets_any(steep.left, steep.right, self.x[:-1][unbounded], self.x[1:][unbounded])]
        sizes = self._sizes(1, steep)
        # At a kink on an end, float64's bound also covers the branch outside the interval, and may be too loose.
        return self._sizes(1, self.singular) if math.isnan(sizes.peak) and len(steep) < len(self.singular) else sizes

    @cached_property
    def bend(self) -> DerivativeNorms:
        return UNBOUNDED if math.isinf(self.slope.peak) else self._sizes(2, self.singular)

    @cached_property
    def curvature(self) -> float:
        if math.isinf(self.slope.peak):
            return math.inf
        if any(point and is_unbounded(point, 2) for point in self._points(self.singular)):
            return math.inf
        if len(self.singular):
            return self.bend.peak
        with np.errstate(all="ignore"):  # A bound that is infinite or NaN is no bound, and is reported as unknown.
            return self._peak(2, self._ranges(2, self.singular, self._grid), self.singular, zone_bounds([], 2))

    @cached_property
    def _grid(self) -> Cells:
        with np.errstate(all="ignore"):  # An enclosure that is not finite is a fair answer.
            return Cells.of(self.function, self.x)

    @cached_property
    def _least_height(self) -> float:
        return NEGLIGIBLE * float(np.ptp(self.y)) + LEVEL_ULPS * EPS * float(np.abs(self.y).max()) + TINY

    def _negligible(self, order: int) -> float:
        return self._least_height / float(self.x[-1] - self.x[0]) ** order

    def _points(self, zones: SingularIntervals) -> Iterator[Singularity | None]:
        return map(self.point_in, zones.left.tolist(), zones.right.tolist())

    def _sizes(self, order: int, zones: SingularIntervals) -> DerivativeNorms:
        """With germs in these zones, and enclosures everywhere else."""
        points = [point for point in self._points(zones) if point]
        least_jump = self.function.zones.negligible if order == 1 else None
        if len(points) < len(zones):
            unbounded = any(is_unbounded(point, order, least_jump) for point in points)
            sizes = [math.inf if unbounded else math.nan, math.nan, math.nan]
        else:
            inside = zone_bounds(points, order, least_jump)
            with np.errstate(all="ignore"):  # A bound that is infinite or NaN is no bound, and is reported as unknown.
                ranges = self._ranges(order, zones, self._grid)
                sizes = [self._peak(order, ranges, zones, inside), *self._integrals(order, ranges, zones, inside)]
        if len(zones) and math.isnan(sizes[0]):
            sizes = np.where(self._oscillates_without_bound(order, zones), math.inf, sizes).tolist()
        return DerivativeNorms(*sizes)

    def _peak(self, order: int, ranges: _Ranges, zones: SingularIntervals, inside: ZoneBounds) -> float:
        if not math.isfinite(inside.peak):
            return inside.peak
        negligible = self._negligible(order)

        def attained(ranges: _Ranges) -> float:
            return max(inside.attained, ranges.cells.attained(order))

        def looseness(ranges: _Ranges) -> Array:
            least = attained(ranges)
            return (ranges.sizes - least) / (least + negligible)

        ranges = self._tightened(order, ranges, zones, looseness)
        peak = max(float(ranges.sizes.max()) * (1 + 2 * EPS), inside.peak)
        return peak if peak <= (1 + LOOSEST) * attained(ranges) + negligible else math.nan

    def _integrals(self, order: int, ranges: _Ranges, zones: SingularIntervals, inside: ZoneBounds) -> list[float]:
        """Bounds on ∫|h| and ∫h²."""
        level, error = self._levels(ranges.cells, order)
        # The rises on the first grid add up to at most the total, and nearly all of it.
        least = float(np.nansum(np.abs(np.diff(level))[ranges.counts])) + self._negligible(order - 1)
        finer = self._tightened(order, ranges, zones, lambda ranges: 10 * ranges.backtracking / least)
        if finer is not ranges:
            ranges, (level, error) = finer, self._levels(finer.cells, order)
        widths, sizes, rises = np.diff(ranges.cells.x), ranges.sizes, np.abs(np.diff(level))
        least = max(least, float(np.nansum(rises[ranges.counts])))
        # Each cell's rise is taken in h's main direction. These telescope, so errors count only where that turns.
        directions = np.concatenate([[0], np.where(ranges.hi >= -ranges.lo, 1, -1) * ranges.counts, [0]])
        turns = directions[:-1] - directions[1:]
        at = np.flatnonzero(turns)
        rounding = np.abs(turns[at]) @ (error[at] + 2 * EPS * np.abs(level[at]))
        total = math.fsum(turns[at] * level[at]) + ranges.backtracking.sum() + rounding if rounding < np.inf else np.inf
        total = float(min(total, widths @ sizes * (1 + len(widths) * EPS)))
        # On a cell, the mean of h² is the square of h's mean, plus a variance that h's range bounds.
        means = np.fmin((rises + error[:-1] + error[1:]) / widths, sizes)
        squares = np.minimum(means**2 + (ranges.hi - ranges.lo) ** 2 / 4, sizes**2)
        energy = float(widths @ squares) * (1 + (len(widths) + 8) * EPS)
        tight = total <= (1 + LOOSEST) * least + LOOSEST * inside.total
        return [_sum(inside.total, total if tight else math.nan), _sum(inside.energy, energy)]

    @staticmethod
    def _ranges(order: int, zones: SingularIntervals, cells: Cells) -> _Ranges:
        counts = np.searchsorted(zones.left, cells.x[:-1], "right") <= np.searchsorted(zones.right, cells.x[1:])
        lo, hi = cells.derivative_range(order)
        return _Ranges(cells, counts, np.where(counts, lo, 0.0), np.where(counts, hi, 0.0))

    def _tightened(
        self, order: int, ranges: _Ranges, zones: SingularIntervals, looseness: Callable[[_Ranges], Array]
    ) -> _Ranges:
        """Split the cells that keep a bound from the finest aim that can be afforded."""
        affordable = MOST_WORK // (self.function.size * PARTS)
        for _ in range(ROUNDS):
            excess, x = looseness(ranges), ranges.cells.x
            if excess.max() <= FINE_AIM:
                break
            splittable = ranges.cells.smooth & (np.diff(x) > 2 * PARTS * np.spacing(np.abs(x[1:])))
            loose = np.flatnonzero(~(excess <= FINE_AIM) & splittable)
            if len(loose) > min(FEW_CELLS, affordable):
                loose = loose[~(excess[loose] <= COARSE_AIM)]
            if not 0 < len(loose) <= affordable:
                break
            affordable -= len(loose)
            ranges = self._ranges(order, zones, ranges.cells.split(self.function, loose, PARTS))
        return ranges

    def _levels(self, cells: Cells, order: int) -> tuple[Array, Array]:
        """The level at the points, and its error."""
        mid, rad = cells.at_points.mid[order - 1], cells.at_points.rad[order - 1]
        if order == 2 or (sharp := rad <= self.value_error).all():
            return mid, rad
        values = self.y if cells is self._grid else self.function.values(cells.x)
        return np.where(sharp, mid, values), np.where(sharp, rad, self.value_error)

    def _oscillates_without_bound(self, order: int, zones: SingularIntervals) -> Mask:
        """Whether max|h|, ∫|h| and ∫h² are infinite, where h swings too wildly for its germ to show it.

        This alone is judged from samples. It chooses between "infinite" and "unknown", and neither gives a guarantee.
        """
        near = Approaches(self.singular, self.x[0], self.x[-1], np.isin(self.singular.centre, zones.centre))
        with np.errstate(all="ignore"):  # The derivative may overflow so near the point.
            h = self.function.derivatives(near.x.ravel(), order)[order]
            wild = near.peak_diverges(h) & near.changes_sign(h)
            kinds = wild, wild & near.integral_diverges(h), wild & near.integral_diverges(h**2)
        return np.array([kind.any() for kind in kinds])


def _sum(in_zones: float, on_cells: float) -> float:
    """Only a germ can show that an integral is infinite. An enclosure that is not finite shows nothing."""
    return math.inf if math.isinf(in_zones) else in_zones + on_cells if math.isfinite(on_cells) else math.nan

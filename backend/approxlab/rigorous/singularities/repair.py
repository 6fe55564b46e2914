"""Putting patches and germs in float64's place, wherever it cannot follow a formula."""

import math
from dataclasses import replace

import numpy as np

from approxlab.arrays import EPS, Array, meets_any, merged, outside
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.exact.precision import precision
from approxlab.rigorous.exact.values import SINGULAR_BITS
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.singularities.digits import losing_digits, overestimated_runs
from approxlab.rigorous.singularities.isolation import SingularIntervals, simplest
from approxlab.rigorous.singularities.patches import POWERS, Patch, Patches
from approxlab.rigorous.singularities.repaired import Repaired, Zones
from approxlab.rigorous.singularities.roots import singular_point
from approxlab.rigorous.singularities.singularity import Singularities, Singularity
from approxlab.rigorous.singularities.soundness import refuse_poles, require_defined
from approxlab.rigorous.singularities.tiling import Tiler

# Lost digits are looked for at these distances from a singular interval, as shares of the interval's length. This and
# the constants below are empirical.
PROBE_DISTANCES = np.geomspace(1e-14, 1e-3, 12)
# They are looked for beside at most this many singular intervals.
MOST_PROBED = 64
# A hole is looked for up to this share of the interval's length beyond each end.
JUST_OUTSIDE = 0.01
# Tolerances take the target's range to be at least this share of its size.
FLAT_SPAN = 1e-6
# Without singular points, float64 is trusted up to this many times the tolerance, as a steep front needs.
FRONT_LENIENCY = 100
# Two limits that differ by fewer ulps than this are equal, as far as any fit in float64 can tell.
JUMP_ULPS = 16


class Repair:
    """Builds the `Repaired` function of a formula, from an even grid `x` on its interval.

    It refuses a formula that has a pole there, or no value at a point of the grid.
    """

    def __init__(self, formula: Formula, x: Array) -> None:
        self.formula, self.lo, self.hi, self.length = formula, float(x[0]), float(x[-1]), float(x[-1] - x[0])
        on_grid = formula.enclose(x, x, 3)
        y = require_defined(formula, x, formula.at_enclosed(x, on_grid))
        self.heights = np.array([y.min(), y.max()])
        self.size = float(np.abs(y).max()) or FLAT_SPAN
        self.span = max(float(np.ptp(y)), FLAT_SPAN * self.size)
        self.tolerance = formula.tolerance_for(y)
        self.singularities = Singularities(formula, self.lo, self.hi)
        self._tiler = Tiler(formula, self.length, self.size, self.span)
        self._patches: list[Patch] = []
        self._tried: set[float] = set()  # The centres of the points that patches were started from.
        self._removed: set[float] = set()  # And of those that turned out to be no singularity at all.
        refuse_poles(self.singularities, is_patched=self._patch_around)
        self._points = self._points_that_matter()

        if not len(singular := self.singularities.intervals):
            self._mend(self._losing_digits(x, on_grid))
            return
        centres = singular.centre[np.argsort(singular.bounded, kind="stable")[:MOST_PROBED]]
        beside = (centres[:, None, None] + np.outer([-1, 1], self.length * PROBE_DISTANCES)).ravel()
        wide = singular[~(self.singularities.narrow | self.singularities.crowded)]
        probes = np.union1d(x, beside[(beside > self.lo) & (beside < self.hi)])
        losing = self._losing_digits(probes, formula.enclose(probes, probes, 3))
        self._mend(np.hstack([losing, [wide.left, wide.right]]))

    def function(self) -> Repaired:
        kept = [point for point in self._points if point.centre not in self._removed]
        return Repaired(self.formula, self.tolerance, Zones(kept, JUMP_ULPS * EPS * self.size), Patches(self._patches))

    def mend_more(self, function: Repaired, edges: Array) -> None:
        """Look again, on a fine grid that was not enough."""
        middles = (edges[:-1] + edges[1:]) / 2
        enclosures = function.enclose(edges[:-1], edges[1:], 4), function.enclose(middles, middles, 4)
        runs = overestimated_runs(edges, *enclosures, self.tolerance, self.span)
        self._mend(np.hstack([self._losing_digits(edges, self.formula.enclose(edges, edges, 3)), runs]))

    def certified(self, function: Repaired, x: Array, heights: Array) -> tuple[Repaired, float]:
        """The function, trusting float64 only on the cells of x where that is shown safe; and its largest error."""
        tolerance = max(self.tolerance, self.formula.tolerance_for(heights))
        plain = function.patches.holding_boxes(x[:-1], x[1:]) < 0
        left, right = x[:-1][plain], x[1:][plain]
        errors = self.formula.rounding_error(Interval(left, right))
        # Beside a cusp only a few points need Arb. A steep front may need very many, and loses only a digit or two.
        unsure = ~(errors <= tolerance * (1 if len(function.zones) else FRONT_LENIENCY))
        largest = max([np.where(unsure, tolerance, errors).max(initial=0.0), *(p.value_error for p in self._patches)])
        unsure_cells = np.array(merged(left[unsure], right[unsure]))
        return replace(function, tolerance=tolerance, unsure=unsure_cells), float(largest)

    def singular_intervals(self, function: Repaired) -> SingularIntervals:
        """The zones, and what is left of the other singular intervals outside them and the patches."""
        zones, patches, found = function.zones, function.patches, self.singularities.intervals
        if not (len(found) and (len(zones) or len(patches))):
            return found
        starts, ends = merged(np.append(zones.left, patches.left), np.append(zones.right, patches.right))
        touched = meets_any(found.left, found.right, starts, ends)
        parts = [
            found[~touched],
            SingularIntervals(zones.left, zones.centre, zones.right, zones.continuous, zones.bounded),
        ]
        if len((rest := outside(found.left[touched], found.right[touched], starts, ends))[0]):
            series, middles = self.formula.enclose(*rest, 0), (rest[0] + rest[1]) / 2
            remains = SingularIntervals(
                rest[0], middles, rest[1], series.continuous, np.isfinite(series.range.magnitude)
            )
            parts.append(remains[~series.smooth])
        return SingularIntervals.joined(*parts)

    def point_in(self, left: float, right: float) -> Singularity | None:
        """The singular point whose zone is this singular interval, if there is one."""
        point = self.singularities.at(np.searchsorted(self.singularities.intervals.right, (left + right) / 2))
        return point.deepened if point and point.left <= left and right <= point.right else None

    def _points_that_matter(self) -> list[Singularity]:
        """The singular points whose germs the values need. At a plain kink, float64 is enough."""
        singular = self.singularities.intervals
        if not len(singular):
            return []
        series = self.formula.enclose(singular.left, singular.right, 1)
        with np.errstate(all="ignore"):  # A bound that is not finite is no bound.
            level = series.range.hi - series.range.lo <= self.tolerance
            plain = (
                singular.continuous & self.singularities.narrow & level & np.isfinite(series.coefficients.magnitude[1])
            )
        found = filter(None, map(self.singularities.at, np.flatnonzero(~plain)))
        remaining = (point.deepened for point in found if point.centre not in self._removed)
        return [point for point in remaining if not math.isnan(point.value) or any(point.sides(0))]

    def _losing_digits(self, x: Array, at_points: Series) -> Array:
        """Two rows: the cells of the sorted points x, beside each point where float64 loses digits."""
        losing, self.tolerance = losing_digits(x, at_points, self.tolerance, self.span)
        if losing.any():
            singular = self.singularities.intervals[self.singularities.narrow | self.singularities.crowded]
            losing &= ~meets_any(x, x, singular.left, singular.right) & (Patches(self._patches).holding_boxes(x, x) < 0)
        cells = losing[:-1] | losing[1:]
        return np.array([x[:-1][cells], x[1:][cells]])

    def _mend(self, trouble: Array) -> None:
        """Patches start from the singular points in these intervals, and plain ones cover what is left of them."""
        left, right = merged(*trouble)
        if not len(left):
            return
        zones = np.array([[point.left, point.right] for point in self._points]).reshape(-1, 2).T
        for index in np.flatnonzero(meets_any(zones[0], zones[1], left, right)):
            self._patch_around(self._points[index])
        for end, direction, touched in ((self.lo, 1, left[0] <= self.lo), (self.hi, -1, right[-1] >= self.hi)):
            if (
                touched
                and end not in self._tried
                and not any(patch.left <= end <= patch.right for patch in self._patches)
            ):
                self._patch_from_outside(end, direction)
        narrow, patches = self.singularities.intervals[self.singularities.narrow], Patches(self._patches)
        taken = merged(*np.hstack([zones, [narrow.left, narrow.right], [patches.left, patches.right]]))
        self._patches += self._tiler.cover(*outside(left, right, *taken))

    def _patch_around(self, point: Singularity) -> bool:
        """Whether the point is removable: the patches on its sides are then one analytic function."""
        if point.centre not in self._tried and self._tiler.budget > 0:
            self._tried.add(point.centre)
            found = [
                self._tiler.from_point(point.place, way, self._room(point.centre, way)) for way in point.directions
            ]
            patches = [patch for patch in found if patch]
            if len(patches) == len(found) and _join_smoothly(patches, point.own_value):
                self._removed.add(point.centre)
                self._patches += [_clipped(patch, self.lo, self.hi) for patch in patches]
            else:
                sides = {True: (point.right, self.hi), False: (self.lo, point.left)}
                self._patches += [_clipped(patch, *sides[patch.scale > 0]) for patch in patches]
        return point.centre in self._removed

    def _patch_from_outside(self, end: float, direction: int) -> None:
        """A hole just beyond an end costs as many digits as one inside."""
        left, right = sorted((math.nextafter(end, -direction * math.inf), end - direction * JUST_OUTSIDE * self.length))
        with precision(SINGULAR_BITS):
            place = singular_point(self.formula.exact, left, simplest(left, right, (0.0,)), right)
        patch = None if place is None else self._tiler.from_point(place, direction, self._room(end, direction))
        if patch and patch.left < end < patch.right:
            self._patches.append(_clipped(patch, self.lo, self.hi))

    def _room(self, start: float, direction: int) -> float:
        """How far a patch may reach: just past the end, up to another patch, or half way to the next point."""
        singular = self.singularities.intervals
        # The fringe of a wide singular interval breaks up into many small ones, which hold no singular point.
        for index in np.flatnonzero((singular.left > start) if direction > 0 else (singular.right < start))[
            ::direction
        ]:
            if point := self.singularities.at(index):
                room = abs(point.centre - start) / 2
                break
        else:
            room = 1.001 * (self.hi - start if direction > 0 else start - self.lo)
        beyond = (patch for patch in self._patches if (patch.right > start if direction > 0 else patch.left < start))
        return min([room, *(patch.left - start if direction > 0 else start - patch.right for patch in beyond)])


def _clipped(patch: Patch, lo: float, hi: float) -> Patch:
    return replace(patch, left=max(patch.left, lo), right=min(patch.right, hi))


def _join_smoothly(patches: list[Patch], own_value: float) -> bool:
    """Whether the patches have the same Taylor series, and the point between them has no other value."""
    shorter = min(abs(patch.scale) for patch in patches)
    rows = np.array([patch.coefficients * (shorter / patch.scale) ** POWERS for patch in patches])
    agree = np.ptp(rows, axis=0) <= 4 * len(POWERS) * EPS * np.abs(rows).max(axis=0)
    return bool(agree.all()) and not abs(rows[0, 0] - own_value) > JUMP_ULPS * EPS * abs(own_value)

"""A function of one variable, with a grid on which nothing about it is hidden."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from approxlab.arrays import EPS, Array, Mask, subdivide
from approxlab.refusal import Notice
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.singularities.isolation import SingularIntervals
from approxlab.rigorous.singularities.soundness import require_defined
from approxlab.targets.prominence import prominence
from approxlab.targets.regularity import Regularity
from approxlab.targets.target import FunctionTarget

# A float cannot put a step exactly on a jump, so a step network's error is not counted within this share of the
# interval beside one. Empirical: that is thousands of floats on a usual interval, and far too narrow to see.
JUMP_GAP = 1e-12
# The gap is at least this many floats wide, which matters on a short interval far from 0.
JUMP_GAP_FLOATS = 16
# Empirical: a ramp over fewer floats than this is so steep that rounding moves it by over 0.1% of its height.
CORNER_FLOATS = 4_096
# Empirical: a plain kink rises less than this share of the range within CORNER_FLOATS floats. A cusp may rise more.
SHARP = 1e-7
# Empirical: an outline closer to the curve than this share of its range would follow rounding error.
FINEST_OUTLINE = 1e-13
# Empirical: the outline's number of points is tabulated at this many tolerances.
OUTLINE_TOLERANCES = 64
# Empirical: the best straight pieces err by at least this share of the tolerance of an outline with as many.
LEAST_LINE_SHARE = 1 / 8


class Function(Protocol):
    """What computes a curve's values and bounds: a formula, or a polyline."""

    @property
    def size(self) -> int:
        """The cost of one evaluation, in operations."""

    def loosened(self, tolerance: float) -> "Function":
        """The same function with values that may be off by this much, which can be far quicker."""

    def values(self, x: Array, /) -> Array: ...
    def enclose(self, lo: Array, hi: Array, order: int) -> Series: ...
    def derivatives(self, x: Array, order: int) -> Array: ...


@dataclass(frozen=True, eq=False)
class Curve(FunctionTarget):
    """A function g on an interval. `singular` holds a tiny interval around each kink, cusp or jump."""

    function: Function
    x: Array  # Sorted, with both sides of each of those. g is monotone between neighbours, unless `doubt` > 0.
    y: Array
    singular: SingularIntervals
    jumps: SingularIntervals
    jump_values: Array  # Three rows: g's limit before each jump, its value on it, and its limit after.
    regularity: Regularity
    noise: float  # The usual rounding error in a value.
    value_error: float  # A bound on the error of any value.
    doubt: float = 0.0  # The height of the tallest detail that was too fine to resolve.
    notices: tuple[Notice, ...] = ()
    formula: Formula | None = None  # None for a line through points.

    kind = "curve"

    def __call__(self, x: Array) -> Array:
        """Values on the interval. A point that rounding put just outside it counts as the end."""
        values = self.function.values(np.minimum(np.maximum(x, self.lo), self.hi))
        return require_defined(self.formula, x, values) if self.formula else values

    def loosened(self, tolerance: float) -> "Curve":
        """For a solver that needs values only within this tolerance. Nothing may be measured against it."""
        return replace(self, function=self.function.loosened(tolerance))

    def values_at(self, points: Array) -> Array:
        return self(points[:, 0])

    def beyond(self, x: Array) -> Array:
        """Values anywhere, with NaN where there is none."""
        return self.formula(x) if self.formula else self.function.values(x)

    @cached_property
    def lo(self) -> float:
        return float(self.x[0])

    @cached_property
    def hi(self) -> float:
        return float(self.x[-1])

    @property
    def length(self) -> float:
        return self.hi - self.lo

    @property
    def domain(self) -> Array:
        return np.array([[self.lo, self.hi]])

    @property
    def seen_points(self) -> Array:
        return self.x[:, None]

    @property
    def seen_values(self) -> Array:
        return self.y

    @property
    def largest_jump(self) -> float:
        return float(np.ptp(self.jump_values, axis=0).max(initial=0.0))

    @cached_property
    def span(self) -> float:
        """The height from the least value to the greatest."""
        return float(np.ptp(self.y))

    @cached_property
    def jump_gaps(self) -> Array:
        """Two rows: the ends of the open intervals beside the jumps, where a step network's error is not counted."""
        jumps = self.jumps
        spacing = np.spacing(np.abs(jumps.centre))
        # One float less, because the jump itself may be up to half a float from its centre.
        gap = np.maximum(JUMP_GAP * self.length, JUMP_GAP_FLOATS * spacing) - spacing
        return np.array([np.minimum(jumps.centre - gap, jumps.left), np.maximum(jumps.centre + gap, jumps.right)])

    @cached_property
    def cusps(self) -> Array:
        """Four rows, for each kink or cusp: its place, the least distance from it that a float64 corner can be
        trusted to, and g's least and greatest value within that distance."""
        singular = self.singular[self.singular.continuous & self.singular.narrow(self.length)]
        centres = singular.centre
        blur = np.maximum(
            CORNER_FLOATS * EPS * np.maximum(np.abs(centres), centres - self.lo), singular.right - centres
        )
        values = self(np.ravel(centres + np.outer([-1, 0, 1], blur))).reshape(3, -1)
        return np.array([centres, blur, values.min(axis=0), values.max(axis=0)])

    def beside_jumps(self, x: Array) -> Mask:
        """Which points lie in `jump_gaps`. The domain's ends never do, as a step can sit exactly on them."""
        starts, ends = self.jump_gaps
        inside = np.searchsorted(starts, x, "left") > np.searchsorted(ends, x, "right")
        return inside & (x > self.lo) & (x < self.hi)

    def outline(self, tolerance: float) -> Array:
        """Few points whose polyline stays within about `tolerance` of the curve."""
        tolerance = max(tolerance, self._finest_tolerance)
        parts = np.ceil(np.sqrt(self._sag / tolerance)).astype(np.intp)
        coarse = np.flatnonzero(parts > 1)
        chosen = self._prominence > tolerance
        chosen[coarse] = chosen[coarse + 1] = True
        counts = np.maximum(parts, 1)
        keep = np.ones(counts.sum() + 1, dtype=bool)
        keep[np.append(0, np.cumsum(counts))] = chosen
        return np.unique(subdivide(self.x, counts)[keep])

    def tolerance_for(self, points: float) -> float:
        """The tolerance at which the outline has about this many points, besides its singular intervals."""
        tolerances, counts = self._outline_sizes
        return float(np.exp(np.interp(np.log(max(points, 1)), np.log(counts), np.log(tolerances))))

    def line_error(self, pieces: int) -> float:
        """A guess at the least error of so many straight pieces: (∫√|g″|)²/(16·pieces²), where that is plausible."""
        tolerance = self.tolerance_for(pieces)
        return min(max(float(np.sqrt(self._sag).sum() / pieces) ** 2 / 2, LEAST_LINE_SHARE * tolerance), tolerance)

    @cached_property
    def _finest_tolerance(self) -> float:
        return max(FINEST_OUTLINE * self.span, 4 * self.noise, 1e-290)

    @cached_property
    def _sag(self) -> Array:
        """How far the curve hangs from each chord of the grid."""
        middle = (self.x[:-1] + self.x[1:]) / 2
        along = (middle - self.x[:-1]) / np.diff(self.x)
        sag = np.abs(self(middle) - self.y[:-1] - along * np.diff(self.y))
        inside = np.searchsorted(self.jumps.left, middle, "right") > np.searchsorted(self.jumps.right, middle)
        return np.where(inside, 0.0, sag)

    @cached_property
    def _prominence(self) -> Array:
        anchors = np.searchsorted(self.x, np.concatenate([[self.lo, self.hi], self.singular.centre, self.jumps.points]))
        return prominence(self.x, self.y[None], np.unique(anchors))

    @cached_property
    def _outline_sizes(self) -> tuple[Array, Array]:
        tolerances = np.geomspace(
            max(2 * self.span, self._finest_tolerance), self._finest_tolerance, OUTLINE_TOLERANCES
        )
        ranked = np.sort(self._prominence[np.isfinite(self._prominence)])
        kept = len(ranked) - np.searchsorted(ranked, tolerances, "right")
        roots = np.sqrt(self._sag)
        added = np.floor(roots / np.sqrt(tolerances)[:, None]).sum(axis=1)
        return tolerances, 1 + kept + added + np.linspace(0, 0.01, len(tolerances))

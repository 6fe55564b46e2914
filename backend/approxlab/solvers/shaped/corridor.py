"""The broken line of a given shape with the least worst error, absolute or relative.

An error allows a corridor around the target, and a shape narrows it: a rising line stays above the running maximum
of the lower side, and a convex one under the convex hull of the upper side. The fewest pieces through what is left
are found exactly, and a search finds the least error for which they are few enough.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.solvers.guards import TINY
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.minimax import FAR_AWAY, FAR_ROOM, least_tolerance, line_along
from approxlab.solvers.linear.minimum_link import LinkPath, minimum_link_path
from approxlab.solvers.shaped.shape import Shape, convex_minorant, levelled, reflected
from approxlab.solvers.shaped.tangents import fewest_tangents

# Empirical: no error is tried below so many roundings of a value.
ROUNDINGS = 32
# Empirical: so many bisections find the least error that the shape allows, to within 1e-5 of itself.
BISECTIONS = 22
# Empirical: that least error is raised by this share, so that the corridor is nowhere closed.
BREATHING_ROOM = 1e-4
# Empirical: an error within so many times the least that is tried may be due to rounding alone.
NOISE = 1e4
# Empirical: at a fixed end, the corridor has this share of its usual height.
END_ROOM = 1e-7
# Empirical: the search for the least error ends within this share of it.
PRECISION = 0.001
# Empirical: that search starts from this number over the square of the width.
FIRST_GUESS = 0.3


@dataclass(frozen=True, eq=False)
class Corridor:
    """A target, as its least and greatest value at each strictly increasing x, and a reflected shape."""

    x: Array
    lowest: Array
    highest: Array
    unit: float | None  # What errors are shares of. None means the target's own size at each point.
    shape: Shape
    is_dense: bool  # Whether the target is also the polyline between the points, as a function is.

    def _sizes(self, y: Array) -> Array:
        return np.abs(y) if self.unit is None else np.full(len(y), self.unit)

    def _limits(self, error: float) -> tuple[Array, Array]:
        lower, upper = self.highest - error * self._sizes(self.highest), self.lowest + error * self._sizes(self.lowest)
        if self.shape.ends:
            ends = np.array(self.shape.ends)
            room = max(END_ROOM * min(error, 1.0), self._rounding / 2) * self._sizes(ends)
            lower[[0, -1]], upper[[0, -1]] = ends - room, ends + room
        return lower, upper

    def _narrowed(self, lower: Array, upper: Array) -> tuple[Array, Array]:
        if self.shape.slope:
            lower, upper = np.maximum.accumulate(lower), np.minimum.accumulate(upper[::-1])[::-1]
        return lower, convex_minorant(self.x, upper)(self.x) if self.shape.bend else upper

    @cached_property
    def _rounding(self) -> float:
        return ROUNDINGS * EPS * max(1.0, float((np.abs(self.highest) / self._sizes(self.highest)).max()))

    @cached_property
    def least_errors(self) -> tuple[float, float]:
        """An error that no function of this shape reaches at the points, or 0, and a slightly larger one that does."""

        def is_open(error: float) -> bool:
            return bool(np.less(*self._narrowed(*self._limits(error))).all())

        low, high = self._rounding, 1.0
        if is_open(low):
            return 0.0, low
        while not is_open(high) and high < 1 / TINY:
            low, high = high, 2 * high * high
        for _ in range(BISECTIONS):
            middle = math.sqrt(low) * math.sqrt(high)
            low, high = (low, middle) if is_open(middle) else (middle, high)
        return low * (low > NOISE * self._rounding), high * (1 + BREATHING_ROOM)

    @cached_property
    def _tightest(self) -> tuple[Array, Array, Array]:
        """The two sides of the narrowest corridor that is open, and a function of the shape between them."""
        lower, upper = self._narrowed(*self._limits(self.least_errors[1]))
        return lower, upper, upper if self.shape.bend else (lower + upper) / 2

    def sides(self, error: float) -> tuple[Array, Array]:
        """Where a jump or the shape rules this error out, the corridor stays open. Elsewhere it goes on narrowing."""
        lower, upper = self._limits(error)
        if error < self.least_errors[1]:
            lowest, highest, inside = self._tightest
            room = error * self._sizes(self.lowest)
            lower = np.minimum(lower, np.maximum(inside - room, lowest))
            upper = np.maximum(upper, np.minimum(inside + room, highest))
        return self._narrowed(lower, upper)

    def convex_line(self, nodes: int) -> BrokenLine:
        """The best convex line of `nodes` pieces, or of one more if that is horizontal."""

        def path_within(error: float) -> LinkPath:
            lower, upper = self.sides(error)
            hull = convex_minorant(self.x, upper)
            return fewest_tangents(self.x, lower, hull, self.is_dense, bool(self.shape.slope), nodes)

        path = least_tolerance(path_within, nodes, FIRST_GUESS / nodes**2, self._rounding, PRECISION)[0]
        return line_along(path, self.x)

    def line(self, pieces: int, flat_end: int = 0) -> BrokenLine:
        """The best line of so many pieces. A `flat_end` of −1 makes the first horizontal, and 1 the last.

        For that, the corridor is extended to a point so far away that only a horizontal piece can reach it.
        """
        along, extra = -flat_end or 1, abs(flat_end)
        x, far = along * self.x[::along], FAR_ROOM * float(np.abs([self.lowest, self.highest]).max())
        places = np.append([x[0] - FAR_AWAY * (x[-1] - x[0])] * extra, x)
        listed = places.tolist()

        def path_within(error: float) -> LinkPath:
            lower, upper = (side[::along].tolist() for side in self.sides(error))
            return minimum_link_path(listed, [-far] * extra + lower, [far] * extra + upper, True, pieces)

        path = least_tolerance(path_within, pieces, FIRST_GUESS / pieces**2, self._rounding, PRECISION)[0]
        line = line_along(path, places)
        if flat_end:
            knots = np.unique(np.clip(line.u, x[0], x[-1]))
            line = BrokenLine(knots, np.interp(knots, line.u[1:], line.y[1:]))
            line = levelled(line, 0) if len(knots) > pieces else line
        return reflected(line, along, 1)

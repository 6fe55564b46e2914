"""The convex line with the fewest pieces between two polylines, by greedy interval stabbing.

A convex line is the maximum of its pieces. Each piece may as well be a tangent from below to the convex hull of the
upper polyline, and so is known by its slope. A point of the lower polyline is under the tangents whose slopes lie in
an interval. The fewest slopes that meet every interval are found by always taking the lowest upper end that is left.
"""

import math
from bisect import bisect_left, bisect_right

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.minimum_link import LinkPath
from approxlab.solvers.shaped.shape import reflected

# Empirical: pieces are counted up to this many times the limit, which guides the next try.
COUNTED_PAST = 4


def fewest_tangents(x: Array, lower: Array, hull: BrokenLine, is_dense: bool, is_rising: bool, most: int) -> LinkPath:
    """A path that is above `lower` at each x, and between them too if `is_dense`. It needs at most `most` to fit.

    Here `needed` counts ReLUs, less a half: one for each piece, but none for a horizontal piece.
    """
    steepest = np.minimum.accumulate(_slopes_to(hull, x, lower)[::-1])[::-1].tolist()
    flattest = np.maximum.accumulate(-_slopes_to(reflected(hull, -1, 1), -x, lower)).tolist()
    hull_x, hull_y, edges = hull.u.tolist(), hull.y.tolist(), hull.slopes.tolist()
    last = max(flattest[-1], 0.0) if is_rising else flattest[-1]

    def after(touch_x: float, touch_y: float, slope: float, i: int) -> float:
        """The steepest tangent above all that this one leaves uncovered, which starts just before point i."""
        inside, outside = (touch_y + slope * (x[k] - touch_x) - lower[k] for k in (i - 1, i))
        if not is_dense or not inside >= 0 > outside:
            return float(steepest[i])
        share = inside / (inside - outside)
        at, height = x[i - 1] + share * (x[i] - x[i - 1]), lower[i - 1] + share * (lower[i] - lower[i - 1])
        first = min(bisect_right(hull_x, at), len(edges))
        vertex = bisect_left(
            range(len(edges)), True, first, key=lambda v: edges[v] * (hull_x[v] - at) >= hull_y[v] - height
        )
        reach = hull_x[vertex] - at
        return float(min(steepest[i], (hull_y[vertex] - height) / reach if reach > 0 else math.inf))

    def path(with_level: bool) -> LinkPath:
        links: list[tuple[float, float, float]] = []
        previous, slope = -math.inf, steepest[0]
        while len(links) <= COUNTED_PAST * (most + 1):
            slope = 0.0 if with_level and previous < 0 <= slope else min(slope, last)
            vertex = bisect_left(edges, slope)
            links.append((hull_x[vertex], hull_y[vertex], slope))
            if (uncovered := bisect_right(flattest, slope)) == len(x):
                break
            previous, slope = slope, after(*links[-1], uncovered)
        if with_level and slope < 0:
            links.append((hull_x[vertex := bisect_left(edges, 0.0)], hull_y[vertex], 0.0))
        nodes = max(sum(link[2] != 0 for link in links), 1)
        return LinkPath(links, [(x[0], x[0], x[-1])] * (len(links) - 1), nodes - 0.5)

    return min(path(False), path(True), key=lambda each: each.needed)


def _slopes_to(hull: BrokenLine, x: Array, y: Array) -> Array:
    """From each point under the hull, the slope of the tangent that touches it further right. By bisection."""
    last, edges = len(hull.u) - 1, np.append(hull.slopes, np.inf)
    low, high = np.minimum(np.searchsorted(hull.u, x, "right"), last), np.full(len(x), last)
    with np.errstate(all="ignore"):  # The last point has no hull to its right, and its slope is infinite.
        while (low < high).any():
            middle = (low + high) // 2
            further = edges[middle] * (hull.u[middle] - x) < hull.y[middle] - y
            low, high = np.where(further, middle + 1, low), np.where(further, high, middle)
        return np.where(x < hull.u[-1], (hull.y[low] - y) / (hull.u[low] - x), np.inf)

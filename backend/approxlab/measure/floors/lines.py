"""A floor for ReLU networks in one variable.

Cut the interval into m + 1 cells. A network with m corners is straight on at least one of them, so its error is at
least the least, over the cells, of the best line's error there. Any cells and any points in them give a valid
floor; the search only makes it high.
"""

from functools import lru_cache

import numpy as np

from approxlab.arrays import Array, equidistribute
from approxlab.solvers.linear.minimax import least_tolerance
from approxlab.solvers.linear.minimum_link import LinkPath, minimum_link_path
from approxlab.targets.curve import Curve

# The constants below are empirical. They decide how high the floor comes out, never whether it is valid.
# The curve is replaced by a polyline with at least this many points in all, and this many for each corner.
LEAST_POINTS, POINTS_PER_CORNER = 300, 6
# That polyline's own error should be this many times smaller than the expected floor.
FINER = 8
# At most this many further points are spent on making it so.
SPARE_POINTS = 1_500
# The search for the cells tries no error below this share of the target's range.
LEAST_TOLERANCE = 1e-14
# With up to this many corners that search ends at the tight relative precision, and with more at the loose one.
FEW_CORNERS, TIGHT, LOOSE = 32, 0.001, 0.005
# The cells are moved at most this many times, to even out their errors.
ROUNDS = 4
# The cells' errors are even enough once they differ by less than this share for each corner.
UNEVENNESS = 1e-4
# The best line's error in a cell is found at this many evenly spaced points.
CELL_POINTS = 33
# The best line's slope is found by this many bisections.
BISECTIONS = 14


def line_floor(curve: Curve, corners: int) -> float:
    """An error that no polyline with this many corners can get below, or 0 if none is found."""
    return line_cells(curve, corners)[0]


@lru_cache(maxsize=96)
def line_cells(curve: Curve, corners: int) -> tuple[float, Array]:
    """That floor, and a row of points for each cell behind it."""
    best = 0.0, np.empty((0, 3))
    guess = curve.line_error(corners + 1)
    fine = max(guess / FINER, curve.tolerance_for(SPARE_POINTS + POINTS_PER_CORNER * corners))
    x = curve.outline(min(curve.tolerance_for(max(LEAST_POINTS, POINTS_PER_CORNER * corners)), fine))
    if len(x) <= corners + 2 or not curve.span:
        return best
    u, y = ((x - curve.lo) / curve.length), (curve(x) - curve.y[0]) / curve.span
    u, distinct = np.unique(u, return_index=True)
    along, y = u.tolist(), y[distinct]

    def attempt(radius: float) -> LinkPath:
        return minimum_link_path(along, (y - radius).tolist(), (y + radius).tolist(), False, corners + 1)

    least = max(LEAST_TOLERANCE, 4 * curve.noise / curve.span)
    precision = TIGHT if corners <= FEW_CORNERS else LOOSE
    _, failed, _ = least_tolerance(attempt, corners + 1, guess / curve.span, least, precision)
    if failed is None:
        return best
    # Each row holds three points that force a piece to end.
    witnesses = np.clip(curve.lo + curve.length * np.array(failed.witnesses[: corners + 1]), curve.lo, curve.hi)
    edges = np.concatenate([[curve.lo], witnesses[:-1, 2], [curve.hi]])
    for _ in range(ROUNDS):
        points = np.linspace(edges[:-1], edges[1:], CELL_POINTS, axis=1)
        points = np.hstack([points, np.clip(witnesses, points[:, :1], points[:, -1:])])
        errors = _best_line_errors(curve, points)
        best = max(best, (float(errors.min()), points), key=lambda each: each[0])
        if errors.max() < (1 + corners * UNEVENNESS) * best[0]:
            break
        edges = np.clip(equidistribute(edges, np.sqrt(errors), corners + 1), curve.lo, curve.hi)
    return best


def _best_line_errors(curve: Curve, x: Array) -> Array:
    """For each row of points, slightly less than the best line's error. It is convex in the slope, so bisect."""
    y, rows = curve(x.ravel()).reshape(x.shape), np.arange(len(x))
    t = (x - x[:, :1]) / np.maximum(np.ptp(x, axis=1, keepdims=True), 1e-300)
    y = y - y[:, :1] - t * (y[rows, t.argmax(axis=1)] - y[:, 0])[:, None]
    slope, reach = np.zeros(len(x)), np.ptp(y, axis=1)
    for _ in range(BISECTIONS):
        rest, reach = y - slope[:, None] * t, reach / 2
        slope += reach * np.sign(t[rows, rest.argmax(axis=1)] - t[rows, rest.argmin(axis=1)])
    errors: Array = np.maximum(np.ptp(y - slope[:, None] * t, axis=1) - reach, 0) / 2
    return errors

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


@lru_cache(maxsize=96)
def line_floor(curve: Curve, corners: int) -> float:
    guess = curve.line_error(corners + 1)
    fine = max(guess / 8, curve.tolerance_for(1_500 + 6 * corners))
    x = curve.outline(min(curve.tolerance_for(max(300, 6 * corners)), fine))
    if len(x) <= corners + 2 or not curve.span:
        return 0.0
    u, y = ((x - curve.lo) / curve.length), (curve(x) - curve.y[0]) / curve.span
    u, distinct = np.unique(u, return_index=True)
    along, y = u.tolist(), y[distinct]

    def attempt(radius: float) -> LinkPath:
        return minimum_link_path(along, (y - radius).tolist(), (y + radius).tolist(), False, corners + 1)

    least = max(1e-14, 4 * curve.noise / curve.span)
    _, failed, _ = least_tolerance(attempt, corners + 1, guess / curve.span, least, 0.001 if corners <= 32 else 0.005)
    if failed is None:
        return 0.0
    # Each row holds three points that force a piece to end.
    witnesses = np.clip(curve.lo + curve.length * np.array(failed.witnesses[: corners + 1]), curve.lo, curve.hi)
    edges, floor = np.concatenate([[curve.lo], witnesses[:-1, 2], [curve.hi]]), 0.0
    for _ in range(4):
        points = np.linspace(edges[:-1], edges[1:], 33, axis=1)
        errors = _best_line_errors(curve, np.hstack([points, np.clip(witnesses, points[:, :1], points[:, -1:])]))
        floor = max(floor, float(errors.min()))
        if errors.max() < (1 + corners / 10_000) * floor:
            break
        edges = np.clip(equidistribute(edges, np.sqrt(errors), corners + 1), curve.lo, curve.hi)
    return floor


def _best_line_errors(curve: Curve, x: Array) -> Array:
    """For each row of points, slightly less than the best line's error. It is convex in the slope, so bisect."""
    y, rows = curve(x.ravel()).reshape(x.shape), np.arange(len(x))
    t = (x - x[:, :1]) / np.maximum(np.ptp(x, axis=1, keepdims=True), 1e-300)
    y = y - y[:, :1] - t * (y[rows, t.argmax(axis=1)] - y[:, 0])[:, None]
    slope, reach = np.zeros(len(x)), np.ptp(y, axis=1)
    for _ in range(14):
        rest, reach = y - slope[:, None] * t, reach / 2
        slope += reach * np.sign(t[rows, rest.argmax(axis=1)] - t[rows, rest.argmin(axis=1)])
    errors: Array = np.maximum(np.ptp(y - slope[:, None] * t, axis=1) - reach, 0) / 2
    return errors

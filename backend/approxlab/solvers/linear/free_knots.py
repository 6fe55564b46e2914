"""Least squares by a linear spline: at fixed knots, and with free knots by damped Gauss–Newton.

Each knot affects only the two pieces beside it, so both systems of normal equations are banded.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array, Indices, sums_by
from approxlab.solvers.damping import Schedule, descend
from approxlab.solvers.guards import HUGE
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: the diagonal is raised by this share and this amount, so that a piece without points is not singular.
RELATIVE_RIDGE, ABSOLUTE_RIDGE = 1e-12, 1e-30
# Empirical: the damping follows this schedule, and is relative to the square of each knot's bend.
SCHEDULE = Schedule(first=1e-3, fall=10, rise=30)
# Empirical: in one step, a knot may move this share of the way to its neighbour.
MOST_SHIFT = 0.9
# Empirical: the descent stops when all its steps, at the last one's rate, would gain this share of the loss.
LEAST_TOTAL_GAIN = 2e-3
# Empirical: the least gaps between knots take at most this share of the interval.
MOST_RESERVED = 0.5


@dataclass(frozen=True, eq=False)
class SplineFit:
    line: BrokenLine
    loss: float  # The weighted squared error.
    piece: Indices  # For each point, the piece that it lies on.
    along: Array  # For each point, how far along that piece it lies, from 0 to 1.
    residuals: Array  # For each point, y minus the line.
    gram: Array  # For each piece, the sums of (1 − along)², along·(1 − along) and along².


def fit_at_knots(points: WeightedPoints, knots: Array) -> SplineFit:
    """The least-squares broken line with these knots, which run from 0 to 1."""
    count = len(knots) - 1
    piece = np.repeat(
        np.arange(count), np.diff(np.searchsorted(points.u, knots[1:-1]), prepend=0, append=len(points.u))
    )
    along = (points.u - knots[piece]) / np.diff(knots)[piece]
    left, right = points.weights * (1 - along), points.weights * along
    gram = np.array([sums_by(piece, terms, count) for terms in (left * (1 - along), left * along, right * along)])
    # A corner with no points beside it takes the height of the nearest ones.
    tie = RELATIVE_RIDGE * _at_ends(gram[0], gram[2]) + ABSOLUTE_RIDGE
    band = np.array([_at_ends(gram[0], gram[2]) + tie, np.append(gram[1], 0.0)])
    moments = _at_ends(sums_by(piece, left * points.y, count), sums_by(piece, right * points.y, count))
    heights = lapack.dpbsv(band, moments + tie * np.interp(knots, points.u, points.y), lower=1)[1]
    residuals = points.y - heights[piece] - along * np.diff(heights)[piece]
    return SplineFit(BrokenLine(knots, heights), float(points.weights @ residuals**2), piece, along, residuals, gram)


def _at_ends(left: Array, right: Array) -> Array:
    """For each knot, what the pieces on its two sides give it."""
    total = np.zeros(len(left) + 1)
    total[:-1] = left
    total[1:] += right
    return total


def refine_knots(points: WeightedPoints, knots: Array, iterations: int) -> SplineFit:
    """Move the inner knots towards the nearest minimum of the loss. It is never above the loss at `knots`."""

    def trial(fitted: SplineFit, damping: float, _: int) -> SplineFit:
        gaps = np.diff(fitted.line.u)
        shifts = np.clip(_shifts(points, fitted, damping), -MOST_SHIFT * gaps[:-1], MOST_SHIFT * gaps[1:])
        return fit_at_knots(points, separated(points, fitted.line.u + np.pad(shifts, 1), len(gaps)))

    schedule = replace(SCHEDULE, slow_gain=LEAST_TOTAL_GAIN / max(iterations, 1))
    return descend(fit_at_knots(points, knots), trial, schedule, iterations if len(knots) > 2 else 0)[0]


def _shifts(points: WeightedPoints, fitted: SplineFit, damping: float) -> Array:
    """The Gauss–Newton step for each inner knot.

    Moving a knot by δ changes each piece beside it as a change of −slope·δ in the knot's height would.
    """
    (ll, lr, rr), slopes, count = fitted.gram, fitted.line.slopes, len(fitted.gram[0])
    weighted = points.weights * fitted.residuals
    left, right = (sums_by(fitted.piece, weighted * share, count) for share in (1 - fitted.along, fitted.along))
    # The unknowns alternate: a knot's height, then its place.
    band, gradient = np.zeros((4, 2 * count + 2)), np.zeros(2 * count + 2)
    bends = np.pad(np.diff(slopes), 1) ** 2
    band[0, ::2] = _at_ends(ll, rr) * (1 + RELATIVE_RIDGE) + ABSOLUTE_RIDGE
    band[0, 1::2] = (
        _at_ends(slopes**2 * ll, slopes**2 * rr) * (1 + RELATIVE_RIDGE)
        + damping * bends * band[0, ::2]
        + ABSOLUTE_RIDGE
    )
    band[0, [1, -1]] = HUGE  # This holds the two end knots in place.
    band[1, ::2], band[1, 1:-2:2] = -_at_ends(slopes * ll, slopes * rr), -slopes * lr
    band[2, :-2:2], band[2, 1:-2:2], band[3, :-2:2] = lr, slopes**2 * lr, -slopes * lr
    gradient[::2], gradient[1::2] = _at_ends(left, right), -_at_ends(slopes * left, slopes * right)
    _, step, failed = lapack.dpbsv(band, gradient, lower=1)
    return np.zeros(count - 1) if failed else np.nan_to_num(step[3:-2:2])


def separated(points: WeightedPoints, knots: Array, pieces: int) -> Array:
    """The knots sorted, added to until they make `pieces` pieces, and pushed `points.least_knot_gap` apart.

    Nearer knots would fit no better, and would need huge weights.
    """
    knots = np.concatenate([[0.0], np.sort(np.clip(knots[1:-1], 0, 1)), [1.0]])
    while len(knots) <= pieces:
        widest = np.diff(knots).argmax()
        knots = np.insert(knots, widest + 1, knots[widest : widest + 2].mean())
    room = min(points.least_knot_gap, MOST_RESERVED / pieces) * np.arange(len(knots))
    return np.append(np.minimum(np.maximum.accumulate(knots - room), 1 - room[-1])[:-1] + room[:-1], 1.0)

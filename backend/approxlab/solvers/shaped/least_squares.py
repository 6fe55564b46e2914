"""Least squares by a broken line of a given shape: Gauss–Newton, in which each step is a quadratic programme.

At fixed knots the shape is a set of linear inequalities in the heights, so the fit is exact. Each programme is solved
as a least-distance problem, by non-negative least squares (Lawson and Hanson 1974). The knots are a heuristic.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.optimize import nnls

from approxlab.arrays import Array, sums_by
from approxlab.solvers.damping import Schedule, descend
from approxlab.solvers.guards import TINY
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.free_knots import MOST_SHIFT, fit_at_knots, separated
from approxlab.solvers.shaped.shape import Shape, levelled
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: each knot is tied to the nearest points by these shares of its own weight, and of the lightest point's.
RIDGE, EMPTY_RIDGE = 1e-10, 1e-6
# Empirical: an equation is two inequalities, which rounding would make contradict each other without this slack.
SLACK = 1e-10
# Empirical: the damping follows this schedule, and is relative to the square of each knot's bend.
SCHEDULE = Schedule(first=1e-2, fall=5, rise=20, hopeless=1e3, slow_gain=1e-4)
# Empirical: non-negative least squares may take this many steps for each constraint.
NNLS_STEPS = 30


@dataclass(frozen=True, eq=False)
class _LineWithLoss:
    line: BrokenLine
    loss: float


@dataclass(frozen=True, eq=False)
class ShapedSquares:
    """Points on [0, 1], and a reflected shape."""

    points: WeightedPoints
    shape: Shape
    level_piece: int | None = None  # A piece that must be horizontal.

    def loss(self, line: BrokenLine) -> float:
        return float(self.points.weights @ (line(self.points.u) - self.points.y) ** 2)

    def at(self, knots: Array) -> BrokenLine:
        """The best line with these knots."""
        line = BrokenLine(knots, self._solved(knots, np.empty((2 * len(knots) - 2, 0)), np.empty(0)))
        return line if self.level_piece is None else levelled(line, self.level_piece)

    def descended(self, knots: Array, iterations: int) -> BrokenLine:
        """The line after its knots have moved towards the nearest minimum of the loss."""

        def trial(current: _LineWithLoss, damping: float, _: int) -> _LineWithLoss:
            return _LineWithLoss(line := self._stepped(current.line, damping), self.loss(line))

        start = _LineWithLoss(line := self.at(knots), self.loss(line))
        return descend(start, trial, SCHEDULE, iterations if len(knots) > 2 else 0)[0].line

    def minimax(self, line: BrokenLine, sizes: Array, iterations: int) -> BrokenLine:
        """Lower the greatest error over `sizes`, by Lawson's reweighting between steps."""
        points, tried = self.points, [line]
        for _ in range(iterations):
            points = points.reweighted((tried[-1](points.u) - points.y) / sizes)
            weighted = replace(self, points=replace(points, weights=points.weights / sizes**2))
            tried.append(weighted.descended(tried[-1].u, 1))
        return min(tried, key=lambda each: np.abs((each(points.u) - points.y) / sizes).max())

    def _stepped(self, line: BrokenLine, damping: float) -> BrokenLine:
        """Moving a knot by δ changes each piece beside it as a change of −slope·δ in the knot's height would."""
        knots, slopes, gaps, inner = line.u, line.slopes, np.diff(line.u), np.arange(len(line.u) - 2)
        by_shift = np.zeros((2 * len(gaps), len(inner)))
        by_shift[2 * inner + 1, inner], by_shift[2 * inner + 2, inner] = -slopes[:-1], -slopes[1:]
        stiffness = damping * np.diff(slopes) ** 2 + RIDGE * (1 + slopes[:-1] ** 2 + slopes[1:] ** 2)
        shifts = self._solved(knots, by_shift, stiffness)[len(knots) :]
        shifts = np.clip(shifts, -MOST_SHIFT * gaps[:-1], MOST_SHIFT * gaps[1:])
        return self.at(separated(self.points, knots + np.pad(shifts, 1), len(gaps)))

    def _solved(self, knots: Array, by_shift: Array, stiffness: Array) -> Array:
        """The heights, and then the knots' shifts. `by_shift` is what those do to the two ends of each piece."""
        points, count = self.points, len(knots) - 1
        free = fit_at_knots(points, knots)
        ends = np.hstack([np.eye(count + 1)[(np.arange(2 * count) + 1) // 2], by_shift])
        left, right, (ll, lr, rr) = ends[::2], ends[1::2], free.gram[:, :, None]
        gram = left.T @ (ll * left + lr * right) + right.T @ (lr * left + rr * right)
        weighted = points.weights * points.y
        moments = sums_by(free.piece, weighted * (1 - free.along), count) @ left
        moments += sums_by(free.piece, weighted * free.along, count) @ right
        # A corner with no points beside it takes the height of the nearest ones.
        own = np.diag(gram)[: count + 1] + EMPTY_RIDGE * points.weights.min()
        tie = RIDGE * own + EMPTY_RIDGE * points.weights.min()
        moments[: count + 1] += tie * points.interpolate(knots)
        gram += np.diag(np.append(tie, stiffness * own[1 : len(stiffness) + 1]))
        return _least_subject_to(gram, moments, *self._constraints(left, right, np.diff(knots)))

    def _constraints(self, left: Array, right: Array, gaps: Array) -> tuple[Array, Array]:
        """Rows that must be at least their bounds."""
        slopes, shape = (right - left) / gaps[:, None], self.shape
        rows = [slopes[: len(gaps) * shape.slope], np.diff(slopes, axis=0)[: len(gaps) * shape.bend]]
        if self.level_piece is not None:
            rows.append(np.outer([1, -1], slopes[self.level_piece]))
        bounds = np.zeros(sum(map(len, rows)))
        if shape.ends:
            rows.append(np.array([left[0], right[-1], -left[0], -right[-1]]))
            bounds = np.concatenate([bounds, shape.ends, np.negative(shape.ends)])
        return np.vstack(rows), bounds


def _least_subject_to(gram: Array, moments: Array, rows: Array, bounds: Array) -> Array:
    """The z that minimises z·gram·z − 2·moments·z, subject to rows·z ≥ bounds."""
    factor = cholesky(gram, lower=True, check_finite=False)
    free: Array = cho_solve((factor, True), moments, check_finite=False)
    if not (lacking := bounds - rows @ free).max(initial=0.0) > 0:
        return free
    normals = solve_triangular(factor, rows.T, lower=True, check_finite=False)
    lengths = np.maximum(np.linalg.norm(normals, axis=0), TINY)
    distance = (lacking / lengths).max()
    system = np.vstack([normals / lengths, lacking / lengths / distance - SLACK])
    wanted = np.append(np.zeros(len(free)), 1.0)
    residual = system @ nnls(system, wanted, maxiter=NNLS_STEPS * len(rows))[0] - wanted
    if not residual[-1] < 0:  # Rounding has left no room, and the caller imposes the shape.
        return free
    step = solve_triangular(factor, -distance * residual[:-1] / residual[-1], lower=True, trans="T", check_finite=False)
    found: Array = free + step
    return found

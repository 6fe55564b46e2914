"""Nonlinear least squares by variable projection (Golub and Pereyra 1973), with Kaufman's Jacobian (1975).

A network is linear in its outer weights, so least squares gives those exactly. Levenberg–Marquardt then moves only
the hidden nodes. One QR factorisation of [nodes | their tangents | y] yields both the weights and the step.

Every fit takes a `ridge`, the strength of ridge regression: ridge² × (weight × node's height)² is added to the loss
for each node. That keeps the terms small, and with them the rounding errors.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, Protocol, Self, TypeVar

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array, Mask
from approxlab.solvers.guards import HUGE
from approxlab.solvers.weighted_points import WeightedPoints

QR_BLOCK = 16  # Empirical: LAPACK's block size, for matrices with few columns.
LEAST_PENALISED_HEIGHT = 1e-3  # Empirical: a lower node is penalised as if this high, which bounds its weight.

# Levenberg–Marquardt's schedule, all empirical. The damping is relative to the loss.
FIRST_DAMPING = 1e-2
DAMPING_FALL = 3  # The divisor after a step that lowers the loss.
DAMPING_RISE = 8  # The factor after a step that does not.
HOPELESS_DAMPING = 1e5  # The search stops here.
TRIES_PER_STEP = 5
LEAST_PROMISED_GAIN = 1e-4  # A step is not tried unless the linear model says that it gains this share of the loss.
SLOW_GAIN = 0.02  # A step that gains a smaller share of the loss is slow.
MOST_SLOW_STEPS = 2  # The search stops after this many in a row.
# Lawson's algorithm changes the loss at every step, so there the damping is held within a range.
LAWSON_FIRST_DAMPING, LAWSON_LEAST_DAMPING, LAWSON_MOST_DAMPING = 1e-1, 1e-3, 10

LEAST_DIAGONAL = 1e-150  # Derived: its square is still above 0, so the damped system is never singular.


class Basis(Protocol):
    """Hidden nodes that can be moved."""

    def values(self, u: Array) -> Array:
        """One row for each node, and one column for each point."""

    def tangents(self, u: Array, values: Array) -> Array:
        """The derivative of `values` by each of a node's parameters, with shape (parameters, nodes, points)."""

    def moved(self, step: Array) -> Self:
        """The nodes after a step of shape (parameters, nodes). A step of 1 is a large one."""


Hidden = TypeVar("Hidden", bound=Basis)


@dataclass(frozen=True, eq=False)
class Solution(Generic[Hidden]):
    """The function c + Σ aᵢ·nodeᵢ(u)."""

    basis: Hidden
    a: Array
    c: float
    loss: float  # The weighted squared error, plus the ridge's penalty.

    def __call__(self, u: Array) -> Array:
        with np.errstate(all="ignore"):  # Overflow makes an error infinite, and the fit is then passed over.
            return self.a @ self.basis.values(u) + self.c


def solve(basis: Hidden, points: WeightedPoints, ridge: float, values: Array | None = None) -> Solution[Hidden]:
    """The best outer weights for nodes that stay where they are. The loss is infinite if a node overflows.

    A caller that already has `basis.values(points.u)` may pass it as `values`.
    """
    with np.errstate(all="ignore"):  # Overflow is detected below.
        values = basis.values(points.u) if values is None else values
        triangle, heights = _factor(values, values[:0], points, ridge)
        weights, loss = _back_substitute(triangle, len(values) + 1), triangle[-1, -1] ** 2
    if not (np.isfinite(loss + weights.sum()) and heights.max(initial=0.0) < HUGE):
        return Solution(basis, np.zeros(len(values)), 0.0, np.inf)
    return Solution(basis, weights[1:], float(weights[0]), float(loss))


def minimise_l2(
    basis: Hidden, points: WeightedPoints, ridge: float, iterations: int, slow_gain: float = SLOW_GAIN
) -> Solution[Hidden]:
    """Move the nodes towards the nearest minimum of the loss, until steps gain less than `slow_gain` of it."""
    damping, best, slow_steps = FIRST_DAMPING, None, 0
    for _ in range(iterations):
        before, after, damping = _levenberg_marquardt_step(basis, points, ridge, damping)
        best, basis = after, after.basis
        slow_steps = slow_steps + 1 if not after.loss < (1 - slow_gain) * before else 0
        if slow_steps >= MOST_SLOW_STEPS or damping > HOPELESS_DAMPING:
            break
    return best or solve(basis, points, ridge)


def minimise_sup(start: Solution[Hidden], points: WeightedPoints, ridge: float, iterations: int) -> Solution[Hidden]:
    """Lower the greatest error at the points, by Lawson's reweighting between steps. It is never above the start's."""
    best = current = start
    residuals, damping = start(points.u) - points.y, LAWSON_FIRST_DAMPING
    least = points.size_of(residuals, "sup")
    for _ in range(iterations):
        if not np.isfinite(residuals).all():
            break
        points = points.reweighted(residuals)
        damping = min(max(damping, LAWSON_LEAST_DAMPING), LAWSON_MOST_DAMPING)
        _, current, damping = _levenberg_marquardt_step(current.basis, points, ridge, damping)
        residuals = current(points.u) - points.y
        if (worst := points.size_of(residuals, "sup")) < least:
            best, least = current, worst
    return best


def loss_reductions(basis: Basis, candidates: Array, points: WeightedPoints, ridge: float) -> Array:
    """For each row of `candidates`, a node's values at the points: how far the loss falls if it joins the basis."""
    with np.errstate(all="ignore"):  # A candidate that overflows becomes a row of zeros, and gains nothing.
        values = basis.values(points.u)
        heights = np.abs(candidates).max(axis=1, keepdims=True)
        scaled = np.nan_to_num(candidates / heights, posinf=0, neginf=0) * (heights < HUGE)
        triangle, _ = _factor(values, scaled, points, ridge)
        rest = np.triu(triangle[len(values) + 1 :, len(values) + 1 :])
        found: Array = (rest[:, -1] @ rest[:, :-1]) ** 2 / ((rest[:, :-1] ** 2).sum(axis=0) + ridge**2)
    return np.nan_to_num(found)


def _levenberg_marquardt_step(
    basis: Hidden, points: WeightedPoints, ridge: float, damping: float
) -> tuple[float, Solution[Hidden], float]:
    """The loss before one step, the solution after it, and the next damping."""
    with np.errstate(all="ignore"):  # Overflow is detected below.
        values = basis.values(points.u)
        tangents = basis.tangents(points.u, values)
        per_node, m, n = tangents.shape
        triangle, _ = _factor(values, tangents.reshape(-1, n), points, ridge)
        weights, unknowns = _back_substitute(triangle, m + 1), per_node * m
        # The lower right block holds the parts of the tangents, and of y, that the nodes themselves cannot make.
        projected = triangle[m + 1 :, m + 1 :] * _upper(unknowns + 1)
        loss = float(projected[:, -1] @ projected[:, -1])
        projected[:, :-1] *= np.concatenate([weights[1:]] * per_node)
        if not np.isfinite(loss + projected.sum()):
            return np.inf, solve(basis, points, ridge, values), np.inf
        for _ in range(TRIES_PER_STEP):
            rows = np.zeros((unknowns + 1, 2 * unknowns + 1))
            rows[:, : unknowns + 1] = projected.T
            np.fill_diagonal(rows[:unknowns, unknowns + 1 :], np.sqrt(damping * loss) + LEAST_DIAGONAL)
            damped = _triangle_of(rows)
            if damped[-1, -1] ** 2 > (1 - LEAST_PROMISED_GAIN) * loss:
                break
            step = _back_substitute(damped, unknowns)
            trial = solve(basis.moved(step.reshape(per_node, m) / max(1.0, np.abs(step).max())), points, ridge)
            if trial.loss < loss:
                return loss, trial, damping / DAMPING_FALL
            damping *= DAMPING_RISE
    return loss, Solution(basis, weights[1:], float(weights[0]), loss), damping


def _factor(values: Array, more: Array, points: WeightedPoints, ridge: float) -> tuple[Array, Array]:
    """R of the weighted matrix [1 | values | more | y] with the ridge's rows below it, and each node's height."""
    m, n = values.shape
    columns = m + len(more) + 2
    heights, root = np.abs(values).max(axis=1, initial=0.0), np.sqrt(points.weights)
    rows = np.zeros((columns, max(n + m, columns)))
    rows[0, :n], rows[-1, :n] = root, root * points.y
    np.multiply(values, root, out=rows[1 : m + 1, :n])
    np.multiply(more, root, out=rows[m + 1 : -1, :n])
    rows[np.arange(1, m + 1), np.arange(n, n + m)] = ridge * np.maximum(heights, LEAST_PENALISED_HEIGHT)
    return _triangle_of(rows), heights


def _triangle_of(rows: Array) -> Array:
    """R of the QR factorisation of `rows` transposed, which it overwrites. Below the diagonal is LAPACK's scratch."""
    factored: Array = lapack.dgeqrt(min(QR_BLOCK, *rows.shape), rows.T, overwrite_a=True)[0]
    return factored[: len(rows)]


@lru_cache(maxsize=64)
def _upper(size: int) -> Mask:
    return np.tri(size, dtype=bool).T


def _back_substitute(triangle: Array, count: int) -> Array:
    """The weights by which the first `count` columns come nearest to the last one."""
    solved: Array = lapack.dtrtrs(triangle[:count, :count], triangle[:count, -1])[0]
    return solved

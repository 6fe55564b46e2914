"""Nonlinear least squares by variable projection (Golub and Pereyra 1973), with Kaufman's Jacobian (1975).

A network is linear in its outer weights, so least squares gives those exactly. Levenberg–Marquardt then moves only
the hidden nodes. One QR factorisation of [nodes | their tangents | y] yields both the weights and the step.

Every fit takes a `ridge`, the strength of ridge regression: ridge² × (weight × node's height)² is added to the loss
for each node. That keeps the terms small, and with them the rounding errors.
"""

import math
from dataclasses import dataclass, replace
from typing import Generic, Protocol, Self, TypeVar

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array
from approxlab.solvers.damping import Schedule, descend
from approxlab.solvers.guards import HUGE
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: LAPACK factors fastest in blocks of the first size, or of the second if there are only so few columns.
QR_BLOCK, SMALL_QR_BLOCK, FEW_COLUMNS = 16, 4, 100
# Empirical: a node that is lower than this is penalised as if it were this high, which bounds its weight.
LEAST_PENALISED_HEIGHT = 1e-3
# Empirical: the damping of least squares follows this schedule, and is relative to the loss.
SCHEDULE = Schedule(first=1e-2, fall=3, rise=8, tries=5, hopeless=1e5, slow_gain=0.02, most_slow_steps=2)
# Empirical: a step is not tried unless the linear model says that it gains this share of the loss.
LEAST_PROMISED_GAIN = 1e-4
# Empirical: Lawson's algorithm changes the loss at every step, so its damping starts at the first of these, and is
# held between the other two.
LAWSON_FIRST_DAMPING, LAWSON_LEAST_DAMPING, LAWSON_MOST_DAMPING = 1e-1, 1e-3, 10
# Empirical: with so few tangents, it is quicker to factor them with every trial than again after one that succeeds.
MOST_EAGER_TANGENTS = 20
# Derived: the square of this is still above 0, so adding it keeps the damped system from being singular.
LEAST_DIAGONAL = 1e-150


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


class Projection(Generic[Hidden]):
    """The QR factorisation of the weighted matrix [1 | nodes | their tangents | y], with the ridge's rows below it.

    It gives the outer weights and the loss, which is infinite if a node overflows; the caller silences NumPy for that.
    The tangents are most of the work, so only a projection that is to be `movable` has them.
    """

    def __init__(
        self, basis: Hidden, points: WeightedPoints, ridge: float, movable: bool, values: Array | None = None
    ) -> None:
        self.basis, self.points, self.ridge, self.movable = basis, points, ridge, movable
        self.values = basis.values(points.u) if values is None else values
        m, n = self.values.shape
        self.tangents = basis.tangents(points.u, self.values).reshape(-1, n) if movable else self.values[:0]
        self.factors, self.reflectors, tallest = _factor(self.values, self.tangents, points, ridge)
        self.weights = self.weights_for(self.factors[: m + 1, -1])  # The constant comes first.
        unexplained = self.factors[m + 1 : self.factors.shape[1], -1]
        loss = float(unexplained @ unexplained)
        self.loss = loss if math.isfinite(loss + sum(self.weights.tolist())) and tallest < HUGE else math.inf

    @property
    def solution(self) -> Solution[Hidden]:
        if self.loss == math.inf:
            return Solution(self.basis, np.zeros(len(self.values)), 0.0, math.inf)
        return Solution(self.basis, self.weights[1:], float(self.weights[0]), self.loss)

    def made_movable(self) -> "Projection[Hidden]":
        return self if self.movable else Projection(self.basis, self.points, self.ridge, True, self.values)

    def weights_for(self, coordinates: Array) -> Array:
        """The constant and the outer weights of the function with these coordinates in Q."""
        weights: Array = lapack.dtrtrs(self.factors[:, : len(coordinates)], coordinates)[0]
        return weights

    def damped(self, damping: float) -> tuple[Array, Array, Array]:
        """The QR factorisation of [Jacobian | residual] with the damping's rows below it: R, and Q in two parts."""
        m, size = len(self.values), len(self.tangents) + 1
        outer = np.ones(size)
        outer[:-1].reshape(-1, m)[:] = self.weights[1:]
        # The lower right block holds the parts of the tangents, and of y, that the nodes themselves cannot make.
        # LAPACK reads only its upper triangle.
        jacobian, diagonal = self.factors[m + 1 : m + 1 + size, m + 1 :] * outer, np.zeros(size * size)
        diagonal[: -1 : size + 1] = math.sqrt(damping * self.loss) + LEAST_DIAGONAL
        below = diagonal.reshape(size, size).T
        found = lapack.dtpqrt(size, min(QR_BLOCK, size), jacobian, below, overwrite_a=True, overwrite_b=True)
        return found[0], found[1], found[2]

    def after(self, step: Array, movable: bool) -> "Projection[Hidden]":
        """The projection after a step, which is shortened if it is a large one."""
        size = max(map(abs, step.tolist()))
        step = (step / size if size > 1 else step).reshape(-1, len(self.values))
        return Projection(self.basis.moved(step), self.points, self.ridge, movable)


def solve(basis: Hidden, points: WeightedPoints, ridge: float, values: Array | None = None) -> Solution[Hidden]:
    """The best outer weights for nodes that stay where they are. The loss is infinite if a node overflows.

    A caller that already has `basis.values(points.u)` may pass it as `values`.
    """
    with np.errstate(all="ignore"):  # Overflow makes the loss infinite.
        return Projection(basis, points, ridge, False, values).solution


def outer_weights(values: Array, points: WeightedPoints, ridge: float) -> tuple[Array, float]:
    """The same for any nodes, from one row of `values` for each: a and c. They are 0 if a node overflows."""
    factors, _, tallest = _factor(values, values[:0], points, ridge)
    weights = lapack.dtrtrs(factors[:, : len(values) + 1], factors[: len(values) + 1, -1])[0]
    weights = weights if tallest < HUGE and np.isfinite(weights).all() else np.zeros(len(weights))
    return weights[1:], float(weights[0])


def minimise_l2(
    basis: Hidden, points: WeightedPoints, ridge: float, iterations: int, slow_gain: float = SCHEDULE.slow_gain
) -> Solution[Hidden]:
    """Move the nodes towards the nearest minimum of the loss, until steps gain less than `slow_gain` of it."""
    schedule = SCHEDULE if slow_gain == SCHEDULE.slow_gain else replace(SCHEDULE, slow_gain=slow_gain)
    with np.errstate(all="ignore"):  # Overflow makes the loss infinite.
        return _descended(Projection(basis, points, ridge, iterations > 0), schedule, iterations)[0].solution


def minimise_sup(start: Solution[Hidden], points: WeightedPoints, ridge: float, iterations: int) -> Solution[Hidden]:
    """Lower the greatest error at the points, by Lawson's reweighting between steps. It is never above the start's."""
    best, basis, values, damping = start, start.basis, None, LAWSON_FIRST_DAMPING
    residuals = start(points.u) - points.y
    least = points.size_of(residuals, "sup")
    with np.errstate(all="ignore"):  # Overflow makes the loss infinite.
        for _ in range(iterations):
            if not np.isfinite(residuals).all():
                break
            points = points.reweighted(residuals)
            damping = min(max(damping, LAWSON_LEAST_DAMPING), LAWSON_MOST_DAMPING)
            current, damping = _descended(Projection(basis, points, ridge, True, values), SCHEDULE, 1, damping)
            solution, basis, values = current.solution, current.basis, current.values
            residuals = solution.a @ values + solution.c - points.y
            if (worst := np.abs(residuals).max()) < least:
                best, least = solution, worst
    return best


def loss_reductions(basis: Basis, candidates: Array, points: WeightedPoints, ridge: float) -> Array:
    """For each row of `candidates`, a node's values at the points: how far the loss falls if it joins the basis."""
    with np.errstate(all="ignore"):  # A candidate that overflows becomes a row of zeros, and gains nothing.
        values = basis.values(points.u)
        heights = np.abs(candidates).max(axis=1, keepdims=True)
        scaled = np.nan_to_num(candidates / heights, posinf=0, neginf=0) * (heights < HUGE)
        factors = _factor(values, scaled, points, ridge)[0]
        rest = np.triu(factors[len(values) + 1 : factors.shape[1], len(values) + 1 :])
        found: Array = (rest[:, -1] @ rest[:, :-1]) ** 2 / ((rest[:, :-1] ** 2).sum(axis=0) + ridge**2)
    return np.nan_to_num(found)


def step_from(damped: Array, right_side: Array) -> Array:
    """Back-substitution in the R that `Projection.damped` gives. Its own last column gives the plain step."""
    step: Array = lapack.dtrtrs(damped[:, :-1], right_side[:-1])[0]
    return step


def _descended(
    start: Projection[Hidden], schedule: Schedule, steps: int, damping: float | None = None
) -> tuple[Projection[Hidden], float]:
    """The projection after at most so many steps of Levenberg–Marquardt, and the next damping."""
    eager = len(start.tangents) <= MOST_EAGER_TANGENTS

    def trial(current: Projection[Hidden], damping: float, left: int) -> Projection[Hidden] | None:
        damped = current.damped(damping)[0]
        if not damped[-1, -1] ** 2 <= (1 - LEAST_PROMISED_GAIN) * current.loss:
            return None
        return current.after(step_from(damped, damped[:, -1]), eager and left > 0)

    return descend(start, trial, schedule, steps if len(start.values) else 0, damping, Projection.made_movable)


def _factor(values: Array, more: Array, points: WeightedPoints, ridge: float) -> tuple[Array, Array, float]:
    """LAPACK's QR of the weighted [1 | values | more | y] with the ridge's rows below it, and the tallest value.

    R is the upper triangle of the first array. The rest of it, and the second array, make Q.
    """
    m, n = values.shape
    columns = m + len(more) + 2
    length, root = max(n + m, columns), points.roots
    heights = np.maximum.reduce(np.abs(values), axis=1, initial=LEAST_PENALISED_HEIGHT)
    rows = np.zeros((columns, length))
    rows[0, :n], rows[-1, :n] = root, root * points.y
    np.multiply(values, root, out=rows[1 : m + 1, :n])
    if len(more):
        np.multiply(more, root, out=rows[m + 1 : -1, :n])
    rows.reshape(-1)[length + n : (m + 1) * length : length + 1] = ridge * heights
    block = QR_BLOCK if columns > FEW_COLUMNS else SMALL_QR_BLOCK
    factors, reflectors, _ = lapack.dgeqrt(min(block, columns), rows.T, overwrite_a=True)
    return factors, reflectors, max(heights.tolist(), default=0.0)

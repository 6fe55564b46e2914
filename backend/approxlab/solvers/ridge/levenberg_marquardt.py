"""Levenberg–Marquardt on all the weights of a `RidgeSum`, for the loss ‖f − y‖ₚ² + (ridge·‖terms‖)².

With p = 2 this is least squares. As p grows, the fit tends to the one of least greatest error (Pólya's algorithm).
A term is an outer weight times its node's height, so the ridge keeps cancellation, and with it rounding, small.

Smooth nodes are nearly dependent, so the loss has narrow, curved valleys. Two corrections let a step follow them:
geodesic acceleration (Transtrum and Sethna 2012), and solving again for the outer weights, as in variable projection.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import STEP
from approxlab.solvers.guards import TINY
from approxlab.solvers.ridge.normal_equations import NormalEquations
from approxlab.solvers.ridge.ridge_sum import RidgeSum, homogeneous
from approxlab.solvers.weighted_points import WeightedPoints

# All of these are empirical. The damping is relative to the loss.
FIRST_DAMPING, LEAST_DAMPING, MOST_DAMPING = 1.0, 1e-3, 1e4  # A run of steps starts within the last two.
DAMPING_FALL, DAMPING_RISE, TRIES_PER_STEP = 3, 4, 6
OUTER_DAMPING = {True: 1e-2, False: 1e-4}  # Beside the inner weights', for straight nodes and for smooth ones.
LEAST_KINK_DAMPING = 0.1  # A ReLU is damped in proportion to its outer weight, plus this share of the mean.
LEAST_CURVATURE = 0.3  # Of the mean. A point whose error is small now still restrains the step.
LEAST_GAIN = 2e-3  # The steps end when one gains less than this share of the loss.
LEAST_HEIGHT = 1e-3  # A lower node is penalised as if this high, which bounds its weight.
PRECISE_BELOW = 1e-7  # An error below this share of the terms is lost in the normal equations.
SINGLE_ABOVE = 3e-4  # Above this share, float32 is enough to choose a step for straight nodes, and twice as quick.
STEP_BLUR = 0.1  # A step has no slope, so it borrows that of a ramp this wide.


@dataclass(frozen=True, eq=False)
class _State:
    fit: RidgeSum
    inputs: Array  # One row for each node, and one column for each point.
    values: Array
    residuals: Array
    weights: Array
    power: float

    @cached_property
    def size(self) -> float:
        """The p-norm of the residuals, computed so that no power underflows as a whole."""
        sizes = np.abs(self.residuals)
        largest = sizes.max() + TINY
        return float(largest * (self.weights @ (sizes / largest) ** self.power) ** (1 / self.power))

    def loss(self, penalties: Array) -> float:
        return float(self.size * self.size + penalties @ self.fit.outer**2)


def least_squares(fit: RidgeSum, points: WeightedPoints, ridge: float) -> RidgeSum:
    """The best outer weights and affine part for nodes that stay where they are."""
    descent = _Descent(points, 2, len(fit.outer))
    with np.errstate(all="ignore"):  # A node that overflows makes its fit infinitely bad.
        state = descent.state(replace(fit, outer=np.zeros(len(fit.inner)), affine=0 * fit.affine))
        penalties = (ridge * _heights(state)) ** 2
        return descent.with_outer_weights(state, None, np.sqrt(points.weights), penalties, True).fit


def levenberg_marquardt(
    fit: RidgeSum,
    points: WeightedPoints,
    relative_ridge: float,
    steps: int,
    power: float = 2,
    damping: float = FIRST_DAMPING,
    moving: int | None = None,
) -> tuple[RidgeSum, float]:
    """The fit after at most so many steps, and the damping with which to go on.

    The ridge is `relative_ridge` times the error at the start. With `moving`, only so many of the first nodes move,
    which makes a step cheaper. There must be more points than weights that change.
    """
    descent = _Descent(points, power, len(fit.outer) if moving is None else min(moving, len(fit.outer)))
    damping = min(max(damping, LEAST_DAMPING), MOST_DAMPING)
    with np.errstate(all="ignore"):  # A trial that overflows has no finite loss, and is rejected.
        state = descent.state(fit.normalised())
        heights = _heights(state)
        penalties = (relative_ridge * state.size * heights) ** 2
        for _ in range(steps):
            if not TINY < (before := state.loss(penalties)) < np.inf:
                break
            state, damping = descent.step(state, penalties, heights, damping)
            if state.loss(penalties) > (1 - LEAST_GAIN) * before:
                break
    return state.fit, damping


def _heights(state: _State) -> Array:
    heights: Array = np.maximum(np.abs(state.values).max(axis=1), LEAST_HEIGHT)
    return heights


class _Descent:
    """A step lists the changes of the moving nodes' b, of each of their w's entries, of `outer`, and of `affine`."""

    def __init__(self, points: WeightedPoints, power: float, moving: int) -> None:
        self.x, self.y, self.weights = homogeneous(points.u), points.y, points.weights
        self.power, self.moving, self.turns = power, moving, moving * len(self.x)

    def state(self, fit: RidgeSum) -> _State:
        inputs = fit.inner @ self.x
        values = fit.activation.for_solvers(inputs)
        return _State(fit, inputs, values, fit.combined(values, self.x) - self.y, self.weights, self.power)

    def step(self, state: _State, penalties: Array, heights: Array, damping: float) -> tuple[_State, float]:
        """One step that lowers the loss, or else the same state; and the next damping."""
        fit, size, loss, x = state.fit, state.size, state.loss(penalties), self.x
        straight, affine = fit.activation.straight, x[: len(fit.affine)]
        # Half the loss's first and second derivatives by each residual.
        emphasis = self.weights * np.abs(state.residuals / size) ** (self.power - 2)
        pulls, curvature = emphasis * state.residuals, (self.power - 1) * emphasis
        if self.power > 2:
            curvature += LEAST_CURVATURE * emphasis.sum() * self.weights
        root, slopes = np.sqrt(curvature), self._slopes(state)

        def transposed(by_point: Array) -> Array:
            return np.concatenate([((x * by_point) @ slopes.T).ravel(), state.values @ by_point, affine @ by_point])

        terms = float(np.linalg.norm(fit.outer * heights))
        precise, single = not straight and size < PRECISE_BELOW * terms, straight and size > SINGLE_ABOVE * terms
        equations = NormalEquations(self._jacobian(state, slopes, root, np.float32 if single else np.float64), precise)
        ridge = np.concatenate([np.zeros(self.turns), penalties, 0 * fit.affine])
        gradient = transposed(pulls)
        gradient[self.turns : -len(affine)] += penalties * fit.outer
        scales = self._scales(fit, heights) * size**2 * (self.power - 1)
        for _ in range(TRIES_PER_STEP):
            if solve := equations.solver(ridge + damping * scales):
                step = -solve(gradient)
                trial = self._moved(fit, step)
                if not straight:
                    predicted = state.residuals + self._change(state, slopes, step)
                    correction = -solve(transposed(curvature * (trial.residuals - predicted)))
                    if correction**2 @ scales < step**2 @ scales:
                        trial = self._moved(fit, step + correction)
                    aim = predicted if self.power > 2 else None
                    trial = self.with_outer_weights(trial, aim, root, penalties, precise)
                if trial.loss(penalties) < loss:
                    return trial, damping / DAMPING_FALL
            damping *= DAMPING_RISE
        return state, damping

    def with_outer_weights(
        self, state: _State, aim: Array | None, root: Array, penalties: Array, precise: bool
    ) -> _State:
        """The same nodes, with the best outer weights; or with the least change that brings the residuals to `aim`."""
        fit, nodes = state.fit, len(penalties)
        rows = np.concatenate([state.values, self.x[: len(fit.affine)]])
        rows *= root
        gradient = rows @ (root * (state.residuals if aim is None else state.residuals - aim))
        if aim is None:
            gradient[:nodes] += penalties * fit.outer
        solve = NormalEquations(rows, precise).solver(np.concatenate([penalties, 0 * fit.affine]))
        if not solve:
            return state
        change = solve(gradient)
        fit = RidgeSum(fit.activation, fit.inner, fit.outer - change[:nodes], fit.affine - change[nodes:])
        return replace(state, fit=fit, residuals=fit.combined(state.values, self.x) - self.y)

    def _slopes(self, state: _State) -> Array:
        """The derivative of the sum by each moving node's input."""
        activation, inputs = state.fit.activation, state.inputs[: self.moving]
        if activation is STEP:
            slopes: Array = np.maximum(1 - np.abs(inputs) / STEP_BLUR, 0) / STEP_BLUR
        else:
            slopes = activation.for_solvers.slope(inputs, state.values[: self.moving])
        return slopes * state.fit.outer[: self.moving, None]

    def _jacobian(self, state: _State, slopes: Array, root: Array, precision: type[np.floating]) -> Array:
        affine, weighted = len(state.fit.affine), (self.x * root).astype(precision, copy=False)
        rows: Array = np.empty((self.turns + len(state.values) + affine, len(root)), precision)
        turning = rows[: self.turns].reshape(len(self.x), self.moving, len(root))
        np.multiply(weighted[:, None], slopes.astype(precision, copy=False), out=turning)
        np.multiply(state.values, root, out=rows[self.turns : -affine])
        rows[-affine:] = weighted[:affine]
        return rows

    def _scales(self, fit: RidgeSum, heights: Array) -> Array:
        """How strongly each weight is damped. A smooth node may change in proportion to its own steepness."""
        if fit.activation.straight:
            sizes = np.abs(fit.outer[: self.moving])
            inner = sizes / (np.linalg.norm(sizes) + TINY) * np.sqrt(self.moving) + LEAST_KINK_DAMPING
        else:
            inner = 1 / (fit.activation.pace**2 + (fit.inner[: self.moving, 1:] ** 2).sum(axis=1))
        outer = OUTER_DAMPING[fit.activation.straight] * np.concatenate([heights**2, np.ones(len(fit.affine))])
        return np.concatenate([*[inner] * len(self.x), outer])

    def _parts(self, fit: RidgeSum, step: Array) -> tuple[Array, Array, Array]:
        affine = len(fit.affine)
        return step[: self.turns].reshape(len(self.x), self.moving), step[self.turns : -affine], step[-affine:]

    def _moved(self, fit: RidgeSum, step: Array) -> _State:
        (turn, outer, affine), inner = self._parts(fit, step), fit.inner.copy()
        inner[: self.moving] += turn.T
        return self.state(RidgeSum(fit.activation, inner, fit.outer + outer, fit.affine + affine))

    def _change(self, state: _State, slopes: Array, step: Array) -> Array:
        """The change in the residuals that the linear model predicts."""
        turn, outer, affine = self._parts(state.fit, step)
        change: Array = ((turn @ slopes) * self.x).sum(axis=0) + outer @ state.values + affine @ self.x[: len(affine)]
        return change

"""Levenberg–Marquardt on all the weights, with weight decay. It minimises

    (mean |f − y|^p)^(2/p) + decay·‖weights‖²

which is ridge regression for p = 2, and nears the squared worst error as p grows. The gradient is exact. The
Gauss–Newton matrix comes from a subsample of the rows, which keeps a step cheap however many there are.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import get_blas_funcs, lapack

from approxlab.arrays import Array, Indices
from approxlab.model.activations import Activation
from approxlab.solvers.scattered.model import Model, Sample, power_mean

# All of these are empirical.
MOST_MOVED_WEIGHTS = 800  # A step costs the square of this. The nodes of a larger network take turns.
ROWS_PER_WEIGHT, LEAST_ROWS = 5, 2_000  # For the Gauss–Newton matrix.
SINGLE_PRECISION_FROM = 1e8  # Rows × weights². Beyond it, that matrix is summed in float32, at twice the speed.
FIRST_DAMPING, LEAST_DAMPING, HOPELESS_DAMPING = 1e-2, 1e-14, 1e4
DAMPING_FALL, DAMPING_RISE = 3, 4
NODE_COST = 500  # Passing one row through one node costs as much as this many multiplications in a matrix product,
SLOWNESS = {"gelu": 6, "softplus": 5, "cos": 4, "sigmoid": 2, "gaussian": 2, "cube": 2}  # times this, if it is listed.
SLOW_GAIN, MOST_SLOW_STEPS = 3e-4, 3  # It stops after so many steps in a row that gain less than this share.


@dataclass(frozen=True)
class Objective:
    sample: Sample
    decay: float
    power: float = 2

    def of(self, model: Model, residuals: Array) -> float:
        size = power_mean(residuals, self.power)
        return size * size + self.decay * model.size

    def row_weights(self, residuals: Array) -> Array:
        """With these, the weighted sum of squares has the same gradient as the first term."""
        weights: Array = (np.abs(residuals) / (power_mean(residuals, self.power) or 1.0)) ** (self.power - 2)
        return weights / len(residuals)


@dataclass(frozen=True)
class Descent:
    model: Model
    damping: float = FIRST_DAMPING
    steps: int = 0


def step_cost(rows: int, width: int, inputs: int, activation: Activation) -> float:
    """About the multiplications in one step."""
    node = NODE_COST * SLOWNESS.get(activation.name or "", 1 if activation.name else 1 + activation.formula.size)
    weights = min(width * inputs, MOST_MOVED_WEIGHTS) + width
    return min(rows, _rows_for(weights)) * weights * (weights + 150) / 2 + weights**3 + node * rows * (width + 4) + 5e6


def descend(start: Descent, objective: Objective, steps: int) -> Descent:
    """Up to `steps` further steps, each of which lowers the objective."""
    model, damping, slow_steps = start.model, min(start.damping, FIRST_DAMPING), 0
    residuals = model.residuals(objective.sample)
    loss = objective.of(model, residuals)
    for turn in range(start.steps, start.steps + steps if 0 < loss < np.inf else 0):
        moving, weights = _moving_nodes(model, turn), objective.row_weights(residuals)
        with np.errstate(all="ignore"):  # A step that overflows is not taken.
            gradient = _gradient(model, objective, weights * residuals, moving)
            matrix = (objective.power - 1) * _gauss_newton(model, objective.sample, weights, moving, turn)
            before = loss
            while loss == before and damping < HOPELESS_DAMPING:
                _, step, failed = lapack.dposv(matrix + (objective.decay + damping) * np.eye(len(matrix)), -gradient)
                trial = model if failed else _moved(model, moving, step)
                trial_residuals = residuals if failed else trial.residuals(objective.sample)
                if (trial_loss := objective.of(trial, trial_residuals)) < loss:
                    model, residuals, loss = trial, trial_residuals, trial_loss
                    damping = max(damping / DAMPING_FALL, LEAST_DAMPING)
                else:
                    damping *= DAMPING_RISE
        slow_steps = slow_steps + 1 if loss > (1 - SLOW_GAIN) * before else 0
        if slow_steps >= MOST_SLOW_STEPS or damping >= HOPELESS_DAMPING:
            break
    return Descent(model, damping, start.steps + steps)


def effective_weights(model: Model, objective: Objective) -> float:
    """How many weights the data determine, and not the decay: the trace of the hat matrix (MacKay 1992)."""
    n = len(objective.sample)
    if n > ROWS_PER_WEIGHT * (count := model.hidden.size + len(model) + 1):
        return count  # With so many rows, the count hardly matters.
    rows = objective.sample.inputs[:MOST_MOVED_WEIGHTS]
    jacobian = _jacobian(model, rows, np.arange(len(model)), np.full(len(rows), 1 / n), np.float64)
    gram = jacobian @ jacobian.T if len(rows) < count else jacobian.T @ jacobian
    strengths = np.linalg.eigvalsh(np.nan_to_num(gram)).clip(0) * n / len(rows)
    return float((strengths / (strengths + max(objective.decay, LEAST_DAMPING))).sum())


def _rows_for(weights: int) -> int:
    return max(ROWS_PER_WEIGHT * weights, LEAST_ROWS)


def _moving_nodes(model: Model, turn: int) -> Indices:
    """The nodes whose hidden weights move in this step, newest first. All the outer weights always move."""
    count = min(len(model), MOST_MOVED_WEIGHTS // model.hidden.shape[1])
    nodes: Indices = len(model) - 1 - (turn * count + np.arange(count)) % len(model)
    return nodes


def _moved(model: Model, moving: Indices, step: Array) -> Model:
    hidden, outer = model.hidden.copy(), len(step) - len(model) - 1
    hidden[moving] += step[:outer].reshape(len(moving), -1)
    return replace(model, hidden=hidden, a=model.a + step[outer:-1], c=model.c + float(step[-1]))


def _gradient(model: Model, objective: Objective, pulls: Array, moving: Indices) -> Array:
    """Half the gradient, by backpropagation. `pulls` has each row's weighted residual."""
    inputs, by_hidden, by_outer = objective.sample.inputs, np.zeros_like(model.hidden), np.zeros(len(model))
    for rows in model.blocks(len(pulls)):
        z = inputs[rows] @ model.hidden.T
        values = model.activation(z)
        by_hidden += model.activation.slope(z, values).T @ (inputs[rows] * pulls[rows, None])
        by_outer += pulls[rows] @ values
    by_hidden = model.a[:, None] * by_hidden + objective.decay * model.hidden
    return np.concatenate([by_hidden[moving].ravel(), by_outer + objective.decay * model.a, [pulls.sum()]])


def _gauss_newton(model: Model, sample: Sample, weights: Array, moving: Indices, turn: int) -> Array:
    """The upper triangle of JᵀWJ, from a systematic sample of the rows in proportion to their weights."""
    size = len(moving) * model.hidden.shape[1] + len(model) + 1
    chances = np.minimum(weights * (_rows_for(size) / weights.sum()), 1.0)
    offset = np.random.default_rng(turn).random()
    rows = np.flatnonzero(np.diff(np.floor(np.cumsum(chances) + offset), prepend=0))
    precision = np.float32 if len(rows) * size**2 > SINGLE_PRECISION_FROM else np.float64
    jacobian = _jacobian(model, sample.inputs[rows], moving, weights[rows] / chances[rows], precision)
    matrix: Array = get_blas_funcs("syrk", (jacobian,))(1.0, jacobian.T).astype(float)
    return matrix


def _jacobian(model: Model, inputs: Array, moving: Indices, weights: Array, precision: type[np.floating]) -> Array:
    """For each row, √weight × the derivatives by the moving nodes' hidden weights, the outer weights and c."""
    z, root = inputs @ model.hidden.T, np.sqrt(weights)[:, None]
    values = model.activation(z)
    slopes = (model.activation.slope(z, values) * model.a * root)[:, moving]
    by_hidden = np.einsum("rn,ri->rni", slopes.astype(precision), inputs.astype(precision)).reshape(len(z), -1)
    return np.concatenate([by_hidden, values * root, root], axis=1, dtype=precision)

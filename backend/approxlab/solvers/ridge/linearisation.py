"""A fit at an objective's points, and the Gauss–Newton model of how the objective changes with its weights.

A step is one vector: the changes of the moving nodes' inner weights, then of all the outer ones, then of the affine
part. The gradient is exact. With very many points, the matrix comes from a sample of them, which keeps a step cheap.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.solvers.guards import TINY
from approxlab.solvers.ridge.hidden_layer import Block, HiddenLayer
from approxlab.solvers.ridge.normal_equations import NormalEquations
from approxlab.solvers.ridge.objective import Objective
from approxlab.solvers.ridge.ridge_sum import RidgeSum

# Empirical: the matrix is summed over this many points for each unknown, or over the second number if that is more.
POINTS_PER_UNKNOWN, LEAST_POINTS = 5, 2_000
# Empirical: up to so many points, the matrix is summed over them all.
MOST_UNSAMPLED = 4_500
# Empirical: an error below this share of the terms' size is lost in the normal equations, and takes a QR factorisation.
PRECISE_BELOW = 1e-7
# Empirical: while the error is above this share of the terms' size, float32 is enough, and twice as quick. The first is
# for straight nodes. Smooth ones are more alike: they need the second, and weight decay too.
STRAIGHT_SINGLE_ABOVE, SMOOTH_SINGLE_ABOVE = 3e-4, 3e-3
# Derived: with inner weights up to this size, float32 leaves a node's input right to about four digits.
STEEPEST_IN_SINGLE = 1e3
# Empirical: the outer weights are damped this much less than the inner ones, for straight nodes and for smooth ones.
STRAIGHT_OUTER_DAMPING, SMOOTH_OUTER_DAMPING = 1e-2, 1e-4
# Empirical: a straight node is damped in proportion to its bend, plus this share of the mean bend.
LEAST_KINK_DAMPING = 0.1
# Empirical: a node whose |w|² is below this is damped as if it were this, so that the damping stays finite.
LEAST_STEEPNESS = 1e-3


@dataclass(frozen=True, eq=False)
class Setting:
    """What stays the same during a run of steps."""

    objective: Objective
    x: Array  # The homogeneous points, in the precision in which to compute.
    heights: Array  # Of the nodes at the start.
    moving: int  # Only so many of the first nodes move.
    precise: bool

    @cached_property
    def outer_penalties(self) -> Array:
        return self.objective.penalty.outer + (self.objective.penalty.terms * self.heights) ** 2

    @cached_property
    def inner_penalties(self) -> Array:
        return self.objective.penalty.inner + np.zeros(len(self.x))

    @cached_property
    def decays(self) -> bool:
        return bool(self.inner_penalties.any())


class Evaluated:
    """A fit, its outputs at the points, and its loss with the penalty."""

    def __init__(self, fit: RidgeSum, setting: Setting, layer: HiddenLayer | None = None) -> None:
        self.fit, self.setting = fit, setting
        self.layer = layer or HiddenLayer(fit.activation, fit.inner, setting.x, setting.objective.rounding)
        self.outputs = self.layer.outputs(fit.outer, fit.affine)
        self.misfit = setting.objective.loss.of(self.outputs, setting.objective.points)
        self.loss = self.misfit + float(setting.outer_penalties @ fit.outer**2)
        if setting.decays:
            self.loss += float((fit.inner**2 @ setting.inner_penalties).sum())

    @staticmethod
    def at_start(fit: RidgeSum, objective: Objective, moving: int) -> "Evaluated":
        """In the least precision that will do."""
        straight = fit.activation.straight

        def at(x: Array) -> tuple[Evaluated, float]:
            layer = HiddenLayer(fit.activation, fit.inner, x, objective.rounding)
            start = Evaluated(fit, Setting(objective, x, layer.heights, moving, False), layer)
            return start, np.sqrt(start.misfit) / np.linalg.norm(fit.outer * start.setting.heights)

        if (straight or objective.penalty.outer) and np.abs(fit.inner).max(initial=0) < STEEPEST_IN_SINGLE:
            start, share = at(objective.x.astype(np.float32))
            if (STRAIGHT_SINGLE_ABOVE if straight else SMOOTH_SINGLE_ABOVE) < share < np.inf:
                return start
        start, share = at(objective.x)
        start.setting = replace(start.setting, precise=not straight and share < PRECISE_BELOW)
        return start

    @cached_property
    def linearised(self) -> "Linearisation":
        return Linearisation(self.fit, self.setting, self.layer, self.outputs)

    def with_outer_weights(self, pulls: Array, curvature: Array, penalised: bool, precise: bool) -> "Evaluated":
        """After a Newton step in the outer weights and the affine part, for a loss with these half derivatives."""
        fit, penalties, root = self.fit, self.setting.outer_penalties, np.sqrt(curvature)
        nodes, affine = len(fit.outer), len(fit.affine)
        gradient = np.append(penalised * penalties * fit.outer, np.zeros(affine))

        def weighted(block: Block) -> Array:
            rows: Array = np.concatenate([block.values, block.x[:affine]], dtype=float)
            gradient[:] += rows @ pulls[block.run]
            rows *= root[block.run]
            return rows

        equations = NormalEquations(map(weighted, self.layer.blocks), precise)
        if not (solve := equations.solver(np.append(penalties, np.zeros(affine)))):
            return self
        change = solve(gradient)
        fit = RidgeSum(fit.activation, fit.inner, fit.outer - change[:nodes], fit.affine - change[nodes:])
        return Evaluated(fit, self.setting, self.layer)


class Linearisation:
    def __init__(self, fit: RidgeSum, setting: Setting, layer: HiddenLayer, outputs: Array) -> None:
        self.fit, self.setting, self.layer, self.outputs = fit, setting, layer, outputs
        self.pulls, self.curvature = setting.objective.loss.derivatives(outputs, setting.objective.points)
        # Lengthening a straight node's [b, w] does what its outer weight does, so its largest entry need not move.
        self.is_reduced = fit.activation.straight and not setting.decays
        self.nodes, self.axes = np.arange(setting.moving), np.arange(len(setting.x) - self.is_reduced)[:, None]
        if self.is_reduced:
            self.axes = self.axes + (self.axes > np.abs(fit.inner[: setting.moving, 1:]).argmax(axis=1))
        self.turns = len(self.axes) * setting.moving
        inner = setting.inner_penalties[self.axes] + np.zeros(setting.moving)
        self.penalties = np.concatenate([inner.ravel(), setting.outer_penalties, 0 * fit.affine])
        self.gradient = self.transposed(self.pulls) + self.penalties * self.as_step(fit.inner, fit.outer, fit.affine)
        most = max(POINTS_PER_UNKNOWN * len(self.gradient), LEAST_POINTS)
        self.is_sampled = len(outputs) > max(most, MOST_UNSAMPLED)
        if self.is_sampled:
            chosen, curvature = _systematic_sample(self.curvature, most)
            layer = HiddenLayer(fit.activation, fit.inner, setting.x[:, chosen], layer.rounding)
        else:
            curvature = self.curvature
        parts = (self.jacobian(block, np.sqrt(curvature[block.run])) for block in layer.blocks)
        self.equations = NormalEquations(parts, setting.precise)

    @cached_property
    def scales(self) -> Array:
        """How strongly each weight is damped. A node may change in proportion to its own steepness."""
        fit = self.fit
        steepness = np.einsum("ij,ij->i", fit.inner[:, 1:], fit.inner[:, 1:])
        if fit.activation.straight:
            bends = fit.outer * fit.outer * steepness
            shares = np.sqrt(bends * (len(bends) / (bends.sum() + TINY)))
            inner, outer = (shares + LEAST_KINK_DAMPING) / (steepness + LEAST_STEEPNESS), STRAIGHT_OUTER_DAMPING
        else:
            inner, outer = 1 / (fit.activation.pace**2 + steepness), SMOOTH_OUTER_DAMPING
        by_node = [inner[: self.setting.moving]] * len(self.axes)
        return np.concatenate([*by_node, outer * self.setting.heights**2, [outer] * len(fit.affine)])

    def as_step(self, inner: Array, outer: Array, affine: Array) -> Array:
        """One vector, from arrays in the shapes of a fit's."""
        return np.concatenate([inner[self.nodes, self.axes].ravel(), outer, affine])

    def parts(self, step: Array) -> tuple[Array, Array, Array]:
        """The inverse of `as_step`, with 0 for what does not move."""
        inner, affine = np.zeros(self.fit.inner.shape), len(self.fit.affine)
        inner[self.nodes, self.axes] = step[: self.turns].reshape(len(self.axes), len(self.nodes))
        return inner, step[self.turns : -affine], step[-affine:]

    def moved(self, step: Array) -> Evaluated:
        fit, (inner, outer, affine) = self.fit, self.parts(step)
        fit = RidgeSum(fit.activation, fit.inner + inner, fit.outer + outer, fit.affine + affine)
        return Evaluated(fit, self.setting, None if self.turns else self.layer)

    def predicted(self, step: Array) -> Array:
        """The outputs after a step, by the linear model."""
        inner, outer, affine = self.parts(step)
        turn = (inner.T * self.fit.outer).astype(self.setting.x.dtype)
        turned = np.concatenate([((turn @ block.slopes) * block.x).sum(axis=0) for block in self.layer.blocks])
        outputs: Array = self.outputs + turned + self.layer.outputs(outer, affine)
        return outputs

    def transposed(self, by_point: Array) -> Array:
        """The transposed Jacobian times one number for each point, by backpropagation."""
        by_inner, by_outer = self.layer.backward(by_point)
        by_affine = self.setting.x[: len(self.fit.affine)] @ by_point
        return self.as_step(by_inner * self.fit.outer[:, None], by_outer, by_affine)

    def jacobian(self, block: Block, factors: Array) -> Array:
        """The outputs' derivatives, with one row for each entry of a step. Each point's column takes its factor."""
        precision, moving, affine = block.x.dtype, self.setting.moving, len(self.fit.affine)
        factors = factors.astype(precision)
        x, rows = block.x * factors, np.empty((len(self.gradient), len(factors)), precision)
        slopes = block.slopes[:moving] * self.fit.outer[:moving, None].astype(precision)
        np.multiply(x[self.axes], slopes, out=rows[: self.turns].reshape(len(self.axes), moving, len(factors)))
        np.multiply(block.values, factors, out=rows[self.turns : -affine])
        rows[-affine:] = x[:affine]
        return rows


def _systematic_sample(weights: Array, count: int) -> tuple[Indices, Array]:
    """About `count` points, each drawn in proportion to its weight; and the weights that then stand for them all."""
    chances = np.minimum(weights * (count / weights.sum()), 1.0)
    chosen = np.flatnonzero(np.diff(np.floor(np.cumsum(chances) + 0.5), prepend=0))
    return chosen, weights[chosen] / chances[chosen]

"""Choosing the weight decay from the data, by the evidence for them (MacKay 1992).

Weight decay is a Gaussian prior on the weights: it is the prior's precision times the noise's variance, over the number
of rows. Near a fit, the rows determine some share of each weight, and the prior determines the rest. The data are most
likely when the precision of a group of weights is the sum of those shares over the sum of the weights' squares. The
groups are the outer weights, the biases, and the weights on each input.
So an input that does not matter is held more firmly.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array
from approxlab.solvers.ridge.linearisation import Evaluated, Linearisation
from approxlab.solvers.ridge.objective import Objective, Penalty
from approxlab.solvers.ridge.ridge_sum import RidgeSum

# Empirical: a network follows noise more than its linear model does, as its nodes are chosen and then moved far. So the
# precision is this many times what the evidence asks for, for smooth nodes and for straight ones.
SMOOTH_CAUTION, STRAIGHT_CAUTION = 1.5, 2.2
# Empirical: for the same reason, the share of the rows that is left free is raised to this power in predicting the
# error at new rows. Generalised cross-validation (Craven and Wahba 1979), which is for linear fits, has 2.
OPTIMISM_POWER = 2.8
# Empirical: at least this share of the rows counts as left free, so that the prediction stays finite.
LEAST_FREE_SHARE = 0.01
# Empirical: the precision and the decay are at most these. Beyond them all the nodes may die, and none could return.
MOST_PRECISION, MOST_DECAY = 9, 3e-3
# Empirical: the outer weights' decay is multiplied by a factor between these, and the inner ones' is divided by it.
LEAST_STEEPNESS, MOST_STEEPNESS = 0.5, 8
# Empirical: each input's precision is drawn towards that of them all, as if it had so many further typical weights.
TYPICAL_WEIGHTS = 3
# Empirical: each weight is held by at least this penalty, so that one which changes nothing counts as undetermined.
LEAST_PENALTY = 1e-12


@dataclass(frozen=True, eq=False)
class Prior:
    error: float  # The least mean square that has been predicted for new rows.
    noise_share: float = 1.0  # The share of that which is taken for noise.
    precision: float = 1.0
    steepness: float = 1.0  # Above 1, it favours steep nodes with small outer weights, as a jump needs.
    by_input: Array | float = 1.0  # A factor on the precision of b, and of each entry of w.

    def penalty(self, rows: int) -> Penalty:
        decay = min(min(self.precision, MOST_PRECISION) * self.noise_share * self.error / rows, MOST_DECAY)
        return Penalty(inner=decay / self.steepness * self.by_input, outer=decay * self.steepness)


def reestimated(last: Prior, fit: RidgeSum, objective: Objective, rows: int, moving: int) -> Prior:
    """The prior that suits this fit, whose first `moving` nodes were moved. The first `rows` points are the data."""
    with np.errstate(all="ignore"):  # A fit that overflows changes nothing.
        state = Evaluated.at_start(fit, objective, moving)
        if not np.isfinite(state.loss):
            return last
        by_input, by_node, affine = state.linearised.parts(_determined_shares(state.linearised))
    inner, outer = by_input.sum(axis=0), by_node.sum()
    optimism = max(1 - (inner.sum() + outer + affine.sum()) / rows, LEAST_FREE_SHARE) ** -OPTIMISM_POWER
    error = optimism * float(np.mean((state.outputs - objective.points.y)[:rows] ** 2))
    # Adding 1 to each sum stands for one further weight of size 1, which keeps the quotients finite.
    inner_squares, outer_squares = (fit.inner[:moving] ** 2).sum(axis=0), fit.outer @ fit.outer
    inner_precision, outer_precision = (inner.sum() + 1) / (inner_squares.sum() + 1), (outer + 1) / (outer_squares + 1)
    # A straight node is the same function however its size is split between its inner and outer weights.
    steepness = np.clip(np.sqrt(outer_precision / inner_precision), LEAST_STEEPNESS, MOST_STEEPNESS)
    steepness = 1.0 if fit.activation.straight else float(steepness)
    factors = (inner + TYPICAL_WEIGHTS) / (inner_squares * inner_precision + TYPICAL_WEIGHTS)
    precision = (inner.sum() + outer + 1) / (inner_squares @ factors / steepness + outer_squares * steepness + 1)
    precision *= STRAIGHT_CAUTION if fit.activation.straight else SMOOTH_CAUTION
    return Prior(min(error, last.error), last.noise_share, float(precision), steepness, factors)


def _determined_shares(model: Linearisation) -> Array:
    """For each weight, how far the rows determine it and not the penalty, from 0 to 1."""
    penalties = model.penalties + LEAST_PENALTY
    if (lower := model.equations.triangle(penalties)) is None:
        return np.ones(len(penalties))
    variances = (np.tril(lapack.dtrtri(lower, lower=1)[0]) ** 2).sum(axis=0)
    shares: Array = np.nan_to_num(1 - variances * penalties).clip(0, 1)
    return shares

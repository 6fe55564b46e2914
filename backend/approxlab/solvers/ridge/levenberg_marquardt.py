"""Levenberg–Marquardt on all the weights of a `RidgeSum`, for any `Objective`.

Smooth nodes are nearly dependent, so the loss has narrow, curved valleys. Two corrections let a step follow them:
geodesic acceleration (Transtrum and Sethna 2012), and solving again for the outer weights, as in variable projection.
"""

from dataclasses import replace

import numpy as np

from approxlab.solvers.damping import Schedule, descend
from approxlab.solvers.ridge.hidden_layer import HiddenLayer
from approxlab.solvers.ridge.linearisation import Evaluated, Setting
from approxlab.solvers.ridge.objective import SQUARES, Objective
from approxlab.solvers.ridge.ridge_sum import RidgeSum

# Empirical: the damping follows this schedule, and is relative to the loss.
SCHEDULE = Schedule(first=1.0, fall=3, rise=4, tries=6, slow_gain=2e-3)
# Empirical: a run of steps starts with a damping between these, whatever the last run ended with.
LEAST_DAMPING, MOST_DAMPING = 1e-3, 1e4


def with_outer_weights(fit: RidgeSum, objective: Objective) -> RidgeSum:
    """The same nodes, with the outer weights and affine part that one Newton step from 0 gives.

    For the mean square those are the best ones.
    """
    fit = replace(fit, outer=np.zeros(len(fit.inner)), affine=np.zeros(len(fit.affine)))
    with np.errstate(all="ignore"):  # A node that overflows makes its fit infinitely bad.
        layer = HiddenLayer(fit.activation, fit.inner, objective.x, objective.rounding)
        state = Evaluated(fit, Setting(objective, objective.x, layer.heights, 0, False), layer)
        derivatives = objective.loss.derivatives(state.outputs, objective.points)
        precise = not fit.activation.straight and not objective.penalty.outer
        return state.with_outer_weights(*derivatives, penalised=True, precise=precise).fit


def minimise(
    fit: RidgeSum,
    objective: Objective,
    steps: int,
    damping: float = SCHEDULE.first,
    moving: int | None = None,
    schedule: Schedule = SCHEDULE,
) -> tuple[RidgeSum, float]:
    """The fit after at most so many steps, and the damping with which to go on.

    With `moving`, only so many of the first nodes move, which makes a step cheaper. All the outer weights change.
    """
    fit = fit if np.any(objective.penalty.inner) else fit.normalised()
    moving = len(fit.outer) if moving is None else min(moving, len(fit.outer))
    with np.errstate(all="ignore"):  # A trial that overflows has no finite loss, and is rejected.
        start = Evaluated.at_start(fit, objective, moving)
        state, damping = descend(start, _trial, schedule, steps, min(max(damping, LEAST_DAMPING), MOST_DAMPING))
    return state.fit, damping


def _trial(state: Evaluated, damping: float, _: int) -> Evaluated:
    model = state.linearised
    scales = model.scales * (state.misfit * model.curvature.sum())
    if not (solve := model.equations.solver(model.penalties + damping * scales)):
        return state
    step = -solve(model.gradient)
    trial = model.moved(step)
    setting, is_squares = state.setting, state.setting.objective.loss == SQUARES
    # Least squares whose error is large enough for float32 has wide valleys, where corrections do not repay their cost.
    if state.fit.activation.straight or model.is_sampled or (is_squares and setting.x.dtype == np.float32):
        return trial
    predicted = model.predicted(step)
    correction = -solve(model.transposed(model.curvature * (trial.outputs - predicted)))
    if correction**2 @ scales < step**2 @ scales:
        trial = model.moved(step + correction)
    # Only the mean square has best outer weights in closed form. For another loss they aim at the predicted outputs.
    pulls = model.curvature * (trial.outputs - (setting.objective.points.y if is_squares else predicted))
    return trial.with_outer_weights(pulls, model.curvature, penalised=is_squares, precise=setting.precise)

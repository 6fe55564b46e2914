"""Variable projection with geodesic acceleration (Transtrum and Sethna 2012), for smooth nodes in one variable.

Their loss lies in long curved valleys, which a straight Levenberg–Marquardt step soon leaves. A second-order
correction follows the curve. It costs half as much again, and reaches the same loss in under half as many steps.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array
from approxlab.solvers.damping import descend
from approxlab.solvers.guards import TINY
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.variable_projection import SCHEDULE, Projection, Solution, step_from
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: accelerated steps start with a stronger damping than plain ones, and each has one trial.
ACCELERATED_SCHEDULE = replace(SCHEDULE, first=1.0, tries=1)
# Empirical: σ″ is taken as a difference of slopes over this share of a step.
PROBE_SHARE = 0.02
# Empirical: the correction is at most this share of the step's length, as the second-order model means little beyond.
MOST_CORRECTION = 0.75


def accelerated_l2(nodes: HiddenNodes, points: WeightedPoints, ridge: float, steps: int) -> Solution[HiddenNodes]:
    """Move the nodes towards the nearest minimum of the loss. A step that fails counts among the `steps`."""

    def trial(current: Projection[HiddenNodes], damping: float, left: int) -> Projection[HiddenNodes]:
        return current.after(_accelerated_step(current, damping), left > 0)

    with np.errstate(all="ignore"):  # Overflow makes the loss infinite.
        start = Projection(nodes, points, ridge, steps > 0)
        return descend(start, trial, ACCELERATED_SCHEDULE, steps if len(nodes) else 0)[0].solution


def _accelerated_step(current: Projection[HiddenNodes], damping: float) -> Array:
    damped, *rotation = current.damped(damping)
    velocity = step_from(damped, damped[:, -1])
    velocity /= max(1.0, np.abs(velocity).max())
    bend = _bend_along(current, velocity)
    bend = lapack.dtpmqrt(len(damped), *rotation, bend, np.zeros(bend.shape), trans="T")[0]
    correction = step_from(damped, bend[:, 0]) / -2
    length = math.sqrt(correction @ correction / (velocity @ velocity + TINY))
    return velocity + correction * min(1.0, MOST_CORRECTION / (length + TINY)) if length < math.inf else velocity


def _bend_along(current: Projection[HiddenNodes], velocity: Array) -> Array:
    """The fit's second derivative along a step, with the outer weights following, in the Jacobian's coordinates."""
    nodes, points, a = current.basis, current.points, current.weights[1:]
    m, activation, z = len(nodes), nodes.activation.for_solvers, nodes.arguments(points.u)
    slopes, (slide, steepen) = current.tangents[:m], velocity.reshape(2, m)
    rate = slide[:, None] + steepen[:, None] * z  # Of each argument. Its own rate is steepen × (rate + slide).
    ahead = z + PROBE_SHARE * rate
    curvature = (activation.slope(ahead, activation(ahead)) - slopes) * (rate / PROBE_SHARE)
    a_rate = -current.weights_for(current.factors[: m + 1, m + 1 : -1] @ (velocity.reshape(2, m) * a).ravel())[1:]
    second = a @ curvature + (a * steepen + 2 * a_rate) @ (slopes * rate) + (a * steepen * slide) @ slopes
    column = np.zeros((len(current.factors), 1))
    column[: len(second), 0] = second * points.roots
    rotated: Array = lapack.dgemqrt(current.factors, current.reflectors, column, trans="T")[0]
    return rotated[m + 1 : 3 * m + 2]

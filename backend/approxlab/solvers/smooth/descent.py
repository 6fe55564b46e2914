"""Variable projection with geodesic acceleration (Transtrum and Sethna 2012), for smooth nodes in one variable.

Their loss lies in long curved valleys, which a straight Levenberg–Marquardt step soon leaves. A second-order
correction follows the curve. It costs half as much again, and reaches the same loss in under half as many steps.
"""

import math

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array
from approxlab.solvers.guards import TINY
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.variable_projection import (
    DAMPING_FALL,
    DAMPING_RISE,
    HOPELESS_DAMPING,
    MOST_SLOW_STEPS,
    SLOW_GAIN,
    Projection,
    Solution,
    step_from,
)
from approxlab.solvers.weighted_points import WeightedPoints

# All of these are empirical.
FIRST_DAMPING = 1.0  # Relative to the loss.
PROBE_SHARE = 0.02  # Of a step: σ″ is a difference of slopes over this distance.
MOST_CORRECTION = 0.75  # Of the step's length. Beyond it the second-order model means little.


def accelerated_l2(nodes: HiddenNodes, points: WeightedPoints, ridge: float, steps: int) -> Solution[HiddenNodes]:
    """Move the nodes towards the nearest minimum of the loss. A step that fails counts among the `steps`."""
    damping, slow_steps = FIRST_DAMPING, 0
    with np.errstate(all="ignore"):  # Overflow makes the loss infinite.
        current = Projection(nodes, points, ridge, steps > 0)
        for left in reversed(range(steps if len(nodes) else 0)):
            if slow_steps >= MOST_SLOW_STEPS or damping > HOPELESS_DAMPING or current.loss == math.inf:
                break
            trial = current.after(_accelerated_step(current, damping), left > 0)
            if trial.loss < current.loss:
                slow_steps = slow_steps + 1 if trial.loss > (1 - SLOW_GAIN) * current.loss else 0
                current, damping = trial, damping / DAMPING_FALL
            else:
                damping *= DAMPING_RISE
    return current.solution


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

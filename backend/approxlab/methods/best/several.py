"""The best fit in several variables: choose nodes greedily from a random pool, and move them together between rounds.

All the numbers here are empirical.
"""

from dataclasses import replace

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.best.options import Effort
from approxlab.methods.best.smooth import FREE_WEIGHTS_RIDGE, SMALL_WEIGHTS_RIDGE
from approxlab.methods.discretisation import scattered
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import STEP, Activation
from approxlab.model.network import Network
from approxlab.solvers.guards import ROUNDING, TINY
from approxlab.solvers.ridge.greedy import greedy_choice
from approxlab.solvers.ridge.nodes import RidgeNodes
from approxlab.solvers.variable_projection import Solution, minimise_l2, minimise_sup, solve
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.field import SELECTING, Field, sobol

# The points.
PLANE_POINTS, SPACE_POINTS, POINTS_PER_NODE = 1_024, 2_048, 8  # To fit: in two variables, in more, and at least.
CHECK_POINTS, GRADIENT_POINTS = 2_048, 128
MOST_SUP_DIMENSION = 3  # In more variables the points are too sparse to find the greatest error, so l2 stands in.
OVERHANG = 0.06  # In sup norm, the points are stretched this far beyond each face, and clipped onto it.

# The rounds.
ROUND_WIDTHS = (1, 4, 12, 32)
LEAST_GROWTH = 1.3  # A round is skipped if the final width is within this factor of its own.
EXPECTED_GAIN = 10  # A round's ridge is set for an error this many times smaller than the last round's.
ENOUGH_FOR_SMALL_WEIGHTS = 1e-8
LEAST_SINGULAR_VALUE = 1e-6  # Of the gradients, over the greatest. Along weaker directions the target is constant.
MOST_PARAMETERS = 420  # That are moved at once. A step costs the square of this.
PARAMETER_ITERATIONS, LEAST_ITERATIONS, MOST_ITERATIONS = 1_500, 3, 12  # The first bounds steps × parameters.

# The pool of candidates.
LEAST_POOL, POOL_PER_NODE = 768, 2
CANDIDATES_PER_AXIS = 8  # At most one candidate in this many points along an axis.
JITTER = 1e-12  # It gives a direction to a gradient of 0.
GENTLEST_SLOPE, STEEPEST_SLOPES, STRAIGHT_SLOPE = 0.7, {"local": 12, "wave": 30, "growth": 6}, 4
MOST_COUNTED_RESIDUAL = 10


def several_fit(
    field: Field, activation: Activation, norm: str, free: bool, width: int, effort: Effort = "normal"
) -> Network:
    """At most `width` nodes. `free` allows weights too large for float32."""
    scaling, d = Scaling.of(field), field.dimension
    norm = norm if d <= MOST_SUP_DIMENSION else "l2"
    points = scattered(field, scaling, max(PLANE_POINTS if d == 2 else SPACE_POINTS, POINTS_PER_NODE * width))
    if norm == "sup":  # The greatest error tends to lie on the boundary.
        points = _values_at(field, scaling, np.clip((1 + 2 * OVERHANG) * points.u - OVERHANG, 0, 1))
    checks = _values_at(field, scaling, sobol(d, CHECK_POINTS, SELECTING))
    gradients = field.gradients(points.u[:GRADIENT_POINTS]) / scaling.span
    # The active subspace: the directions in which the target varies, strongest first.
    _, strengths, active = np.linalg.svd(gradients, full_matrices=False)
    active = active[: max(1, int((strengths > LEAST_SINGULAR_VALUE * strengths[0]).sum()))]
    random, relative_ridge = np.random.default_rng(0), FREE_WEIGHTS_RIDGE if free else SMALL_WEIGHTS_RIDGE

    def error(solution: Solution[RidgeNodes]) -> float:
        return checks.size_of(solution(checks.u) - checks.y, norm)

    best = solution = solve(RidgeNodes(activation, np.empty((0, d)), np.empty(0)), points, 1.0)
    for size in [*(size for size in ROUND_WIDTHS if LEAST_GROWTH * size < width), width]:
        ridge = max(relative_ridge * solution.loss**0.5 / EXPECTED_GAIN, ROUNDING)
        pool = _pool(activation, gradients, points, solution, max(LEAST_POOL, POOL_PER_NODE * size), random)
        nodes = greedy_choice(solution.basis, pool, points, size - len(solution.basis))
        axes = active[: max(0, MOST_PARAMETERS // max(len(nodes), 1) - 1)]
        options = [solve(nodes, points, ridge)]
        if activation is not STEP and 0 < len(nodes) <= MOST_PARAMETERS // 2:
            parameters = len(nodes) * (len(axes) + 1)
            iterations = int(np.clip(PARAMETER_ITERATIONS / parameters, LEAST_ITERATIONS, MOST_ITERATIONS))
            options.append(minimise_l2(replace(nodes, turning_axes=axes), points, ridge, iterations))
            if norm == "sup" and size == width:
                options.append(minimise_sup(options[-1], points, ridge, iterations // 2 + 1))
        solution = min(options, key=error)
        best = min(best, solution, key=error)
        if error(best) <= (ROUNDING if free else ENOUGH_FOR_SMALL_WEIGHTS):
            break
    return scaling.network(activation, best.basis.w, best.basis.b, best.a, best.c)


def _values_at(field: Field, scaling: Scaling, u: Array) -> WeightedPoints:
    return WeightedPoints.even(u, scaling.scaled(field.values_in_unit_box(u)))


def _pool(
    activation: Activation,
    gradients: Array,
    points: WeightedPoints,
    last: Solution[RidgeNodes],
    count: int,
    random: np.random.Generator,
) -> RidgeNodes:
    """`count` random nodes. Half point along the target's own gradients, and they bend where `last` fits badly."""
    d, on_axes = gradients.shape[1], count // CANDIDATES_PER_AXIS
    directions = random.normal(size=(count, d))
    own = gradients[random.integers(len(gradients), size=count // 2)] * random.choice([-1, 1], (count // 2, 1))
    directions[: count // 2] = own + JITTER * np.abs(gradients).max() * directions[: count // 2]
    directions[:d][:on_axes] = np.eye(d)[:on_axes]
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), TINY)
    steepest = STEEPEST_SLOPES[activation.character]
    slopes = np.exp(random.uniform(np.log(GENTLEST_SLOPE), np.log(steepest), (count, 1))) * activation.pace
    w = directions * (STRAIGHT_SLOPE if activation.straight else slopes)
    residuals = np.abs(np.nan_to_num(last(points.u) - points.y)).clip(0, MOST_COUNTED_RESIDUAL) + TINY
    centres = points.u[random.choice(len(residuals), count, p=residuals / residuals.sum())]
    if activation.character == "growth":
        centres = (w > 0) * 1.0  # The corner where the node is largest, so that it cannot overflow.
    return RidgeNodes(activation, w, -(w * centres).sum(axis=1))

"""The best fit in several variables: choose nodes greedily from a pool, and move them together between rounds."""

from dataclasses import replace

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.discretisation import scattered
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import STEP, Activation
from approxlab.model.network import Network
from approxlab.solvers.ridge.greedy import Planes, greedy_choice
from approxlab.solvers.variable_projection import Solution, descend, level, solve
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.field import SELECTING, Field, sobol

POOL = 768
MOST_MOVES = 420  # Nodes × the ways in which each may move. A step costs the square of this.


def several_fit(field: Field, activation: Activation, norm: str, free: bool, width: int) -> Network:
    scaling, d = Scaling.of(field), field.dimension
    samples = scattered(field, scaling, max(1_024 if d == 2 else 2_048, 8 * width))
    if norm == "sup" and d <= 3:
        samples = _with_boundary(field, scaling, samples)
    u = sobol(d, 2_048, SELECTING)
    checks = WeightedPoints.even(u, scaling.level(field(field.place(u))))
    gradients = field.gradients(samples.u[:128]) / scaling.span
    _, strengths, principal = np.linalg.svd(gradients, full_matrices=False)
    principal = principal[: max(1, int((strengths > 1e-6 * strengths[0]).sum()))]
    random = np.random.default_rng(0)

    def error(solution: Solution[Planes]) -> float:
        return checks.size_of(solution(checks.u) - checks.y, norm if d <= 3 else "l2")

    best = solution = solve(Planes(activation, np.empty((0, d)), np.empty(0)), samples, 1.0)
    for size in [*(size for size in (1, 4, 12, 32) if 1.3 * size < width), width]:
        ridge = max((1e-8 if free else 3e-4) * solution.loss**0.5 / 10, 1e-14)
        pool = _pool(activation, gradients, samples, solution, max(POOL, 2 * size), random)
        planes = greedy_choice(solution.basis, pool, samples, size - len(solution.basis))
        freedom = principal[: max(0, MOST_MOVES // max(len(planes), 1) - 1)]
        options = [solve(planes, samples, ridge)]
        if activation is not STEP and 0 < len(planes) <= MOST_MOVES // 2:
            iterations = int(np.clip(1_500 / (len(planes) * (len(freedom) + 1)), 3, 12))
            options.append(descend(replace(planes, freedom=freedom), samples, ridge, iterations))
            if norm == "sup" and size == width and d <= 3:
                options.append(level(options[-1], samples, ridge, iterations // 2 + 1))
        solution = min(options, key=error)
        best = min(best, solution, key=error)
        if error(best) <= (1e-14 if free else 1e-8):
            break
    return scaling.network(activation, best.basis.w, best.basis.b, best.a, best.c)


def _with_boundary(field: Field, scaling: Scaling, samples: WeightedPoints) -> WeightedPoints:
    """The worst error gathers at the edges and corners, so stretch the points until some lie on them."""
    u = np.clip(1.12 * samples.u - 0.06, 0, 1)
    return WeightedPoints.even(u, scaling.level(field(field.place(u))))


def _pool(
    activation: Activation,
    gradients: Array,
    samples: WeightedPoints,
    last: Solution[Planes],
    count: int,
    random: np.random.Generator,
) -> Planes:
    """Half of the directions are the target's own gradients. Nodes pass through points that are fitted badly."""
    d = gradients.shape[1]
    directions = random.normal(size=(count, d))
    own = gradients[random.integers(len(gradients), size=count // 2)] * random.choice([-1, 1], (count // 2, 1))
    directions[: count // 2] = own + 1e-12 * np.abs(gradients).max() * directions[: count // 2]
    directions[:d][: count // 8] = np.eye(d)[: count // 8]
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-300)
    steepest = {"local": 12, "wave": 30, "growth": 6}[activation.character]
    slopes = np.exp(random.uniform(np.log(0.7), np.log(steepest), (count, 1))) * activation.pace
    w = directions * (4 if activation.straight else slopes)
    misses = np.abs(np.nan_to_num(last(samples.u) - samples.y)).clip(0, 10) + 1e-300
    through = samples.u[random.choice(len(misses), count, p=misses / misses.sum())]
    if activation.character == "growth":
        through = (w > 0) * 1.0
    return Planes(activation, w, -(w * through).sum(axis=1))

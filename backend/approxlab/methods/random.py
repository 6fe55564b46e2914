"""Random features: draw the hidden nodes without looking at the target, and fit only the outer weights."""

import numpy as np

from approxlab.arrays import Array
from approxlab.methods.discretisation import cells_of, observed, quadrature, scattered
from approxlab.methods.method import Fit, Method, NoOptions, Task, Widths
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import Activation
from approxlab.solvers.ridge.nodes import RidgeNodes
from approxlab.solvers.variable_projection import solve
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data

RIDGE = 1e-9
EXPLANATION = r"""Draw $m = %d$ hidden nodes blindly, and fit only the outer weights:

$$\min_{a,c}\ \Big\|\,c + \sum_j a_j\,\sigma(w_j \cdot x + b_j) - g\,\Big\|_2$$

That is linear least squares. No error is promised: a node helps only if it happens to land where $g$ needs one."""


def random_nodes(
    activation: Activation, dimension: int, width: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """On the unit box. A wider draw starts with the narrower one, and its later nodes are steeper."""
    for_directions, for_the_rest = random.spawn(2)
    directions, luck = (
        for_directions.normal(size=(width, dimension)),
        for_the_rest.random((width, dimension + 1)),
    )
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    detail = (np.arange(width) + 1.0) ** (1 / dimension)
    reach = {"local": 2 + 0.6 * detail, "wave": 3 + 3 * detail, "growth": 2 + np.sqrt(detail)}[activation.character]
    steepness = 1.0 if activation.straight or activation.polynomial is not None else reach * (0.3 + 0.7 * luck[:, 0])
    w = directions * np.reshape(steepness * activation.pace, (-1, 1))
    through = (w > 0) * 1.0 if activation.character == "growth" else luck[:, 1:]
    return w, -(w * through).sum(axis=1)


def build(task: Task[NoOptions]) -> Fit:
    target, activation = task.target, task.activation
    scaling = Scaling.of(target)
    w, b = random_nodes(activation, target.dimension, task.width, task.random())
    if isinstance(target, Curve):
        centres = np.clip(scaling.x(-b / w[:, 0]), target.lo, target.hi)
        even = np.linspace(target.lo, target.hi, 2 * task.width)
        samples = quadrature(target, scaling, np.unique(np.concatenate([cells_of(target, 300), centres, even])))
    elif isinstance(target, Data):
        samples = observed(target, scaling).pooled(4_000)
    else:
        samples = scattered(target, scaling, 1_024 + 6 * task.width)
    samples = WeightedPoints(samples.u.reshape(len(samples.y), -1), samples.y, samples.weights)
    solution = solve(RidgeNodes(activation, w, b), samples, RIDGE)
    return Fit(scaling.network(activation, w, b, solution.a, solution.c), EXPLANATION % task.width)


METHOD = Method(
    name="random",
    title="Random",
    summary="Random hidden nodes, with least squares for the outer weights.",
    build=build,
    options=NoOptions,
    most_width=lambda *_: 1_024,
    sizes=("width",),
    is_random=True,
    cost=lambda task: (500 + task.width**2 / 12) * (1 if task.target.dimension == 1 else 4),
    norm="l2",
    widths=lambda *_: Widths(curve=((1, 2, 4, 8), (16, 32, 64), (128,))),
)

"""Pools of nodes to choose from, each a row [b, w]."""

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.guards import TINY
from approxlab.solvers.ridge.function.box_problem import BoxProblem, Spike
from approxlab.solvers.ridge.ridge_sum import RidgeSum, through, unit
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: adding this little noise gives a direction to a gradient of 0, and a length to a spacing of 0.
JITTER = 1e-12
# Empirical: a smooth node's slope is drawn from between the first number and its character's, divided by √d.
GENTLEST_SLOPE, STEEPEST_SLOPES = 0.25, {"local": 8.5, "wave": 20, "growth": 4}
# Empirical: steep nodes gain most at first, and then stall. So in two variables the steepest is only this times the
# square root of the target's sharpest bend, within a factor of 3 of its character's.
SLOPE_PER_BEND = 1.5
# Empirical: a larger residual than this draws no more nodes, so that one overflow cannot take them all.
MOST_COUNTED_RESIDUAL = 10
# Empirical: a ridge across a spike reaches this many of the spike's radii to each side.
HAT_REACH = 1.2
# Empirical: the input of a smooth node across a spike rises by this much over the spike's radius.
STAR_SLOPE = 1.5
# Empirical: on a narrow feature, one node in so many is made as steep as the points there are dense.
NEIGHBOURLY_SHARE = 4
# Empirical: that density is judged by the distance to so many neighbours.
NEIGHBOURS = 8


def random_nodes(
    problem: BoxProblem, fit: RidgeSum, points: WeightedPoints, count: int, random: np.random.Generator
) -> Array:
    """Nodes that bend where `fit` is bad. Half point along the target's own gradients."""
    w = directions(problem, count, random)
    residuals = np.abs(np.nan_to_num(fit(points.u) - points.y)).clip(0, MOST_COUNTED_RESIDUAL) + TINY
    centres = points.u[random.choice(len(residuals), count, p=residuals / residuals.sum())]
    activation = problem.activation
    if not activation.straight:
        steepest = max(STEEPEST_SLOPES[activation.character] / np.sqrt(problem.dimension), 2 * GENTLEST_SLOPE)
        if problem.dimension == 2 and activation.character == "local":
            bend = np.abs(problem.curvatures[1]).max()
            steepest = np.clip(SLOPE_PER_BEND * np.sqrt(bend), steepest / 3, steepest)
        slopes = np.exp(random.uniform(np.log(GENTLEST_SLOPE), np.log(steepest), count))
        if len(problem.features) and activation.character == "local":
            some = slice(None, None, NEIGHBOURLY_SHARE)
            slopes[some] = np.maximum(slopes[some], 1 / _spacing(centres[some], points.u))
        w *= activation.pace * slopes[:, None]
    if activation.character == "growth":  # Its input is at most 0 on the whole box, so that it cannot overflow.
        return np.column_stack([-np.abs(w @ problem.axes).sum(axis=1), w])
    return through(centres, w)


def directions(problem: BoxProblem, count: int, random: np.random.Generator) -> Array:
    """Unit vectors: every other one is a gradient of the target, up to sign, and the rest are random."""
    w, gradients = random.normal(size=(count, problem.dimension)), problem.gradients
    own = gradients[random.integers(len(gradients), size=len(w[::2]))] * np.sign(w[::2, :1])
    w[::2] = own + JITTER * (np.abs(gradients).max() or 1.0) * w[::2]
    return unit(w)


def hessian_nodes(problem: BoxProblem, count: int, random: np.random.Generator) -> Array:
    """Kinks across the directions in which the target bends. As in one variable, their density goes with √|g″|."""
    v, eigenvalues, eigenvectors = problem.curvatures
    chances = np.sqrt(np.abs(eigenvalues)).ravel() + TINY
    point, which = np.divmod(random.choice(len(chances), count, p=chances / chances.sum()), problem.dimension)
    return through(v[point], eigenvectors[point, :, which] * random.choice([-1, 1], (count, 1)))


def written_nodes(problem: BoxProblem) -> Array:
    """The target's own affine forms, facing both ways. A kink or a jump of the target lies exactly on one of them."""
    forms = problem.forms
    if problem.activation.straight:
        forms = forms / np.linalg.norm(forms[:, 1:], axis=1, keepdims=True)
    return np.vstack([forms, -forms])


def star_nodes(problem: BoxProblem, spike: Spike, count: int, random: np.random.Generator) -> Array:
    """Narrow ridges that cross at a spike, and so add up there and nowhere else.

    A ridge takes two nodes that level off, or three others. None helps alone, so a greedy choice would miss them.
    """
    activation = problem.activation
    levels_off = activation.tails is not None and not activation.tails.right[0]
    offsets = spike.radius * np.array([-1.0, 1.0] if levels_off else [-HAT_REACH, 0.0, HAT_REACH])
    ridges = count // len(offsets)
    angles = np.pi * np.arange(ridges) / ridges
    in_plane = np.column_stack([np.cos(angles), np.sin(angles)])
    w = in_plane if problem.dimension == 2 else unit(random.normal(size=(ridges, problem.dimension)))
    w = w.repeat(len(offsets), axis=0)
    slope = 1.0 if activation.straight else STAR_SLOPE * activation.pace / spike.radius
    return slope * np.column_stack([np.tile(offsets, ridges) - w @ spike.centre, w])


def _spacing(centres: Array, v: Array) -> Array:
    """The distance within which each centre has several of the points v."""
    squares = sum((centres[:, axis, None] - v[:, axis]) ** 2 for axis in range(v.shape[1]))
    spacing: Array = np.sqrt(np.partition(squares, NEIGHBOURS, axis=1)[:, NEIGHBOURS]) + JITTER
    return spacing

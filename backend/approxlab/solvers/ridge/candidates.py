"""Pools of nodes to choose from, each a row [b, w]."""

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.guards import TINY
from approxlab.solvers.ridge.problem import Problem, Spike
from approxlab.solvers.ridge.ridge_sum import RidgeSum
from approxlab.solvers.weighted_points import WeightedPoints

# All of these are empirical.
JITTER = 1e-12  # It gives a direction to a gradient of 0.
GENTLEST_SLOPE, STEEPEST_SLOPES = 0.35, {"local": 8.5, "wave": 20, "growth": 4}  # The steepest is divided by √d.
MOST_COUNTED_RESIDUAL = 10
HAT_REACH, STAR_SLOPE = 1.2, 1.5  # In units of a spike's radius.
NEIGHBOURS, NEIGHBOURLY_SHARE = 8, 4  # On a narrow feature, one node in so many is as steep as its points are dense.


def random_nodes(
    problem: Problem, fit: RidgeSum, points: WeightedPoints, count: int, random: np.random.Generator
) -> Array:
    """Nodes that bend where `fit` is bad. Half point along the target's own gradients."""
    w = directions(problem, count, random)
    residuals = np.abs(np.nan_to_num(fit(points.u) - points.y)).clip(0, MOST_COUNTED_RESIDUAL) + TINY
    centres = points.u[random.choice(len(residuals), count, p=residuals / residuals.sum())]
    activation = problem.activation
    if not activation.straight:
        steepest = max(STEEPEST_SLOPES[activation.character] / np.sqrt(problem.dimension), 2 * GENTLEST_SLOPE)
        slopes = np.exp(random.uniform(np.log(GENTLEST_SLOPE), np.log(steepest), count))
        if len(problem.features) and activation.character == "local":
            some = slice(None, None, NEIGHBOURLY_SHARE)
            slopes[some] = np.maximum(slopes[some], 1 / _spacing(centres[some], points.u))
        w *= activation.pace * slopes[:, None]
    if activation.character == "growth":  # Its input is at most 0 on the whole box, so that it cannot overflow.
        return np.column_stack([-np.abs(w @ problem.axes).sum(axis=1), w])
    return through(centres, w)


def directions(problem: Problem, count: int, random: np.random.Generator) -> Array:
    """Unit vectors: every other one is a gradient of the target, up to sign, and the rest are random."""
    w, gradients = random.normal(size=(count, problem.dimension)), problem.gradients
    own = gradients[random.integers(len(gradients), size=len(w[::2]))] * np.sign(w[::2, :1])
    w[::2] = own + JITTER * (np.abs(gradients).max() or 1.0) * w[::2]
    return unit(w)


def hessian_nodes(problem: Problem, count: int, random: np.random.Generator) -> Array:
    """Kinks across the directions in which the target bends. As in one variable, their density goes with √|g″|."""
    v, eigenvalues, eigenvectors = problem.curvatures
    chances = np.sqrt(np.abs(eigenvalues)).ravel() + TINY
    point, which = np.divmod(random.choice(len(chances), count, p=chances / chances.sum()), problem.dimension)
    return through(v[point], eigenvectors[point, :, which] * random.choice([-1, 1], (count, 1)))


def written_nodes(problem: Problem) -> Array:
    """The target's own affine forms, facing both ways. A kink or a jump of the target lies exactly on one of them."""
    forms = problem.forms
    if problem.activation.straight:
        forms = forms / np.linalg.norm(forms[:, 1:], axis=1, keepdims=True)
    return np.vstack([forms, -forms])


def star_nodes(problem: Problem, spike: Spike, count: int, random: np.random.Generator) -> Array:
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


def through(centres: Array, w: Array) -> Array:
    return np.column_stack([-(w * centres).sum(axis=1), w])


def unit(w: Array) -> Array:
    scaled: Array = w / np.maximum(np.linalg.norm(w, axis=1, keepdims=True), TINY)
    return scaled


def _spacing(centres: Array, v: Array) -> Array:
    """The distance within which each centre has several of the points v."""
    squares = sum((centres[:, axis, None] - v[:, axis]) ** 2 for axis in range(v.shape[1]))
    spacing: Array = np.sqrt(np.partition(squares, NEIGHBOURS, axis=1)[:, NEIGHBOURS]) + JITTER
    return spacing

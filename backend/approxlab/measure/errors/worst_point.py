"""Searching a box for the point where |f − g| is largest. All points here are in the unit box.

The worst error lies on a face or at a corner far more often than inside, and no Sobol point lands there. So the
search scores faces and corners too, and then climbs from many of the worst points at once. After each stage it keeps
only the best climbers (successive halving). Its random moves are seeded, so the result is always the same.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array

Sizes = Callable[[Array], Array]  # From rows of points to |f − g| at each.


@dataclass(frozen=True)
class SearchPlan:
    stages: tuple[tuple[int, int], ...]  # For each stage, its numbers of climbers and of rounds, at full effort.
    moves: int  # Each climber tries this many moves in a round.
    shrinkage: float  # A climber's steps shrink by this factor after a round with no gain.
    seed: int


# The constants below are empirical.
# Every network gets this search.
FIRST_SEARCH = SearchPlan(((256, 6), (64, 10), (16, 16), (4, 24)), moves=12, shrinkage=0.6, seed=0)
# This longer search is for when no proof is tight. A minimax fit has thousands of peaks of about one height, and the
# tallest is often narrow.
WIDE_SEARCH = SearchPlan(((1_024, 14), (320, 22), (80, 40), (12, 70)), moves=7, shrinkage=0.75, seed=1)
# To get points on the faces, samples are stretched from the centre by these factors, and clipped to the box.
STRETCHES = (1.15, 1.6, 4.0)
# This many samples are stretched by each factor, and at most this many corners are tried.
BOUNDARY_POINTS = 2_048
# In many variables a climber's steps start at the first length. They never grow past the second.
FIRST_RADIUS, LARGEST_RADIUS = 0.15, 0.5
# A climber's steps grow by this factor after a round in which it rose.
GROWTH = 1.3
# In up to this many variables the samples are dense, so climbers are fewer and start with shorter steps.
FEW_VARIABLES = 3
# In so few variables, this share of the climbers is enough.
FEW_VARIABLES_SHARE = 0.25
# From one given point, climbers start with steps of these lengths, and go on for this many rounds.
NEAR_RADII, NEAR_ROUNDS = np.geomspace(1e-2, 1e-8, 5), 24


def worst_point(sizes_at: Sizes, u: Array, sizes: Array, effort: float, plan: SearchPlan) -> tuple[Array, float]:
    """The worst point found and its error, from the samples u and their `sizes`. `effort` is at most 1."""
    random, dimension = np.random.default_rng(plan.seed), u.shape[1]
    boundary = _on_boundary(u[: max(int(effort * BOUNDARY_POINTS), 1)], random)
    u, sizes = np.vstack([u, boundary]), np.append(sizes, sizes_at(boundary))
    radii = np.full(len(u), FIRST_RADIUS if dimension > FEW_VARIABLES else len(u) ** (-1 / dimension) * 2)
    share = effort * (1 if dimension > FEW_VARIABLES else FEW_VARIABLES_SHARE)
    for climbers, rounds in plan.stages:
        best = np.argsort(-sizes, kind="stable")[: max(int(share * climbers), 2)]
        u, sizes, radii = u[best], sizes[best], radii[best]
        for _ in range(rounds):
            u, sizes, radii = _climbed(sizes_at, u, sizes, radii, random, plan)
    return u[sizes.argmax()], float(sizes.max())


def top_near(sizes_at: Sizes, u: Array, size: float) -> tuple[Array, float]:
    """The top of the peak that the point u is on, however narrow that peak is."""
    random = np.random.default_rng(0)
    radii: Array = NEAR_RADII
    points, sizes = np.tile(u, (len(radii), 1)), np.full(len(radii), size)
    for _ in range(NEAR_ROUNDS):
        points, sizes, radii = _climbed(sizes_at, points, sizes, radii, random, FIRST_SEARCH)
    return points[sizes.argmax()], float(sizes.max())


def _on_boundary(u: Array, random: np.random.Generator) -> Array:
    count, dimension = u.shape
    if 2**dimension <= count:
        corners = (np.arange(2**dimension)[:, None] >> np.arange(dimension)) & 1
    else:
        corners = random.integers(2, size=u.shape)
    faces = [np.clip(0.5 + stretch * (u - 0.5), 0, 1) for stretch in STRETCHES]
    return np.unique(np.vstack([corners, *faces]), axis=0)


def _climbed(
    sizes_at: Sizes, u: Array, sizes: Array, radii: Array, random: np.random.Generator, plan: SearchPlan
) -> tuple[Array, Array, Array]:
    """One round. Half the moves are small steps in many coordinates, and the rest change just one or two."""
    count, dimension = u.shape
    shape, half = (count, plan.moves, dimension), plan.moves // 2
    steps = radii[:, None, None] * random.standard_normal(shape)
    few = random.integers(dimension, size=(count, plan.moves, 2, 1)) == np.arange(dimension)
    steps[:, half:] *= few[:, half:].any(axis=2)
    # A step along a face or an edge must stay on it, or most would fall off the ridge that leads to the top.
    steps[:, : half // 2] *= ((u > 0) & (u < 1))[:, None]
    tries = u[:, None] + steps
    # Two moves send one coordinate anywhere, or to a face. That is how a climber gets to another corner.
    tries[:, -2:] = np.where(few[:, -2:, 0], 2 * random.random((count, 2, dimension)) - 0.5, u[:, None])
    tries = np.clip(tries, 0, 1)
    found = sizes_at(tries.reshape(-1, dimension)).reshape(count, plan.moves)
    rows, best = np.arange(count), found.argmax(axis=1)
    gained = found[rows, best] > sizes
    radii = np.minimum(radii * np.where(gained, GROWTH, plan.shrinkage), LARGEST_RADIUS)
    return np.where(gained[:, None], tries[rows, best], u), np.where(gained, found[rows, best], sizes), radii

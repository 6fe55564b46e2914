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
class Plan:
    stages: tuple[tuple[int, int], ...]  # The climbers and the rounds of each, at full effort.
    moves: int  # That each climber tries in a round.
    shrinkage: float  # Of a climber's radius, after a round with no gain.
    seed: int


# All of these are empirical.
FIRST_SEARCH = Plan(((256, 6), (64, 10), (16, 16), (4, 24)), moves=12, shrinkage=0.6, seed=0)
# A minimax fit has thousands of peaks of about one height. The tallest is often narrow, and takes many climbers.
WIDE_SEARCH = Plan(((1_024, 14), (320, 22), (80, 40), (12, 70)), moves=7, shrinkage=0.75, seed=1)
STRETCHES = (1.15, 1.6, 4.0)  # Of the box about its centre. Points that then fall outside are moved onto its faces.
BOUNDARY_POINTS = 2_048  # For each stretch, and the most corners.
FIRST_RADIUS, LARGEST_RADIUS = 0.15, 0.5
GROWTH = 1.3  # Of a climber's radius, after a round with a gain.
FEW_VARIABLES = 3  # Up to here the samples are dense, and this share of the climbers is enough:
FEW_VARIABLES_SHARE = 0.25
NEAR_RADII, NEAR_ROUNDS = np.geomspace(1e-2, 1e-8, 5), 24  # Of the climbers that start from one given point.


def worst_point(sizes_at: Sizes, u: Array, sizes: Array, effort: float, plan: Plan) -> tuple[Array, float]:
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
    sizes_at: Sizes, u: Array, sizes: Array, radii: Array, random: np.random.Generator, plan: Plan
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

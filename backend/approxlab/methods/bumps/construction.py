"""Bumps: cut the box into k^d cells, and give each a bump that is 1 on the cell and 0 a distance γ away.

    t(z)    = [σ(z−u+γ) − σ(z−u) − σ(z−v) + σ(z−v−γ)] / γ      1 on [u, v], from four ReLUs
    bump(x) = σ(Σ_i t_i(x_i) − (d−1))                           a product of indicators, without multiplying
    f(x)    = Σ_cells α · bump(x)                               α = g(the cell's centre)

The l1 error is at most ω, the most that g differs from α within a cell, plus what the bumps' skirts add outside
their cells: Σ|α|·((1/k + 2γ)^d − k^−d). Lengths are shares of the box's sides.
"""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import IDENTITY, RELU
from approxlab.model.network import Layer, Network

# In one variable the second layer only passes each t on. Empirical: past this many cells, its k × 4k weights are
# too many to be worth keeping.
MOST_CELLS_IN_DEPTH = 128
# Empirical: a bump whose skirts are wider than this share of a cell's side no longer looks like its cell.
WIDEST_SKIRT = 0.25


@dataclass(frozen=True, eq=False)
class Bumps:
    k: int
    gamma: float
    heights: Array  # α for each cell, with the first variable changing fastest.


def node_count(k: int, d: int) -> int:
    """Four ReLUs for each of the k intervals of each variable, which the cells share, and one for each cell."""
    return int(4 * d * k + k**d)


def has_second_layer(k: int, d: int) -> bool:
    return d > 1 or k <= MOST_CELLS_IN_DEPTH


def network_of(domain: Array, bumps: Bumps) -> Network:
    d, k, gamma = len(domain), bumps.k, bumps.gamma

    # Layer one: the four ReLUs of t, for each interval [u, v] of each variable.
    u, v = np.arange(k) / k, np.arange(1, k + 1) / k
    corners, signs = np.column_stack([u - gamma, u, v, v + gamma]).ravel(), np.array([1, -1, -1, 1]) / gamma
    sides = np.ptp(domain, axis=1)
    first = Layer(
        np.repeat(np.diag(1 / sides), 4 * k, axis=0), (-corners - (domain[:, 0] / sides)[:, None]).ravel(), RELU
    )
    if not has_second_layer(k, d):
        return Network((first, Layer(np.outer(bumps.heights, signs).reshape(1, -1), np.zeros(1), IDENTITY)))

    # Layer two: each cell adds up its own t in every variable, and subtracts d − 1.
    cells, weights = np.arange(k**d), np.zeros((k**d, d, k, 4))
    for i in range(d):
        weights[cells, i, cells // k**i % k] = signs
    second = Layer(weights.reshape(k**d, -1), np.full(k**d, 1.0 - d), RELU)

    # The output: Σ α · bump.
    return Network((first, second, Layer(bumps.heights[None], np.zeros(1), IDENTITY)))


def skirts_error(mean_height: float, gamma: float, k: int, d: int) -> float:
    """Σ|α|·((1/k + 2γ)^d − k^−d), which is mean|α|·((1 + 2γk)^d − 1)."""
    return mean_height * math.expm1(d * math.log1p(2 * gamma * k))


def gamma_for(error: float, mean_height: float, k: int, d: int) -> float:
    """A γ whose skirts add at most this error: `skirts_error`, solved for γ."""
    return min(math.expm1(math.log1p(error / mean_height) / d) / 2 if mean_height else 1.0, WIDEST_SKIRT) / k

"""Least squares by separate pieces, constant or straight, by dynamic programming (Bellman 1961).

The work grows with the square of the number of places where a piece may end, so only a few hundred are offered.
The constant and the linear solvers both start from the result.
"""

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: straight pieces may end at so many places.
PLACES_FOR_LINES = 100
# Empirical: constant pieces may end at so many places, or at the second number for each piece if that is more.
LEAST_PLACES_FOR_CONSTANTS, PLACES_PER_CONSTANT = 160, 3
# Derived: a smaller weighted variance of u is rounding error, so the piece gets no slope.
LEAST_SPREAD = 1e-14


def best_partition(points: WeightedPoints, pieces: int, degree: int) -> Array:
    """The edges, from 0 to 1, of the best constant (degree 0) or straight (degree 1) pieces. They need not join."""
    u, y, weights = points.u, points.y, points.weights
    allowed = np.concatenate([[0], 1 + np.flatnonzero(np.diff(u)), [len(u)]])
    offered = PLACES_FOR_LINES if degree else max(LEAST_PLACES_FOR_CONSTANTS, PLACES_PER_CONSTANT * pieces)
    places = allowed[np.linspace(0, len(allowed) - 1, min(len(allowed), offered)).round().astype(int)]

    def total(terms: Array) -> Array:
        """Entry (i, j) is the weighted sum of the terms from place i up to place j."""
        running = np.append(0.0, np.cumsum(weights * terms))[places]
        between: Array = running - running[:, None]
        return between

    with np.errstate(all="ignore"):  # Empty stretches are ruled out below.
        mass, sum_y = total(np.ones_like(u)), total(y)
        cost = total(y * y) - sum_y**2 / mass
        if degree:
            sum_u = total(u)
            spread = total(u * u) - sum_u**2 / mass
            cost -= np.where(spread > LEAST_SPREAD, (total(u * y) - sum_u * sum_y / mass) ** 2 / spread, 0)
    cost = np.where(mass > 0, np.maximum(cost, 0), np.inf).T
    # least[j] is the least cost of reaching place j. Each round allows one more piece.
    least, choices, rows = cost[:, 0], [], np.arange(len(places))
    for _ in range(min(pieces, len(places) - 1) - 1):
        options = cost + least
        choices.append(options.argmin(axis=1))
        least = options[rows, choices[-1]]
    cuts = [len(places) - 1]
    for choice in reversed(choices):
        cuts.append(choice[cuts[-1]])
    inner = np.clip(places[cuts[:0:-1]], 1, len(u) - 1)
    return np.concatenate([[0.0], (u[inner - 1] + u[inner]) / 2, [1.0]])

"""The best piecewise-constant fit in l2 norm: coordinate descent on the cuts, from the best of three starts."""

import numpy as np

from approxlab.arrays import Array, Indices, equidistribute
from approxlab.solvers.partition import best_partition
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: with more pieces than this, dynamic programming costs more than it gains.
MOST_PIECES_FOR_PARTITION = 129
# Empirical: the cuts are refined in so many sweeps, each of which moves half of them.
SWEEPS = 24
# Empirical: in one sweep, a cut may move by any of these numbers of points.
MOVES = np.array([0, -1, 1, -2, 2, -3, 3, -5, 5, -9, 9, -20, 20, -50, 50, -150, 150, -500, 500])


def ideal_cut_shares(u: Array, y: Array) -> Array:
    """How many cuts each cell between the points deserves, up to a factor.

    The density |g′|^(2/3) is derived: it minimises the squared error as the pieces grow many.
    """
    shares: Array = np.abs(np.diff(y)) ** (2 / 3) * np.diff(u) ** (1 / 3)
    return shares


def fit_levels(points: WeightedPoints, pieces: int) -> tuple[Indices, Array]:
    """At most `pieces` constant pieces: the index of the first point after each cut, and each piece's level."""
    u, y = points.u, points.y
    mass, moment = (np.append(0.0, np.cumsum(terms)) for terms in (points.weights, points.weights * y))
    largest_rises = np.argsort(-np.abs(np.diff(y)), kind="stable")[: pieces - 1]
    starts = [
        equidistribute(u, ideal_cut_shares(u, y), pieces),
        np.concatenate([[0], np.sort(u[1 + largest_rises]), [1]]),
    ]
    if pieces <= MOST_PIECES_FOR_PARTITION:
        starts.append(best_partition(points, pieces, degree=0))

    def descended(edges: Array) -> tuple[float, Indices, Array]:
        cuts = np.unique(np.concatenate([[0], np.searchsorted(u, edges[1:-1]), [len(u)]]))
        for sweep in range(SWEEPS):
            cuts = _moved(cuts, sweep % 2, u, mass, moment)
        levels = np.add.reduceat(points.weights * y, cuts[:-1]) / np.add.reduceat(points.weights, cuts[:-1])
        return points.size_of(np.repeat(levels, np.diff(cuts)) - y, "l2"), cuts[1:-1], levels

    return min(map(descended, starts), key=lambda result: result[0])[1:]


def _moved(cuts: Indices, parity: int, u: Array, mass: Array, moment: Array) -> Indices:
    """Every other cut makes its best move. Its neighbours stay, so the moves do not affect each other."""
    moving = np.arange(1 + parity, len(cuts) - 1, 2)
    before, after = cuts[moving - 1, None], cuts[moving + 1, None]
    places = np.clip(cuts[moving, None] + MOVES, before + 1, after - 1)
    left, right = mass[places] - mass[before], mass[after] - mass[places]
    with np.errstate(all="ignore"):  # A side without weight is ruled out.
        step = (moment[places] - moment[before]) / left - (moment[after] - moment[places]) / right
        gain = np.where((u[places] > u[places - 1]) & (left * right > 0), left * right * step**2, -1)
    cuts = cuts.copy()
    cuts[moving] = places[np.arange(len(moving)), gain.argmax(axis=1)]
    return cuts

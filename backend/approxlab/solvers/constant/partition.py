"""Least squares by separate pieces: dynamic programming over a few hundred places, and Lloyd's iteration."""

import numpy as np

from approxlab.arrays import Array, Indices, equidistribute
from approxlab.solvers.weighted_points import WeightedPoints


def best_partition(samples: WeightedPoints, pieces: int, degree: int) -> Array:
    """Edges for constant (degree 0) or straight (degree 1) pieces, the best among the candidate places."""
    u, y, weights = samples.u, samples.y, samples.weights
    free = np.concatenate([[0], 1 + np.flatnonzero(np.diff(u)), [len(u)]])
    wanted = np.linspace(0, len(free) - 1, min(len(free), 100 if degree else max(160, 3 * pieces)))
    places = free[wanted.round().astype(int)]

    def total(terms: Array) -> Array:
        running = np.append(0.0, np.cumsum(weights * terms))[places]
        between: Array = running - running[:, None]
        return between

    with np.errstate(all="ignore"):  # Empty stretches are ruled out below.
        mass, sum_y = total(np.ones_like(u)), total(y)
        cost = total(y * y) - sum_y**2 / mass
        if degree:
            sum_u = total(u)
            spread = total(u * u) - sum_u**2 / mass
            cost -= np.where(spread > 1e-14, (total(u * y) - sum_u * sum_y / mass) ** 2 / spread, 0)
    cost = np.where(mass > 0, np.maximum(cost, 0), np.inf).T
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


def fit_levels(samples: WeightedPoints, pieces: int) -> tuple[Indices, Array]:
    """Constant pieces: the first sample of each but the first, and each one's level."""
    u, y = samples.u, samples.y
    mass, moment = (np.append(0.0, np.cumsum(terms)) for terms in (samples.weights, samples.weights * y))
    rises = np.abs(np.diff(y))
    starts = [equidistribute(u, rises ** (2 / 3) * np.diff(u) ** (1 / 3), pieces)]
    starts.append(np.concatenate([[0], np.sort(u[1 + np.argsort(-rises, kind="stable")[: pieces - 1]]), [1]]))
    if pieces <= 129:
        starts.append(best_partition(samples, pieces, degree=0))

    def settled(edges: Array) -> tuple[float, Indices, Array]:
        cuts = np.unique(np.concatenate([[0], np.searchsorted(u, edges[1:-1]), [len(u)]]))
        for sweep in range(24):
            cuts = _moved(cuts, sweep % 2, u, mass, moment)
        levels = np.add.reduceat(samples.weights * y, cuts[:-1]) / np.add.reduceat(samples.weights, cuts[:-1])
        return samples.size_of(np.repeat(levels, np.diff(cuts)) - y, "l2"), cuts[1:-1], levels

    return min(map(settled, starts), key=lambda result: result[0])[1:]


def _moved(cuts: Indices, parity: int, u: Array, mass: Array, moment: Array) -> Indices:
    """Every other cut goes to the best of some places between its neighbours, near and far."""
    moving = np.arange(1 + parity, len(cuts) - 1, 2)
    before, after = cuts[moving - 1, None], cuts[moving + 1, None]
    reach = np.array([0, -1, 1, -2, 2, -3, 3, -5, 5, -9, 9, -20, 20, -50, 50, -150, 150, -500, 500])
    places = np.clip(cuts[moving, None] + reach, before + 1, after - 1)
    left, right = mass[places] - mass[before], mass[after] - mass[places]
    with np.errstate(all="ignore"):
        step = (moment[places] - moment[before]) / left - (moment[after] - moment[places]) / right
        gain = np.where((u[places] > u[places - 1]) & (left * right > 0), left * right * step**2, -1)
    cuts = cuts.copy()
    cuts[moving] = places[np.arange(len(moving)), gain.argmax(axis=1)]
    return cuts

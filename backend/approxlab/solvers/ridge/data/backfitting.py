"""Step nodes have no gradient, so they are improved one at a time by backfitting (Friedman and Stuetzle 1981)."""

from dataclasses import replace

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.ridge.ridge_sum import RidgeSum, homogeneous, unit
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: each node tries one direction that is about each of these angles away from its own.
TURNS = np.array([0, 0.01, 0.03, 0.1, 0.2, 0.5])
# Empirical: a step lies between rows that are at least this far apart, or rounding could choose their side.
LEAST_GAP = 1e-9


def backfitted(fit: RidgeSum, rows: WeightedPoints, random: np.random.Generator) -> RidgeSum:
    """Each step in turn takes the direction and the place that best fit what the others leave.

    The caller must set the outer weights again.
    """
    inner, rest, x, dimension = fit.inner.copy(), rows.y - fit(rows.u), homogeneous(rows.u), rows.u.shape[1]
    for node, height in zip(inner, fit.outer, strict=True):
        rest += height * fit.activation(node @ x)
        directions = unit(node[1:] + TURNS[:, None] * random.normal(size=(len(TURNS), dimension)) / np.sqrt(dimension))
        rest -= rest.mean()
        best, place, rise = _best_cut(directions @ x[1:], rest)
        node[:] = np.append(-place, directions[best])
        rest -= rise * fit.activation(node @ x)
    return replace(fit, inner=inner)


def _best_cut(positions: Array, y: Array) -> tuple[int, float, float]:
    """The row of `positions`, the place along it and the rise of the step that fits y best. y has the mean 0."""
    order, n = np.argsort(positions, axis=1), len(y)
    along, below = np.take_along_axis(positions, order, axis=1), np.arange(1, n)
    sums = np.cumsum(y[order], axis=1)[:, :-1]
    rises = -sums * (n / (below * (n - below)))
    gains = np.where(np.diff(along, axis=1) > LEAST_GAP, -sums * rises, -1)
    row, cut = np.unravel_index(gains.argmax(), gains.shape)
    return int(row), float(along[row, cut : cut + 2].mean()), float(rises[row, cut])

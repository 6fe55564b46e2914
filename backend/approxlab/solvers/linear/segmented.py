"""Segmented regression: least squares by a broken line whose corners are free.

Gauss–Newton finds only the nearest minimum. So this starts it from several sets of knots, and then tries moving the
least useful knots to where the error is largest. It is a heuristic, and may miss the best line.
"""

import math

import numpy as np

from approxlab.arrays import Array, Indices, equidistribute, sums_by
from approxlab.solvers.guards import TINY
from approxlab.solvers.linear.free_knots import SplineFit, fit_at_knots, refine_knots, separated
from approxlab.solvers.partition import best_partition
from approxlab.solvers.weighted_points import WeightedPoints

# Derived: as the pieces grow many, knots of density |g″|^(2/5) are best, and a piece's squared error grows with the
# fifth power of its length.
CURVATURE_POWER, LENGTH_POWER, ERROR_POWER = 0.4, 0.6, 0.2
# Derived: a loss below this, the square of a few roundings, is that of an exact fit.
EXACT_LOSS = 1e-30

# Empirical: the search pools the points to so many, or to the second number for each piece if that is more.
SEARCH_POINTS, SEARCH_POINTS_PER_PIECE = 3_000, 12
# Empirical: dynamic programming and pruning are tried up to this many pieces.
MOST_PIECES_FOR_SLOW_STARTS = 40
# Empirical: Gauss–Newton takes so many steps for a start, for a relocation, at the end on pooled points, and at the end
# on points that were not pooled.
START_ITERATIONS, RELOCATION_ITERATIONS, POOLED_FINAL_ITERATIONS, FINAL_ITERATIONS = 8, 6, 6, 25
# Empirical: the start that gives each piece the same error takes so many rounds.
EQUIDISTRIBUTION_ROUNDS = 6
# Empirical: pruning starts from twice the pieces, and this many more.
PRUNING_EXTRA_PIECES = 4
# Empirical: each round of pruning drops one in this many of the excess knots.
PRUNING_DIVISOR = 3
# Empirical: Gauss–Newton takes so many steps before the pruning, and after each of its rounds.
PRUNING_FIRST_ITERATIONS, PRUNING_ITERATIONS = 3, 2
# Empirical: the first so many relocations split the worst pieces. The later ones draw places at random.
GREEDY_RELOCATIONS = 3
# Empirical: the first relocation moves one knot in this many, and each greedy one after it half as many.
KNOTS_PER_RELOCATED = 12
# Empirical: a random relocation moves at most so many knots.
MOST_RANDOMLY_RELOCATED = 2
# Empirical: it adds noise to the logarithm of each knot's usefulness, with a standard deviation of up to this.
MOST_NOISE = 6
# Empirical: one relocation in this many draws all the knots afresh.
RESTART_PERIOD = 5


def fit_broken_line(points: WeightedPoints, pieces: int, effort: int) -> SplineFit:
    """The best line of `pieces` pieces that the search finds. `effort` is the number of relocations to try."""
    coarse = points.pooled(max(SEARCH_POINTS, SEARCH_POINTS_PER_PIECE * pieces))
    starts = [_by_curvature(coarse, pieces), _by_equal_errors(coarse, pieces)]
    if pieces <= MOST_PIECES_FOR_SLOW_STARTS:
        starts += [best_partition(coarse, pieces, degree=1), _by_pruning(coarse, pieces)]
    fits = (refine_knots(coarse, separated(coarse, knots, pieces), START_ITERATIONS) for knots in starts)
    best = min(fits, key=lambda fitted: fitted.loss)
    random = np.random.default_rng(pieces)
    for attempt in range(effort if pieces > 1 else 0):
        if best.loss < EXACT_LOSS:
            break
        knots = separated(coarse, _relocated(coarse, best, random, attempt), pieces)
        trial = refine_knots(coarse, knots, RELOCATION_ITERATIONS)
        best = trial if trial.loss < best.loss else best
    return refine_knots(points, best.line.u, FINAL_ITERATIONS if coarse is points else POOLED_FINAL_ITERATIONS)


def _by_curvature(points: WeightedPoints, pieces: int) -> Array:
    """Knots with density |g″|^(2/5), which is best as the pieces grow many."""
    u, index = np.unique(points.u, return_index=True)
    if len(u) < 3:
        return np.array([0.0, 1.0])
    edges = np.concatenate([[0.0], (u[1:-2] + u[2:-1]) / 2, [1.0]])
    bends = np.abs(np.diff(np.diff(points.y[index]) / np.diff(u)))
    return equidistribute(edges, bends**CURVATURE_POWER * np.diff(edges) ** LENGTH_POWER, pieces)


def _by_equal_errors(points: WeightedPoints, pieces: int) -> Array:
    """Knots that give each piece the same measured error. Unlike curvature, that copes with kinks and noise."""
    best = fitted = fit_at_knots(
        points, separated(points, equidistribute(points.u, np.ones(len(points.u) - 1), pieces), pieces)
    )
    for _ in range(EQUIDISTRIBUTION_ROUNDS):
        errors = sums_by(fitted.piece, points.weights * fitted.residuals**2, pieces)
        fitted = fit_at_knots(
            points, separated(points, equidistribute(fitted.line.u, errors**ERROR_POWER, pieces), pieces)
        )
        best = fitted if fitted.loss < best.loss else best
    return best.line.u


def _by_pruning(points: WeightedPoints, pieces: int) -> Array:
    """Knots that are left when a line with too many loses its least useful ones."""
    fitted = refine_knots(points, _by_equal_errors(points, 2 * pieces + PRUNING_EXTRA_PIECES), PRUNING_FIRST_ITERATIONS)
    while (excess := len(fitted.line.u) - 1 - pieces) > 0:
        dropped = _least_useful(fitted, math.ceil(excess / PRUNING_DIVISOR), 1.0)
        fitted = refine_knots(points, np.delete(fitted.line.u, dropped), PRUNING_ITERATIONS)
    return fitted.line.u


def _least_useful(fitted: SplineFit, count: int, noise: Array | float) -> Indices:
    """Up to `count` knots whose removal costs least, no two of them neighbours. `noise` multiplies each cost."""
    gaps, gram = np.diff(fitted.line.u), fitted.gram
    peaks = np.diff(fitted.line.slopes) * gaps[:-1] * gaps[1:] / (gaps[:-1] + gaps[1:])
    costs = np.pad(peaks**2 * (gram[2, :-1] + gram[0, 1:]) * noise, 1, constant_values=np.inf)
    lowest = 1 + np.flatnonzero((costs[1:-1] <= costs[:-2]) & (costs[1:-1] < costs[2:]))
    return lowest[np.argsort(costs[lowest], kind="stable")[:count]]


def _relocated(points: WeightedPoints, fitted: SplineFit, random: np.random.Generator, attempt: int) -> Array:
    """The fit's knots, with the least useful moved to where the error is large. Later attempts are more random."""
    knots, greedy = fitted.line.u, attempt < GREEDY_RELOCATIONS
    if greedy:
        count = max(1, len(knots) // (KNOTS_PER_RELOCATED << attempt))
    else:
        count = int(random.integers(1, MOST_RANDOMLY_RELOCATED + 1))
    dropped = _least_useful(fitted, count, np.exp(random.normal(size=len(knots) - 2) * min(attempt, MOST_NOISE)))
    kept = np.delete(knots, dropped)
    if attempt % RESTART_PERIOD == RESTART_PERIOD - 1:
        return np.concatenate([[0.0], random.choice(points.u, len(knots) - 2), [1.0]])
    errors = points.weights * (fitted if greedy else fit_at_knots(points, kept)).residuals ** 2 + TINY
    if greedy:
        worst = np.argsort(-sums_by(fitted.piece, errors, len(knots) - 1), kind="stable")[: len(dropped)]
        return np.sort(np.append(kept, (knots[worst] + knots[worst + 1]) / 2))
    return np.sort(np.append(kept, random.choice(points.u, len(dropped), p=errors / errors.sum())))

"""Rounds of Levenberg–Marquardt, each on new points that crowd where the last round's fit is worst.

A fit to fixed points drifts away between them. So each round looks at many points, and fits a few, which it draws by
importance sampling. In sup norm it also hunts for the peaks of the error, as Remez's exchange algorithm does.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.solvers.guards import ROUNDING
from approxlab.solvers.ridge.function.box_problem import BoxProblem
from approxlab.solvers.ridge.levenberg_marquardt import SCHEDULE, minimise
from approxlab.solvers.ridge.objective import Objective, Penalty, PowerLoss
from approxlab.solvers.ridge.ridge_sum import RidgeSum
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: a round looks at this many points for each one that it fits.
SEEN_PER_FITTED = 4
# Empirical: at least this share of the fitted points is drawn without regard to their errors.
EVEN_SHARE = 0.4
# Empirical: the others are drawn in proportion to a power of their errors, which is at most this.
MOST_SAMPLING_POWER = 4
# Empirical: for every so many fitted points, one of the worst points climbs towards a peak of the error.
FITTED_PER_CLIMBER = 8
# Empirical: it climbs once for every two variables, up to the first number, and tries so many moves each time.
MOST_CLIMBS, MOVES = 3, 2
# Empirical: the shortest move is this share of the longest, which is twice the distance between the fitted points.
SHORTEST_MOVE = 0.03
# Empirical: a round looks at no more than so many crossings of two nodes' lines, and as many points along the lines.
MOST_VERTICES = 4_000
# Empirical: it looks at up to so many points along each line.
POINTS_PER_LINE = 32


@dataclass(frozen=True)
class Round:
    power: float
    steps: int
    points: int
    moving: int  # The most nodes that move.


@dataclass(frozen=True, eq=False)
class Polished:
    fit: RidgeSum
    error: float  # In the problem's norm, at the points that were seen.
    rms: float


def polished(problem: BoxProblem, fit: RidgeSum, rounds: Sequence[Round], random: np.random.Generator) -> Polished:
    """The best fit that is met on the way, which may be the start."""
    damping, climbers, found = SCHEDULE.first, problem.even[:0], []
    for index, this in enumerate([*rounds, rounds[-1]]):
        u, y = problem.run(SEEN_PER_FITTED * this.points, random)
        sizes, evenly = _sizes(problem, fit, u, y), len(y)
        with np.errstate(over="ignore"):
            rms = float(np.sqrt(np.mean(sizes**2)))
        if problem.norm == "sup":
            peaks = np.vstack([climbers, _on_lines(problem, fit, random) if this.power > 2 else climbers[:0]])
            narrow, narrow_y = problem.some_features(evenly, random)
            more, more_y = np.vstack([narrow, peaks]), np.append(narrow_y, _at(problem, peaks))
            u, y = np.vstack([u, more]), np.append(y, more_y)
            sizes = np.append(sizes, _sizes(problem, fit, more, more_y))
        if problem.norm == "sup" and this.power > 2:
            climbers, *theirs = _climbed(problem, fit, u, y, sizes, this.points, random)
            u, y, sizes = np.vstack([u, climbers]), np.append(y, theirs[0]), np.append(sizes, theirs[1])
        found.append(Polished(fit, float(sizes.max()) if problem.norm == "sup" else rms, rms))
        if index == len(rounds) or not ROUNDING < found[-1].error < np.inf:
            break
        chosen, weights = _drawn(sizes, evenly, this, random)
        if this.moving < len(fit.outer):
            fit = fit.keeping(random.permutation(len(fit.outer)))
        points = WeightedPoints(problem.v(u[chosen]), y[chosen], weights)
        loss = PowerLoss(this.power)
        error = np.sqrt(loss.of(points.y + sizes[chosen], points))
        objective = Objective(points, loss, Penalty(terms=problem.relative_ridge * error))
        fit, damping = minimise(fit, objective, this.steps, damping, this.moving)
    return min(found, key=lambda each: each.error if rounds[-1].power > 2 else each.rms)


def _at(problem: BoxProblem, u: Array) -> Array:
    return problem.values(u) if len(u) else np.empty(0)


def _sizes(problem: BoxProblem, fit: RidgeSum, u: Array, y: Array) -> Array:
    return np.fmin(np.abs(fit(problem.v(u)) - y), np.inf)


def _drawn(sizes: Array, evenly: int, this: Round, random: np.random.Generator) -> tuple[Indices, Array]:
    """About `this.points` of the points, with weights that undo the preference for large errors.

    Among the first `evenly`, a point's place in the sequence stands in for a random number, so that the chosen ones
    are evenly spread too.
    """
    shares = (sizes / sizes.max()) ** min(this.power / 2, MOST_SAMPLING_POWER)
    chances = np.minimum((1 - EVEN_SHARE) * this.points * shares / shares.sum(), 1)
    chances += (1 - chances) * min((this.points - chances.sum()) / (1 - chances).sum(), 1)
    lots = np.append((np.arange(evenly) + 0.5) / evenly, random.random(len(sizes) - evenly))
    chosen = np.flatnonzero(lots < chances)
    return chosen, 1 / chances[chosen] / (1 / chances[chosen]).sum()


def _climbed(
    problem: BoxProblem, fit: RidgeSum, u: Array, y: Array, sizes: Array, points: int, random: np.random.Generator
) -> tuple[Array, Array, Array]:
    """The worst points, each after a few random moves uphill; their values; and their errors."""
    count, dimension = min(points // FITTED_PER_CLIMBER, len(y) - 1), u.shape[1]
    worst = np.argpartition(-sizes, count)[:count]
    u, y, sizes, rows = u[worst], y[worst], sizes[worst], np.arange(count)
    for _ in range(min(-(-dimension // 2), MOST_CLIMBS)):
        lengths = 2 * points ** (-1 / dimension) * SHORTEST_MOVE ** random.random((MOVES, count, 1))
        moves = lengths * random.standard_normal((MOVES, count, dimension))
        moves[0] *= (u > 0) & (u < 1)  # A move along a face or an edge must stay on it.
        tries = np.clip(u + moves, 0, 1).reshape(-1, dimension)
        values = problem.values(tries)
        found = _sizes(problem, fit, tries, values)
        best = found.reshape(MOVES, count).argmax(axis=0) * count + rows
        gained = found[best] > sizes
        u[gained], y[gained], sizes[gained] = tries[best[gained]], values[best[gained]], found[best[gained]]
    return u, y, sizes


def _on_lines(problem: BoxProblem, fit: RidgeSum, random: np.random.Generator) -> Array:
    """In the square, the error peaks on the lines of straight nodes, above all where they meet each other or a side."""
    if not problem.is_square or not fit.activation.straight:
        return problem.even[:0]
    sides = np.column_stack([np.ones(4), np.vstack([problem.axes.T, -problem.axes.T])])
    lines = np.vstack([fit.normalised().inner, sides])
    first, second = random.integers(len(lines), size=(2, MOST_VERTICES))
    if len(lines) ** 2 <= 2 * MOST_VERTICES:
        first, second = np.nonzero(np.tri(len(lines), k=-1))
    (b, p, q), (c, r, s), count = lines[first].T, lines[second].T, min(POINTS_PER_LINE, MOST_VERTICES // len(lines))
    along = problem.reach * (2 * (np.arange(count)[:, None] + random.random(len(lines))) / count - 1)
    on_lines = along[..., None] * lines[:, :0:-1] * [1, -1] - lines[:, :1] * lines[:, 1:]
    with np.errstate(all="ignore"):  # Parallel lines meet nowhere.
        meetings = np.column_stack([q * c - b * s, b * r - p * c]) / (p * s - q * r)[:, None]
        centred = np.vstack([meetings, on_lines.reshape(-1, 2)]) @ problem.axes
    inside: Array = centred[np.maximum(*np.abs(centred.T)) <= 1 + ROUNDING]
    return np.clip((inside + 1) / 2, 0, 1)

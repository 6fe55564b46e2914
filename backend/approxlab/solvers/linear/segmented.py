"""Least squares by a broken line whose corners are free: segmented regression.

Gauss–Newton moves all corners at once, in a banded system. It finds only the nearest minimum, so it starts from
several places, and then tries moving the least useful corners to where the error is largest.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array, Indices, equidistribute, sums_by
from approxlab.runtime.pacing import pause
from approxlab.solvers.constant.partition import best_partition
from approxlab.solvers.linear.orientation import BrokenLine
from approxlab.solvers.weighted_points import WeightedPoints


@dataclass(frozen=True, eq=False)
class Fitted:
    line: BrokenLine
    loss: float
    piece: Indices  # For each sample.
    along: Array
    residuals: Array
    gram: Array  # For each piece, the sums of (1 − along)², along·(1 − along) and along².


def fit_broken_line(samples: WeightedPoints, pieces: int, effort: int) -> Fitted:
    """`effort` is the number of rearrangements to try."""
    coarse = samples.pooled(max(3_000, 12 * pieces))
    starts = [_by_curvature(coarse, pieces), _by_feedback(coarse, pieces)]
    if pieces <= 40:
        starts += [best_partition(coarse, pieces, degree=1), _by_pruning(coarse, pieces)]
    best = min((refine(coarse, _apart(coarse, knots, pieces), 8) for knots in starts), key=lambda fitted: fitted.loss)
    random = np.random.default_rng(pieces)
    for attempt in range(effort if pieces > 1 else 0):
        if best.loss < 1e-30:
            break
        trial = refine(coarse, _apart(coarse, _rearranged(coarse, best, random, attempt), pieces), 6)
        best = trial if trial.loss < best.loss else best
    return refine(samples, best.line.u, 25 if coarse is samples else 6)


def at_knots(samples: WeightedPoints, knots: Array) -> Fitted:
    count = len(knots) - 1
    piece = np.repeat(
        np.arange(count), np.diff(np.searchsorted(samples.u, knots[1:-1]), prepend=0, append=len(samples.u))
    )
    along = (samples.u - knots[piece]) / np.diff(knots)[piece]
    left, right = samples.weights * (1 - along), samples.weights * along
    gram = np.array([sums_by(piece, terms, count) for terms in (left * (1 - along), left * along, right * along)])
    # A corner with no samples beside it takes the height of the nearest ones.
    tie = 1e-12 * _at_ends(gram[0], gram[2]) + 1e-30
    band = np.array([_at_ends(gram[0], gram[2]) + tie, np.append(gram[1], 0.0)])
    moments = _at_ends(sums_by(piece, left * samples.y, count), sums_by(piece, right * samples.y, count))
    heights = lapack.dpbsv(band, moments + tie * np.interp(knots, samples.u, samples.y), lower=1)[1]
    residuals = samples.y - heights[piece] - along * np.diff(heights)[piece]
    return Fitted(BrokenLine(knots, heights), float(samples.weights @ residuals**2), piece, along, residuals, gram)


def _at_ends(left: Array, right: Array) -> Array:
    """For each knot, what the pieces on its two sides give it."""
    total = np.zeros(len(left) + 1)
    total[:-1] = left
    total[1:] += right
    return total


def refine(samples: WeightedPoints, knots: Array, iterations: int) -> Fitted:
    pause()
    best, damping = at_knots(samples, knots), 1e-3
    for _ in range(iterations if len(knots) > 2 else 0):
        knots, gaps = best.line.u, np.diff(best.line.u)
        shifts = np.clip(_shifts(samples, best, damping), -0.9 * gaps[:-1], 0.9 * gaps[1:])
        trial = at_knots(samples, _apart(samples, knots + np.pad(shifts, 1), len(gaps)))
        if trial.loss >= best.loss:
            damping *= 30
            continue
        best, gain, damping = trial, 1 - trial.loss / best.loss, damping / 10
        if gain < 2e-3 / iterations:
            break
    return best


def _shifts(samples: WeightedPoints, fitted: Fitted, damping: float) -> Array:
    """Moving knot j by δ changes the two pieces beside it as a change of −slope·δ in its height would."""
    (ll, lr, rr), slopes, count = fitted.gram, fitted.line.slopes, len(fitted.gram[0])
    pull = samples.weights * fitted.residuals
    left, right = (sums_by(fitted.piece, pull * share, count) for share in (1 - fitted.along, fitted.along))
    # The unknowns alternate: a knot's height, then its place.
    band, forces = np.zeros((4, 2 * count + 2)), np.zeros(2 * count + 2)
    bends = np.pad(np.diff(slopes), 1) ** 2
    band[0, ::2] = _at_ends(ll, rr) * (1 + 1e-12) + 1e-30
    band[0, 1::2] = _at_ends(slopes**2 * ll, slopes**2 * rr) * (1 + 1e-12) + damping * bends * band[0, ::2] + 1e-30
    band[0, [1, -1]] = 1e100  # The ends stay.
    band[1, ::2], band[1, 1:-2:2] = -_at_ends(slopes * ll, slopes * rr), -slopes * lr
    band[2, :-2:2], band[2, 1:-2:2], band[3, :-2:2] = lr, slopes**2 * lr, -slopes * lr
    forces[::2], forces[1::2] = _at_ends(left, right), -_at_ends(slopes * left, slopes * right)
    _, step, failed = lapack.dpbsv(band, forces, lower=1)
    return np.zeros(count - 1) if failed else np.nan_to_num(step[3:-2:2])


def _apart(samples: WeightedPoints, knots: Array, pieces: int) -> Array:
    """Sorted, enough of them, and no closer than the samples can tell: that would only inflate the weights."""
    knots = np.concatenate([[0.0], np.sort(np.clip(knots[1:-1], 0, 1)), [1.0]])
    while len(knots) <= pieces:
        widest = np.diff(knots).argmax()
        knots = np.insert(knots, widest + 1, knots[widest : widest + 2].mean())
    room = min(samples.closest, 0.5 / pieces) * np.arange(len(knots))
    return np.append(np.minimum(np.maximum.accumulate(knots - room), 1 - room[-1])[:-1] + room[:-1], 1.0)


def _by_curvature(samples: WeightedPoints, pieces: int) -> Array:
    """Knots with density |g″|^(2/5), which is best as the pieces grow many."""
    u, index = np.unique(samples.u, return_index=True)
    if len(u) < 3:
        return np.array([0.0, 1.0])
    edges = np.concatenate([[0.0], (u[1:-2] + u[2:-1]) / 2, [1.0]])
    bends = np.abs(np.diff(np.diff(samples.y[index]) / np.diff(u)))
    return equidistribute(edges, bends**0.4 * np.diff(edges) ** 0.6, pieces)


def _by_feedback(samples: WeightedPoints, pieces: int) -> Array:
    """Knots that share out the measured error, which also finds kinks and copes with noise."""
    best = fitted = at_knots(
        samples, _apart(samples, equidistribute(samples.u, np.ones(len(samples.u) - 1), pieces), pieces)
    )
    for _ in range(6):
        errors = sums_by(fitted.piece, samples.weights * fitted.residuals**2, pieces)
        fitted = at_knots(samples, _apart(samples, equidistribute(fitted.line.u, errors**0.2, pieces), pieces))
        best = fitted if fitted.loss < best.loss else best
    return best.line.u


def _by_pruning(samples: WeightedPoints, pieces: int) -> Array:
    fitted = refine(samples, _by_feedback(samples, 2 * pieces + 4), 3)
    while (excess := len(fitted.line.u) - 1 - pieces) > 0:
        fitted = refine(samples, np.delete(fitted.line.u, _spare(fitted, (excess + 2) // 3, 1.0)), 2)
    return fitted.line.u


def _spare(fitted: Fitted, count: int, luck: Array | float) -> Indices:
    """Knots that the fit would miss least, no two of them neighbours."""
    gaps, gram = np.diff(fitted.line.u), fitted.gram
    peaks = np.diff(fitted.line.slopes) * gaps[:-1] * gaps[1:] / (gaps[:-1] + gaps[1:])
    costs = np.pad(peaks**2 * (gram[2, :-1] + gram[0, 1:]) * luck, 1, constant_values=np.inf)
    lowest = 1 + np.flatnonzero((costs[1:-1] <= costs[:-2]) & (costs[1:-1] < costs[2:]))
    return lowest[np.argsort(costs[lowest], kind="stable")[:count]]


def _rearranged(samples: WeightedPoints, fitted: Fitted, random: np.random.Generator, attempt: int) -> Array:
    """The first few rearrangements are greedy; the later ones take more chances."""
    knots = fitted.line.u
    count = max(1, len(knots) // (12 << attempt)) if attempt < 3 else int(random.integers(1, 3))
    spare = _spare(fitted, count, np.exp(random.normal(size=len(knots) - 2) * min(attempt, 6)))
    kept = np.delete(knots, spare)
    if attempt % 5 == 4:
        return np.concatenate([[0.0], random.choice(samples.u, len(knots) - 2), [1.0]])
    errors = samples.weights * (fitted if attempt < 3 else at_knots(samples, kept)).residuals ** 2 + 1e-300
    if attempt < 3:
        worst = np.argsort(-sums_by(fitted.piece, errors, len(knots) - 1), kind="stable")[: len(spare)]
        return np.sort(np.append(kept, (knots[worst] + knots[worst + 1]) / 2))
    return np.sort(np.append(kept, random.choice(samples.u, len(spare), p=errors / errors.sum())))

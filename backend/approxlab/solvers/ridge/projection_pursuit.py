"""Projection pursuit (Friedman and Stuetzle 1981): g as a sum of a few profiles, each a function of one direction.

Straight nodes then follow each profile as they would in one variable. That is far better than scattered nodes when
g is nearly such a sum, as x·y and sin(x)·cos(y) are. The profiles are Chebyshev series, and their directions are
turned by variable projection.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.polynomial import chebyshev

from approxlab.arrays import Array
from approxlab.model.activations import STEP
from approxlab.solvers.guards import TINY
from approxlab.solvers.ridge.candidates import directions, unit
from approxlab.solvers.ridge.problem import Problem
from approxlab.solvers.weighted_points import WeightedPoints

# All of these are empirical.
POINTS, TRIED_DIRECTIONS, TRIAL_DEGREE = 768, 32, 6
DEGREES = (16, 16, 16, 12, 8)  # By the dimension, with the last for all others.
TURNS, FIRST_DAMPING, DAMPING_CHANGE, SLOW_GAIN = 6, 1e-3, 5, 0.97
SMOOTHING = 1e-6  # The penalty on a coefficient is this times its degree squared.
CLOSE_ENOUGH = 1e-5  # An error below any that straight nodes reach.
PLACES = np.linspace(-1, 1, 513)
# The root mean square error of n nodes on a profile h is about factor·(∫|h⁽ᵏ⁾|^(1/k))ᵏ / nᵏ. Derived for even errors.
ERROR_FACTORS = {1: 12**-0.5, 2: 720**-0.5}


@dataclass(frozen=True, eq=False)
class Profiles:
    """A plane plus Σ hₖ(wₖ·v), where each w is scaled so that w·v runs from −1 to 1 on the box."""

    w: Array
    coefficients: Array  # One row for each profile, from degree 2.
    residuals: Array

    @property
    def rms(self) -> float:
        return float(np.sqrt(np.mean(self.residuals**2)))


def profile_nodes(problem: Problem, count: int, most_profiles: int) -> Array:
    """`count` rows [b, w], on the sum of profiles for which they are predicted to do best."""
    order = 1 if problem.activation is STEP else 2
    options = [_placed(problem, each, count, order) for each in _pursuit(problem, most_profiles)]
    return min(options, key=lambda option: option[0])[1]


def _placed(problem: Problem, profiles: Profiles, count: int, order: int) -> tuple[float, Array]:
    """The predicted error, and nodes that equidistribute each profile's error."""
    density = np.abs(profiles.coefficients @ _derivatives(profiles.coefficients.shape[1] + 1, order)) ** (1 / order)
    density += TINY
    masses = np.pad(np.cumsum(density * np.diff(PLACES), axis=1), ((0, 0), (1, 0)))
    shares = masses[:, -1] ** (order / (order + 1))
    counts = np.diff(np.round(count * np.cumsum(shares) / shares.sum()), prepend=0).astype(int)
    nodes = [
        np.column_stack([-np.interp(np.linspace(0, mass[-1], n + 2)[1:-1], mass, PLACES), np.tile(w, (n, 1))])
        for w, mass, n in zip(profiles.w, masses, counts, strict=True)
    ]
    errors = ERROR_FACTORS[order] * (masses[:, -1] / (counts + 1)) ** order
    return float(np.linalg.norm([profiles.rms, *errors])), np.vstack(nodes)


@lru_cache(maxsize=4)
def _pursuit(problem: Problem, most_profiles: int) -> list[Profiles]:
    """The fits with one profile, with two, and so on."""
    random, degree = np.random.default_rng(0), DEGREES[min(problem.dimension, len(DEGREES) - 1)]
    points = problem.sample(POINTS, random)
    found = [_fitted(problem, points, np.empty((0, problem.dimension)), degree)[0]]
    while len(found) == 1 or (len(found) <= most_profiles and found[-1].rms > CLOSE_ENOUGH):
        tried = np.vstack([unit(problem.forms[:TRIED_DIRECTIONS, 1:]), directions(problem, TRIED_DIRECTIONS, random)])
        new = _most_promising(_spanning(problem, tried), points.u, found[-1].residuals)
        found.append(_turned(problem, points, np.vstack([found[-1].w, new]), degree))
    return found[1:]


@cache
def _derivatives(degree: int, order: int) -> Array:
    """Of each Chebyshev polynomial from degree 2, midway between the PLACES."""
    found: Array = chebyshev.chebval(
        (PLACES[1:] + PLACES[:-1]) / 2, chebyshev.chebder(np.eye(degree + 1)[:, 2:], order)
    )
    return found


def _spanning(problem: Problem, w: Array) -> Array:
    scaled: Array = w / np.abs(w @ problem.axes).sum(axis=1, keepdims=True)
    return scaled


def _most_promising(w: Array, v: Array, residuals: Array) -> Array:
    """The direction along which a polynomial explains most of the residuals."""
    columns = chebyshev.chebvander(w @ v.T, TRIAL_DEGREE)
    products = residuals @ columns
    gram = columns.transpose(0, 2, 1) @ columns + SMOOTHING * np.eye(TRIAL_DEGREE + 1)
    best: Array = w[(products * np.linalg.solve(gram, products[..., None])[..., 0]).sum(axis=1).argmax()]
    return best


def _fitted(problem: Problem, points: WeightedPoints, w: Array, degree: int) -> tuple[Profiles, Array, Array]:
    """The best profiles along w; the basis, one row for each function; and its penalised Gram matrix."""
    w, v = _spanning(problem, w), points.u
    polynomials = chebyshev.chebvander(w @ v.T, degree)[..., 2:].transpose(0, 2, 1).reshape(-1, len(v))
    basis = np.vstack([polynomials, np.ones(len(v)), v.T])
    degrees = np.append(np.tile(np.arange(2, degree + 1), len(w)), np.ones(v.shape[1] + 1))
    gram = basis @ basis.T + len(v) * np.diag((SMOOTHING * degrees**2) ** 2)
    weights = np.linalg.solve(gram, basis @ points.y)
    return Profiles(w, weights[: len(polynomials)].reshape(len(w), degree - 1), weights @ basis - points.y), basis, gram


def _turned(problem: Problem, points: WeightedPoints, w: Array, degree: int) -> Profiles:
    (best, basis, gram), damping, v = _fitted(problem, points, w, degree), FIRST_DAMPING, points.u
    for _ in range(TURNS):
        cells = ((best.w @ v.T + 1) / 2 * (len(PLACES) - 1)).astype(int).clip(0, len(PLACES) - 2)
        slopes = np.take_along_axis(best.coefficients @ _derivatives(degree, 1), cells, axis=1)
        tangents = (slopes[:, None] * v.T).reshape(-1, len(v))
        tangents -= np.linalg.solve(gram, basis @ tangents.T).T @ basis
        normal = tangents @ tangents.T
        normal += (damping * normal.diagonal().mean() + TINY) * np.eye(len(normal))
        turn = np.linalg.solve(normal, tangents @ best.residuals).reshape(w.shape)
        trial, before = _fitted(problem, points, best.w - turn, degree), best.rms
        if trial[0].rms < before:
            (best, basis, gram), damping = trial, damping / DAMPING_CHANGE
            if best.rms > SLOW_GAIN * before:
                break
        else:
            damping *= DAMPING_CHANGE**2
    return best

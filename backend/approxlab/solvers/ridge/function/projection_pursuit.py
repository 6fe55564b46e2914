"""Projection pursuit (Friedman and Stuetzle 1981): g as a sum of a few profiles, each a function of one direction.

Straight nodes then follow each profile as they would in one variable. That is far better than scattered nodes when
g is nearly such a sum, as x·y and sin(x)·cos(y) are. The profiles are Chebyshev series, and their directions are
turned by variable projection.

Any smooth function in the square is nearly such a sum too, along a fan of evenly spread directions, as in tomography
(Logan and Shepp 1975). A wide network has enough nodes for that many profiles.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial import chebyshev

from approxlab.arrays import Array
from approxlab.model.activations import STEP
from approxlab.solvers.damping import Schedule, descend
from approxlab.solvers.guards import TINY
from approxlab.solvers.ridge.function.box_problem import BoxProblem
from approxlab.solvers.ridge.function.candidates import directions
from approxlab.solvers.ridge.ridge_sum import unit
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: the pursuit fits its profiles at so many points, and a fan at the second number.
POINTS, FAN_POINTS = 768, 1_280
# Empirical: each new direction is the best of so many, judged by a polynomial of the second number's degree.
TRIED_DIRECTIONS, TRIAL_DEGREE = 32, 6
# Empirical: the pursuit's profiles have these degrees, by the number of variables. The last is for all larger numbers.
DEGREES = (16, 16, 16, 12, 8)
# Empirical: after each new direction, all of them are turned for so many steps, with this damping.
TURNS, SCHEDULE = 6, Schedule(first=1e-3, fall=5, rise=25, slow_gain=0.06)
# Empirical: a coefficient is penalised by this times its degree squared, which keeps the equations regular.
SMOOTHING = 1e-6
# Empirical: the pursuit ends at this error, which is below any that straight nodes reach.
CLOSE_ENOUGH = 1e-5
# Empirical: a fan has one of these numbers of directions.
FANS = (6, 8, 11, 15, 19, 24)
# Empirical: the best number lies between these multiples of the square root of the width.
FEWEST_DIRECTIONS, MOST_DIRECTIONS = 0.35, 1.1
# Empirical: a fan's profiles have this degree.
FAN_DEGREE = 20
# Empirical: n nodes follow a profile h with a mean squared error of about this times the mean of h″², over n⁴.
BENDING_COST = 0.02
# Empirical: a profile's derivatives are tabulated between these places.
PLACES = np.linspace(-1, 1, 513)
# Derived for even errors: the RMS error of n nodes on a profile h is about the kth factor times (∫|h⁽ᵏ⁾|^(1/k))ᵏ / nᵏ.
ERROR_FACTORS = {1: 12**-0.5, 2: 720**-0.5}


@dataclass(frozen=True, eq=False)
class Profiles:
    """A plane plus Σ hₖ(wₖ·v), where each w is scaled so that w·v runs from −1 to 1 on the box."""

    w: Array
    coefficients: Array  # One row for each profile, from degree 2.
    residuals: Array

    @property
    def loss(self) -> float:
        return float(np.mean(self.residuals**2))


@dataclass(frozen=True, eq=False)
class _Projected:
    profiles: Profiles
    basis: Array  # One row for each function.
    gram: Array  # With the penalty.

    @property
    def loss(self) -> float:
        return self.profiles.loss


def pursued(problem: BoxProblem, most_profiles: int) -> list[Profiles]:
    """The fits with one profile, with two, and so on."""
    random, degree = np.random.default_rng(0), DEGREES[min(problem.dimension, len(DEGREES) - 1)]
    points = problem.sample(POINTS, random)
    found = [_projected(problem, points, np.empty((0, problem.dimension)), degree).profiles]
    while len(found) == 1 or (len(found) <= most_profiles and found[-1].loss > CLOSE_ENOUGH**2):
        tried = np.vstack([unit(problem.forms[:TRIED_DIRECTIONS, 1:]), directions(problem, TRIED_DIRECTIONS, random)])
        new = _most_promising(_spanning(problem, tried), points.u, found[-1].residuals)
        found.append(_turned(problem, points, np.vstack([found[-1].w, new]), degree))
    return found[1:]


def fans(problem: BoxProblem, count: int) -> list[Profiles]:
    """In two variables, fits along evenly spread directions. Each bends no more than `count` ReLUs can follow."""
    points, found = problem.sample(FAN_POINTS, np.random.default_rng(0)), []
    for size in FANS:
        if FEWEST_DIRECTIONS <= size / np.sqrt(count) <= MOST_DIRECTIONS:
            angles, bending = np.pi * np.arange(size) / size, BENDING_COST * (size / count) ** 4
            w = np.column_stack([np.cos(angles), np.sin(angles)])
            found.append(_projected(problem, points, w, FAN_DEGREE, bending).profiles)
    return found


def profile_nodes(problem: BoxProblem, options: list[Profiles], count: int) -> Array:
    """`count` rows [b, w], on the sum of profiles for which they are predicted to do best."""
    order = 1 if problem.activation is STEP else 2
    return min((_placed(each, count, order) for each in options), key=lambda option: option[0])[1]


def _placed(profiles: Profiles, count: int, order: int) -> tuple[float, Array]:
    """The predicted mean squared error, and nodes that equidistribute each profile's error."""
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
    return profiles.loss + float(errors @ errors), np.vstack(nodes)


@cache
def _derivatives(degree: int, order: int) -> Array:
    """Of each Chebyshev polynomial from degree 2, midway between the PLACES."""
    found: Array = chebyshev.chebval(
        (PLACES[1:] + PLACES[:-1]) / 2, chebyshev.chebder(np.eye(degree + 1)[:, 2:], order)
    )
    return found


def _spanning(problem: BoxProblem, w: Array) -> Array:
    scaled: Array = w / np.abs(w @ problem.axes).sum(axis=1, keepdims=True)
    return scaled


def _most_promising(w: Array, v: Array, residuals: Array) -> Array:
    """The direction along which a polynomial explains most of the residuals."""
    columns = chebyshev.chebvander(w @ v.T, TRIAL_DEGREE)
    products = residuals @ columns
    gram = columns.transpose(0, 2, 1) @ columns + SMOOTHING * np.eye(TRIAL_DEGREE + 1)
    best: Array = w[(products * np.linalg.solve(gram, products[..., None])[..., 0]).sum(axis=1).argmax()]
    return best


def _projected(problem: BoxProblem, points: WeightedPoints, w: Array, degree: int, bending: float = 0) -> _Projected:
    """The best profiles along w, with a penalty of `bending` times the mean square of each one's second derivative."""
    w, v = _spanning(problem, w), points.u
    polynomials = chebyshev.chebvander(w @ v.T, degree)[..., 2:].transpose(0, 2, 1).reshape(-1, len(v))
    basis, size = np.vstack([polynomials, np.ones(len(v)), v.T]), len(polynomials)
    degrees = np.append(np.tile(np.arange(2, degree + 1), len(w)), np.ones(v.shape[1] + 1))
    gram = basis @ basis.T + len(v) * np.diag((SMOOTHING * degrees**2) ** 2)
    if bending:
        bends = _derivatives(degree, 2)
        gram[:size, :size] += np.kron(np.eye(len(w)), bends @ bends.T * (bending * len(v) / bends.shape[1]))
    weights = np.linalg.solve(gram, basis @ points.y)
    return _Projected(Profiles(w, weights[:size].reshape(len(w), degree - 1), weights @ basis - points.y), basis, gram)


def _turned(problem: BoxProblem, points: WeightedPoints, w: Array, degree: int) -> Profiles:
    def trial(current: _Projected, damping: float, _: int) -> _Projected:
        profiles, v = current.profiles, points.u
        cells = ((profiles.w @ v.T + 1) / 2 * (len(PLACES) - 1)).astype(int).clip(0, len(PLACES) - 2)
        slopes = np.take_along_axis(profiles.coefficients @ _derivatives(degree, 1), cells, axis=1)
        tangents = (slopes[:, None] * v.T).reshape(-1, len(v))
        tangents -= np.linalg.solve(current.gram, current.basis @ tangents.T).T @ current.basis
        normal = tangents @ tangents.T
        normal += (damping * normal.diagonal().mean() + TINY) * np.eye(len(normal))
        turn = np.linalg.solve(normal, tangents @ profiles.residuals).reshape(w.shape)
        return _projected(problem, points, profiles.w - turn, degree)

    return descend(_projected(problem, points, w, degree), trial, SCHEDULE, TURNS)[0].profiles

"""Both least-squares solvers that cut the points into separate pieces, against every way of cutting them."""

from itertools import combinations

import numpy as np
import pytest

from approxlab.solvers.constant.least_squares import fit_levels
from approxlab.solvers.partition import best_partition
from approxlab.solvers.weighted_points import WeightedPoints


def random_points(seed, count):
    random = np.random.default_rng(seed)
    return WeightedPoints(np.sort(random.random(count)), random.normal(size=count), random.dirichlet([3] * count))


def loss_of(points, cuts, degree):
    total = 0.0
    for piece in np.split(np.arange(len(points.u)), cuts):
        root = np.sqrt(points.weights[piece])
        columns, y = np.vander(points.u[piece], degree + 1) * root[:, None], points.y[piece] * root
        total += np.sum((columns @ np.linalg.lstsq(columns, y)[0] - y) ** 2)
    return total


def least_loss(points, pieces, degree):
    return min(loss_of(points, cuts, degree) for cuts in combinations(range(1, len(points.u)), pieces - 1))


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("seed", range(8))
def test_dynamic_programming_finds_the_best_partition(seed, degree):
    points, pieces = random_points(seed, 11), 1 + seed % 4
    cuts = np.searchsorted(points.u, best_partition(points, pieces, degree)[1:-1])
    assert len(cuts) == pieces - 1
    assert loss_of(points, cuts, degree) == pytest.approx(least_loss(points, pieces, degree))


@pytest.mark.parametrize("seed", range(8))
def test_constant_pieces_are_the_best_of_all(seed):
    points, pieces = random_points(seed, 12), 1 + seed % 4
    cuts, levels = fit_levels(points, pieces)
    fit = np.repeat(levels, np.diff(cuts, prepend=0, append=12))
    assert points.weights @ (fit - points.y) ** 2 == pytest.approx(least_loss(points, pieces, 0))


def test_a_cut_reaches_a_place_that_dynamic_programming_was_not_offered():
    u = np.linspace(0, 1, 700)
    points = WeightedPoints.even(u, np.exp(3 * u))
    best = min(range(1, 700), key=lambda cut: cut * points.y[:cut].var() + (700 - cut) * points.y[cut:].var())
    assert fit_levels(points, 2)[0].tolist() == [best]

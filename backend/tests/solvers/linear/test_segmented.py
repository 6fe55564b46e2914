"""Least squares by a broken line, against a grid search over its corners."""

from itertools import combinations

import numpy as np
import pytest

from approxlab.solvers.linear.free_knots import fit_at_knots, refine_knots
from approxlab.solvers.linear.segmented import fit_broken_line
from approxlab.solvers.weighted_points import WeightedPoints


def noisy_wave(seed):
    random, u = np.random.default_rng(seed), np.linspace(0, 1, 40)
    y = np.sin(random.uniform(4, 12) * u + random.uniform(0, 6)) + random.normal(0, 0.1, 40)
    return WeightedPoints(u, y, random.dirichlet([5] * 40))


def loss_at(points, corners):
    u, root = points.u, np.sqrt(points.weights)
    columns = np.column_stack([np.ones_like(u), u, np.maximum(u[:, None] - np.array(corners), 0)]) * root[:, None]
    return np.sum((columns @ np.linalg.lstsq(columns, points.y * root)[0] - points.y * root) ** 2)


@pytest.mark.parametrize("seed", range(4))
def test_fixed_knots_give_ordinary_least_squares(seed):
    points = noisy_wave(seed)
    fitted = fit_at_knots(points, np.array([0, 0.2, 0.55, 0.7, 1]))
    assert fitted.loss == pytest.approx(loss_at(points, [0.2, 0.55, 0.7]))
    assert fitted.residuals == pytest.approx(points.y - fitted.line(points.u))


def test_gauss_newton_finds_the_corners_of_a_broken_line_nearby():
    u, knots = np.linspace(0, 1, 200), [0, 0.313, 0.687, 1]
    points = WeightedPoints.even(u, np.interp(u, knots, [0, 1, -1, 0.5]))
    assert refine_knots(points, np.array([0, 0.25, 0.75, 1]), 8).line.u == pytest.approx(knots, abs=1e-8)


@pytest.mark.parametrize("seed", range(10))
def test_no_corners_on_a_grid_do_better(seed):
    points, pieces = noisy_wave(seed), 2 + seed % 2
    least = min(loss_at(points, corners) for corners in combinations(np.linspace(0.02, 0.98, 45), pieces - 1))
    line = fit_broken_line(points, pieces, effort=14).line
    assert len(line.u) == pieces + 1
    assert points.weights @ (line(points.u) - points.y) ** 2 <= 1.01 * least

"""The solvers on plain arrays, against networks with known weights, Chebyshev's theorem and NumPy's least squares."""

from dataclasses import replace

import numpy as np
import pytest

from approxlab.model.activations import NAMED
from approxlab.solvers.ridge.levenberg_marquardt import least_squares, levenberg_marquardt
from approxlab.solvers.ridge.normal_equations import NormalEquations
from approxlab.solvers.ridge.plane import minimax_affine
from approxlab.solvers.ridge.ridge_sum import RidgeSum
from approxlab.solvers.ridge.selection import pruned
from approxlab.solvers.weighted_points import WeightedPoints


def teacher(name, nodes=4):
    random = np.random.default_rng(1)
    fit = RidgeSum(NAMED[name], random.normal(size=(nodes, 4)) * [0.3, 1, 1, 1], random.normal(size=nodes), np.ones(1))
    v = random.uniform(-1, 1, (400, 3))
    return fit, WeightedPoints.even(v, fit(v)), random


@pytest.mark.parametrize("name", ["relu", "leaky-relu", "tanh", "gelu", "cos"])
def test_a_disturbed_network_is_recovered(name):
    fit, points, random = teacher(name)
    fit = replace(fit, inner=fit.inner + 0.05 * random.normal(size=fit.inner.shape))
    for _ in range(5):
        fit, _ = levenberg_marquardt(fit, points, 1e-8, 10)
    assert np.abs(fit(points.u) - points.y).max() <= 1e-11


def test_a_high_power_tends_to_the_least_greatest_error():
    v = np.linspace(-1, 1, 301)[:, None]
    points, fit = WeightedPoints.even(v, v[:, 0] ** 3), RidgeSum.zero(NAMED["relu"], 1, with_plane=True)
    for power in (2, 8, 32, 128):
        fit, _ = levenberg_marquardt(fit, points, 0, 10, power)
    assert fit.affine == pytest.approx([0, 3 / 4], abs=0.01)  # x³ − 3x/4 is Chebyshev's polynomial.


@pytest.mark.parametrize("precise", [False, True])
def test_the_normal_equations_are_solved_for_each_diagonal(precise):
    random = np.random.default_rng(0)
    rows, gradient = random.normal(size=(20, 50)), random.normal(size=20)
    equations = NormalEquations(rows, precise)
    for diagonal in random.random((2, 20)):
        expected = np.linalg.solve(rows @ rows.T + np.diag(diagonal), gradient)
        assert equations.solver(diagonal)(gradient) == pytest.approx(expected)


def test_pruning_drops_the_nodes_that_do_nothing():
    fit, points, random = teacher("tanh")
    crowded = replace(fit, inner=np.vstack([random.normal(size=(2, 4)), fit.inner, random.normal(size=(3, 4))]))
    assert pruned(least_squares(crowded, points, 1e-9), points, 4, 1e-8).inner.tolist() == fit.inner.tolist()


def test_the_best_plane_for_a_product_is_off_by_a_quarter():
    x, y = (each.ravel() for each in np.meshgrid(*[np.linspace(0, 1, 21) ** 2] * 2))
    weights, least = minimax_affine(np.column_stack([np.ones(len(x)), x, y]), x * y)
    assert [*weights, least] == pytest.approx([-1 / 4, 1 / 2, 1 / 2, 1 / 4])

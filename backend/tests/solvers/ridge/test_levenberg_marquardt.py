"""The solver on plain arrays, against networks with known weights, Chebyshev's theorem, NumPy and SciPy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from approxlab.model.activations import NAMED
from approxlab.solvers.ridge import hidden_layer
from approxlab.solvers.ridge.levenberg_marquardt import SCHEDULE, minimise, with_outer_weights
from approxlab.solvers.ridge.linearisation import Evaluated
from approxlab.solvers.ridge.normal_equations import NormalEquations
from approxlab.solvers.ridge.objective import Objective, Penalty, PowerLoss
from approxlab.solvers.ridge.plane import minimax_affine
from approxlab.solvers.ridge.ridge_sum import RidgeSum
from approxlab.solvers.weighted_points import WeightedPoints

TO_THE_END = replace(SCHEDULE, slow_gain=0)


class LogCosh:
    """A loss that the solver has never heard of."""

    def of(self, outputs, points):
        return float(2 * points.weights @ np.log(np.cosh(outputs - points.y)))

    def derivatives(self, outputs, points):
        slopes = np.tanh(outputs - points.y)
        return points.weights * slopes, points.weights * (1 - slopes**2)


def teacher(name, count=400, noise=0.0):
    random = np.random.default_rng(1)
    fit = RidgeSum(NAMED[name], random.normal(size=(4, 4)) * [0.3, 1, 1, 1], random.normal(size=4), np.ones(1))
    v = random.uniform(-1, 1, (count, 3))
    disturbed = replace(fit, inner=fit.inner + 0.05 * random.normal(size=fit.inner.shape))
    return disturbed, WeightedPoints.even(v, fit(v) + noise * random.normal(size=count))


@pytest.mark.parametrize("count", [400, 6_000])
@pytest.mark.parametrize("name", ["relu", "leaky-relu", "tanh", "gelu", "cos"])
def test_a_disturbed_network_is_recovered(name, count):
    fit, points = teacher(name, count)
    for _ in range(6):
        fit, _ = minimise(fit, Objective(points), 10)
    assert np.abs(fit(points.u) - points.y).max() <= 1e-11


@pytest.mark.parametrize("loss", [PowerLoss(2), PowerLoss(6), LogCosh()], ids=["squares", "sixth powers", "log cosh"])
def test_any_loss_and_decay_end_at_the_minimum_that_scipy_finds(loss):
    (fit, points), decay = teacher("tanh", 100, 0.3), np.array([1e-3, 2e-3, 3e-3, 4e-3])

    def total(weights):
        inner, outer = weights[:16].reshape(4, 4), weights[16:20]
        outputs = np.tanh(points.u @ inner[:, 1:].T + inner[:, 0]) @ outer + weights[20]
        return loss.of(outputs, points) + (inner**2 @ decay).sum() + 5e-3 * outer @ outer

    fit, _ = minimise(fit, Objective(points, loss, Penalty(decay, 5e-3)), 300, schedule=TO_THE_END)
    weights = np.concatenate([fit.inner.ravel(), fit.outer, fit.affine])
    assert total(weights) == pytest.approx(minimize(total, weights).fun, rel=1e-4)


@pytest.mark.parametrize(("name", "rounding"), [("relu", 0), ("relu", 0.2), ("leaky-relu", 0.2), ("gaussian", 0)])
@pytest.mark.parametrize("decay", [0, 0.01])
def test_the_gradient_is_that_of_the_loss(name, rounding, decay):
    fit, points = teacher(name, 50, 0.3)
    single = Evaluated.at_start(
        fit, objective := Objective(points, PowerLoss(4), Penalty(decay, decay, 0.1), rounding), 3
    )
    model = Evaluated(fit, replace(single.setting, x=objective.x)).linearised
    differences = [
        (model.moved(step).loss - model.moved(-step).loss) / 4e-7 for step in 1e-7 * np.eye(len(model.gradient))
    ]
    assert model.gradient == pytest.approx(differences, abs=1e-6)


def test_a_layer_too_large_to_hold_gives_the_same_fit(monkeypatch):
    fit, points = teacher("tanh", noise=1e-4)
    fit = minimise(fit, Objective(points), 5)[0]
    whole = minimise(fit, Objective(points), 2)[0]
    for name in ("MOST_HELD", "BLOCK_VALUES", "LEAST_BLOCK_POINTS"):
        monkeypatch.setattr(hidden_layer, name, 150)
    assert minimise(fit, Objective(points), 2)[0].inner == pytest.approx(whole.inner, rel=1e-6)


def test_only_the_moving_nodes_move():
    fit, points = teacher("tanh")
    moved = minimise(fit, Objective(points), 3, moving=1)[0]
    assert (moved.inner != fit.inner).any(axis=1).tolist() == [True, False, False, False]


def test_the_outer_weights_are_those_of_ridge_regression():
    fit, points = teacher("relu", noise=0.3)
    columns = np.column_stack([np.maximum(points.u @ fit.inner[:, 1:].T + fit.inner[:, 0], 0), np.ones(400)])
    expected = np.linalg.solve(columns.T @ columns / 400 + np.diag([0.1] * 4 + [0]), columns.T @ points.y / 400)
    fit = with_outer_weights(fit, Objective(points, penalty=Penalty(outer=0.1)))
    assert [*fit.outer, *fit.affine] == pytest.approx(expected)


def test_a_high_power_tends_to_the_least_greatest_error():
    v = np.linspace(-1, 1, 301)[:, None]
    points, fit = WeightedPoints.even(v, v[:, 0] ** 3), RidgeSum.zero(NAMED["relu"], 1, with_plane=True)
    for power in (2, 8, 32, 128):
        fit, _ = minimise(fit, Objective(points, PowerLoss(power)), 10)
    assert fit.affine == pytest.approx([0, 3 / 4], abs=0.01)  # x³ − 3x/4 is Chebyshev's polynomial.


@pytest.mark.parametrize("precise", [False, True])
def test_the_normal_equations_are_solved_for_each_diagonal(precise):
    random = np.random.default_rng(0)
    rows, gradient = random.normal(size=(20, 50)), random.normal(size=20)
    equations = NormalEquations([rows[:, :7], rows[:, 7:]], precise)
    for diagonal in random.random((2, 20)):
        expected = np.linalg.solve(rows @ rows.T + np.diag(diagonal), gradient)
        assert equations.solver(diagonal)(gradient) == pytest.approx(expected)


def test_the_best_plane_for_a_product_is_off_by_a_quarter():
    x, y = (each.ravel() for each in np.meshgrid(*[np.linspace(0, 1, 21) ** 2] * 2))
    weights, least = minimax_affine(np.column_stack([np.ones(len(x)), x, y]), x * y)
    assert [*weights, least] == pytest.approx([-1 / 4, 1 / 2, 1 / 2, 1 / 4])

"""Variable projection, against ordinary least squares, finite differences and grid searches."""

from itertools import product

import numpy as np
import pytest

from approxlab.model.activations import NAMED
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.variable_projection import loss_reductions, minimise_l2, minimise_sup, outer_weights, solve
from approxlab.solvers.weighted_points import WeightedPoints

U = np.linspace(0, 1, 60)
NO_RIDGE = 1e-14


def tanh_nodes(w, t):
    return HiddenNodes(NAMED["tanh"], np.array(w, dtype=float), np.array(t, dtype=float), 1e3)


def least_squares(points, rows, ridge=0.0):
    """The constant and the weights, and the loss, by NumPy."""
    root = np.sqrt(points.weights)
    penalty = np.diag(np.append(0, ridge * np.abs(rows).max(axis=1)))
    columns = np.vstack([np.column_stack([np.ones(len(root)), rows.T]) * root[:, None], penalty])
    y = np.append(points.y * root, np.zeros(len(penalty)))
    weights = np.linalg.lstsq(columns, y)[0]
    return weights, np.sum((columns @ weights - y) ** 2)


@pytest.mark.parametrize("ridge", [NO_RIDGE, 0.1])
def test_outer_weights_are_those_of_ridge_regression(ridge):
    random, nodes = np.random.default_rng(0), tanh_nodes([1, -7, 12], [0.2, 0.5, 0.9])
    points = WeightedPoints(U, random.normal(size=60), random.dirichlet([3] * 60))
    solution, (weights, loss) = solve(nodes, points, ridge), least_squares(points, nodes.values(U), ridge)
    assert [solution.c, *solution.a, solution.loss] == pytest.approx([*weights, loss])
    assert outer_weights(nodes.values(U), points, ridge)[0] == pytest.approx(weights[1:])


def test_a_node_that_overflows_makes_the_loss_infinite():
    nodes, points = HiddenNodes(NAMED["exp"], np.array([900.0]), np.zeros(1), 1e3), WeightedPoints.even(U, U)
    assert solve(nodes, points, NO_RIDGE).loss == np.inf
    with np.errstate(all="ignore"):
        assert not outer_weights(nodes.values(U), points, NO_RIDGE)[0].any()


def test_loss_reductions_are_those_of_fitting_again():
    points, nodes = WeightedPoints.even(U, np.sin(7 * U)), tanh_nodes([3, 5], [0.2, 0.7])
    rows, candidates = nodes.values(U), tanh_nodes([2, 9, 20], [0.9, 0.4, 0.1]).values(U)
    after = np.array([least_squares(points, np.vstack([rows, row]))[1] for row in candidates])
    assert loss_reductions(nodes, candidates, points, NO_RIDGE) == pytest.approx(least_squares(points, rows)[1] - after)


def test_tangents_are_the_derivatives_of_moving():
    nodes, u = tanh_nodes([3, -5], [0.2, 0.7]), U
    tangents = nodes.tangents(u, nodes.values(u))
    for parameter, tangent in enumerate(tangents):
        step = 1e-6 * np.outer(np.arange(len(tangents)) == parameter, [1, 1])
        assert (nodes.moved(step).values(u) - nodes.moved(-step).values(u)) / 2e-6 == pytest.approx(tangent, abs=1e-7)


def test_a_network_is_recovered_from_nearby():
    points = WeightedPoints.even(U, 2 * np.tanh(9 * (U - 0.3)) - np.tanh(14 * (U - 0.75)) + 0.5)
    solution = minimise_l2(tanh_nodes([6, 10], [0.4, 0.7]), points, NO_RIDGE, 20)
    assert [*solution.basis.w, *solution.basis.t, *solution.a] == pytest.approx([9, 14, 0.3, 0.75, 2, -1])


def test_one_node_is_as_good_as_a_grid_search_in_each_norm():
    points = WeightedPoints.even(U, np.clip(3 * U - 1, 0, 1))
    rows = [np.tanh(w * (U - t)) for w, t in product(np.linspace(4, 12, 41), np.linspace(0.4, 0.6, 11))]
    in_l2 = minimise_l2(tanh_nodes([3], [0.3]), points, NO_RIDGE, 30, slow_gain=1e-6)
    assert in_l2.loss <= min(least_squares(points, row[None])[1] for row in rows)

    # For a given outer weight, the best constant leaves half the range of the rest.
    least = np.ptp(points.y - np.linspace(0.45, 0.6, 31)[:, None, None] * rows, axis=2).min() / 2
    in_sup = minimise_sup(in_l2, points, NO_RIDGE, 40)
    assert np.abs(in_sup(U) - points.y).max() <= 1.05 * least < np.abs(in_l2(U) - points.y).max()

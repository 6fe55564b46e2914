"""Each greedy choice, against trying every candidate."""

import numpy as np
import pytest

from approxlab.model.activations import NAMED
from approxlab.solvers.ridge.greedy import greedy_choice
from approxlab.solvers.ridge.nodes import RidgeNodes
from approxlab.solvers.weighted_points import WeightedPoints


def loss_with(points, w, b):
    root = np.sqrt(points.weights)
    columns = np.column_stack([np.ones(len(root)), np.tanh(points.u @ w.T + b)]) * root[:, None]
    return np.sum((columns @ np.linalg.lstsq(columns, points.y * root)[0] - points.y * root) ** 2)


def problem(seed):
    random = np.random.default_rng(seed)
    u = random.random((60, 3))
    points = WeightedPoints(u, np.sin(4 * u[:, 0]) * u[:, 1] + u[:, 2] ** 2, random.dirichlet([3] * 60))
    return points, RidgeNodes(NAMED["tanh"], random.normal(0, 3, (25, 3)), random.normal(size=25))


@pytest.mark.parametrize("seed", range(8))
def test_each_node_is_the_best_one_to_add(seed):
    (points, pool), chosen = problem(seed), list(range(seed % 3))
    found = greedy_choice(pool[np.array(chosen, dtype=int)], pool, points, 5)
    for _ in range(5):
        chosen.append(min(range(25), key=lambda k: loss_with(points, pool.w[[*chosen, k]], pool.b[[*chosen, k]])))
    assert found.b.tolist() == pool.b[chosen].tolist()


def test_a_node_that_adds_nothing_is_not_chosen():
    points, pool = problem(0)
    assert len(greedy_choice(pool[np.arange(0)], pool[np.array([0, 1, 0, 1])], points, 4)) == 2

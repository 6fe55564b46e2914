"""Each greedy choice and each elimination, against trying every node."""

import numpy as np
import pytest

from approxlab.model.activations import NAMED
from approxlab.solvers.ridge.levenberg_marquardt import with_outer_weights
from approxlab.solvers.ridge.objective import Objective, Penalty
from approxlab.solvers.ridge.ridge_sum import RidgeSum
from approxlab.solvers.ridge.selection import grown, pruned
from approxlab.solvers.weighted_points import WeightedPoints

EMPTY = RidgeSum.zero(NAMED["tanh"], 3)


def loss_with(points, nodes):
    root = np.sqrt(points.weights)
    columns = np.column_stack([np.ones(len(root)), np.tanh(points.u @ nodes[:, 1:].T + nodes[:, 0])]) * root[:, None]
    return np.sum((columns @ np.linalg.lstsq(columns, points.y * root)[0] - points.y * root) ** 2)


def problem(seed):
    random = np.random.default_rng(seed)
    u = random.random((60, 3))
    points = WeightedPoints(u, np.sin(4 * u[:, 0]) * u[:, 1] + u[:, 2] ** 2, random.dirichlet([3] * 60))
    return Objective(points, penalty=Penalty(terms=1e-10)), random.normal(size=(25, 4)) * [1, 3, 3, 3]


@pytest.mark.parametrize("seed", range(8))
def test_each_node_is_the_best_one_to_add(seed):
    (objective, pool), chosen = problem(seed), list(range(seed % 3))
    found = grown(EMPTY.joined(pool[chosen]), pool, objective, len(chosen) + 5)
    for _ in range(5):
        chosen.append(min(range(25), key=lambda k: loss_with(objective.points, pool[[*chosen, k]])))
    assert found.inner.tolist() == pool[chosen].tolist()
    points = objective.points
    assert points.size_of(found(points.u) - points.y, "l2") ** 2 == pytest.approx(loss_with(points, pool[chosen]))


def test_a_node_that_adds_nothing_is_not_chosen():
    objective, pool = problem(0)
    assert grown(EMPTY, pool[[0, 1, 0, 1]], objective, 4).width == 2


def test_a_node_that_overflows_is_not_chosen():
    objective, pool = problem(0)
    found = grown(RidgeSum.zero(NAMED["exp"], 3), np.vstack([[0, 900, 900, 0], pool[:2]]), objective, 3)
    assert sorted(found.inner.tolist()) == sorted(pool[:2].tolist())


@pytest.mark.parametrize("seed", range(4))
def test_each_node_that_is_dropped_is_the_one_missed_least(seed):
    (objective, pool), kept = problem(seed), list(range(9))
    found = pruned(with_outer_weights(EMPTY.joined(pool[kept]), objective), objective, 5)
    for _ in range(4):
        kept.remove(min(kept, key=lambda k: loss_with(objective.points, pool[[j for j in kept if j != k]])))
    assert found.inner.tolist() == pool[kept].tolist()

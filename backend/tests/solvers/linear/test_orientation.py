"""From a broken line to nodes, against every way of mirroring them."""

from itertools import product

import numpy as np
import pytest

from approxlab.model.activations import LEAK, NAMED
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.orientation import with_spare_node, without_spare_node

U = np.linspace(0, 1, 201)
LEAKS = {"relu": 0.0, "leaky-relu": LEAK}


def random_line(seed, corners):
    random = np.random.default_rng(seed)
    inner = np.sort(random.choice(U[1:-1], corners, replace=False))
    return BrokenLine(np.concatenate([[0], inner, [1]]), random.normal(size=corners + 2))


def node_values(name, line, signs):
    z = np.array(signs) * (line.u[:, None] - line.u[1:-1])
    return np.maximum(z, LEAKS[name] * z)


def distance_with(name, line, signs):
    """k + 1 functions at k + 2 knots leave one direction out, and the least sup distance follows from it."""
    normal = np.linalg.svd(np.column_stack([np.ones(len(line.u)), node_values(name, line, signs)]))[0][:, -1]
    return abs(normal @ line.y) / np.abs(normal).sum()


@pytest.mark.parametrize("name", LEAKS)
@pytest.mark.parametrize("corners", [0, 1, 4, 30])
def test_one_spare_node_makes_any_line(name, corners):
    line = random_line(corners, corners)
    solution = with_spare_node(line, NAMED[name])
    assert len(solution.a) <= corners + 1
    assert solution(U) == pytest.approx(line(U), abs=1e-10)


@pytest.mark.parametrize("name", LEAKS)
@pytest.mark.parametrize("corners", [2, 5, 12, 18])
def test_a_line_that_needs_no_spare_node_gets_none(name, corners):
    random, knots = np.random.default_rng(corners), random_line(corners, corners)
    y = node_values(name, knots, random.choice([-1, 1], corners)) @ random.normal(size=corners)
    line = BrokenLine(knots.u, y)
    ((solution, _),) = without_spare_node(line, NAMED[name], 1)
    assert len(solution.a) == corners
    assert solution(U) == pytest.approx(line(U), abs=1e-10)


@pytest.mark.parametrize("name", LEAKS)
@pytest.mark.parametrize("seed", range(10))
def test_the_reported_distance_is_true_and_near_the_least_of_all_orientations(name, seed):
    line = random_line(seed, 5)
    ((solution, reported),) = without_spare_node(line, NAMED[name], 1)
    least = min(distance_with(name, line, signs) for signs in product([-1, 1], repeat=5))
    assert np.abs(solution(U) - line(U)).max() == pytest.approx(reported)
    assert reported == pytest.approx(distance_with(name, line, solution.basis.w))
    assert reported == pytest.approx(least)

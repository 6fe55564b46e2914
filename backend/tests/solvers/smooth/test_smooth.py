"""The smooth solver on plain functions, against a grid search and against targets that are networks."""

from itertools import product

import numpy as np
import pytest

from approxlab.arrays import trapezoid_weights
from approxlab.model.activations import NAMED
from approxlab.solvers.smooth.candidates import candidates_for, lobes_of
from approxlab.solvers.smooth.continuation import Continuation
from approxlab.solvers.smooth.descent import accelerated_l2
from approxlab.solvers.smooth.placement import node_density, place
from approxlab.solvers.smooth.problem import CurveProblem
from approxlab.solvers.variable_projection import minimise_l2
from approxlab.solvers.weighted_points import WeightedPoints

U = np.linspace(0, 1, 301)
DENSE = np.linspace(0, 1, 5_001)


def problem_of(target, name="tanh", norm="l2"):
    base = WeightedPoints(U, target(U), trapezoid_weights(U))
    return CurveProblem(base, target, U[::5], None, NAMED[name], norm, 1e4, 1e-14, 1e-8)


@pytest.mark.parametrize("target", [lambda u: np.sin(7 * u) / 2, lambda u: np.abs(u - 0.4), lambda u: u**3])
def test_two_nodes_are_as_good_as_any_pair_on_a_grid(target):
    root = np.sqrt(trapezoid_weights(U))
    rows = np.array([np.tanh(w * (U - t)) for w, t in product(np.geomspace(1, 40, 12), np.linspace(0, 1, 21))])
    rows, y = (rows - (rows @ root**2)[:, None]) * root, (target(U) - target(U) @ root**2) * root
    pairs = np.column_stack(np.triu_indices(len(rows), 1))
    moments, gram = (rows @ y)[pairs], (rows @ rows.T)[pairs[:, :, None], pairs[:, None]]
    least = y @ y - (moments * np.linalg.solve(gram, moments[..., None])[..., 0]).sum(axis=1).max()
    solution = Continuation(problem_of(target)).best_within(2).solution
    assert np.sum(((solution(U) - target(U)) * root) ** 2) <= 1.02 * least


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("tanh", lambda u: np.tanh(30 * (u - 0.3)) / 2 - np.tanh(8 * (u - 0.8)) / 3),
        ("cos", lambda u: np.cos(23 * u + 1) / 3 + np.cos(6 * u) / 4),
        ("exp", lambda u: np.exp(-7 * u) - np.exp(3 * u - 3) / 2),
    ],
)
def test_a_target_that_is_two_nodes_is_recovered(name, target):
    solution = Continuation(problem_of(target, name)).best_within(2).solution
    assert solution(DENSE) == pytest.approx(target(DENSE), abs=1e-6)


def test_wider_is_no_worse_and_the_reported_error_is_true():
    def target(u):
        return np.abs(np.sin(5 * u))

    continuation = Continuation(problem_of(target, norm="sup"))
    fits = [continuation.best_within(width) for width in range(6)]
    errors = [fit.error for fit in fits]
    assert all(len(fit.nodes) <= width for width, fit in enumerate(fits))
    assert errors == sorted(errors, reverse=True)
    assert errors[0] == pytest.approx(0.5, abs=1e-3)
    for fit in fits:
        assert np.abs(fit.solution(U) - target(U)).max() <= fit.error + 1e-12


def test_placement_crowds_the_nodes_on_a_narrow_bump():
    problem = problem_of(lambda u: np.exp(-(((u - 0.7) / 0.02) ** 2)))
    fit = place(problem, node_density(problem), 24)
    assert np.mean(np.abs(fit.nodes.t - 0.7) < 0.1) > 0.4  # Even spacing would give 0.2.
    assert fit.solution(DENSE) == pytest.approx(problem.values(DENSE), abs=1e-3)


def test_lobes_lie_between_changes_of_sign():
    peaks, left, right = lobes_of(np.arange(7.0), np.array([1, 3, -1, -2, -5, 4, 2.0]))
    assert (peaks.tolist(), left.tolist(), right.tolist()) == ([1, 4, 5], [0, 1.5, 4.5], [1.5, 4.5, 6])


def test_the_residuals_frequency_is_a_candidate():
    candidates = candidates_for(problem_of(np.sin, "cos").no_nodes, U, np.sin(77 * U), "l2")
    assert np.abs(candidates.w - 77).min() < 1


def test_each_effort_is_no_worse_than_the_one_below_in_any_order():
    def target(u):
        return np.abs(u - 0.4) ** 1.5

    shared = Continuation(problem_of(target, norm="sup"))
    patient, normal, quick = shared.patient_within(3), shared.best_within(3), shared.quick_within(3)
    errors = [np.abs(fit.solution(U) - target(U)).max() for fit in (patient, normal, quick)]
    assert errors[0] <= errors[1] < errors[2]
    assert Continuation(shared.problem).best_within(3).nodes.t.tolist() == normal.nodes.t.tolist()


def test_geodesic_acceleration_gets_further_in_as_many_steps():
    problem = problem_of(lambda u: np.exp(np.sin(6 * u)))
    nodes = problem.no_nodes.at(np.full(7, 4.0), np.linspace(0, 1, 7))
    fast, plain = (descent(nodes, problem.base, 1e-9, 12) for descent in (accelerated_l2, minimise_l2))
    assert fast.loss < plain.loss
    assert problem.base.size_of(fast(U) - problem.base.y, "l2") ** 2 <= fast.loss * (1 + 1e-6)

"""The best polynomial, against every reference: its error is the greatest that any degree + 2 points force."""

from itertools import combinations

import numpy as np
import pytest

from approxlab.solvers.polynomial.discrete import best_values
from approxlab.solvers.polynomial.remez import best_polynomial


def least_error(u, y, degree):
    errors = []
    for reference in map(list, combinations(range(len(u)), degree + 2)):
        weights = 1 / (u[reference, None] - u[reference] + np.eye(degree + 2)).prod(axis=1)  # A divided difference.
        errors.append(abs(weights @ y[reference]) / np.abs(weights).sum())
    return max(errors)


def random_points(seed):
    random = np.random.default_rng(seed)
    return np.sort(random.random(10)), random.normal(size=10)


@pytest.mark.parametrize("seed", range(15))
def test_remez_reaches_the_least_error_and_bounds_it_from_below(seed):
    (u, y), degree = random_points(seed), seed % 5
    found, least = best_polynomial(u, y, degree), least_error(u, y, degree)
    assert np.abs(found.polynomial(u) - y).max() == pytest.approx(least)
    assert found.levelled == pytest.approx(least)


@pytest.mark.parametrize("degree", [1, 4, 9])
def test_remez_gives_chebyshevs_error_for_the_next_power(degree):
    u = np.linspace(0, 1, 4_001)
    assert best_polynomial(u, (2 * u - 1) ** (degree + 1), degree).levelled == pytest.approx(2.0**-degree, rel=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_values_at_data_have_the_least_error_in_each_norm(seed):
    (u, y), degree = random_points(seed), seed % 5
    assert np.abs(best_values(u, y, degree, "sup") - y).max() == pytest.approx(least_error(u, y, degree))
    assert best_values(u, y, degree, "l2") == pytest.approx(np.polyval(np.polyfit(u, y, degree), u))


def test_the_linear_program_finds_the_points_that_it_first_left_out():
    """Each u has two values, ±1 or nearer 0, so the best polynomial is 0 if three of them have ±1."""
    random = np.random.default_rng(0)
    u, y = np.repeat(np.linspace(0, 1, 2_000), 2), random.uniform(-0.2, 0.9, 4_000)
    y[[502, 2_002, 3_502]], y[[503, 2_003, 3_503]] = 1, -1
    assert best_values(u, y, 2, "sup") == pytest.approx(0, abs=1e-6)

"""Fits to data: what they may see, and whether "the least error" is the least."""

from itertools import combinations

import numpy as np
import pytest

from approxlab import approximate

FITS = [
    *({"activation": name, "norm": norm} for name in ("step", "relu", "tanh", "cube") for norm in ("sup", "l2")),
    {"method": "random", "activation": "tanh"},
    {"method": "train", "options": {"steps": 20}},
]


@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("how", FITS, ids=str)
def test_no_fit_depends_on_the_points_held_out(how, repeats):
    x = np.repeat(np.linspace(0, 1, 30 // repeats), repeats)
    y = np.sin(5 * x) + np.random.default_rng(0).normal(0, 0.1, 30)
    fit = approximate(how, target={"points": {"x": x, "y": y}, "holdout": 0.3}, width=3)
    assert sum(fit.plot.held_out) == 9
    wild = np.where(fit.plot.held_out, np.random.default_rng(1).normal(0, 1e3, 30), fit.plot.target)
    other = approximate(how, target={"points": {"x": x[::-1], "y": wild[::-1]}, "holdout": 0.3}, width=3)
    assert other.network.layers == fit.network.layers
    assert other.details["held_out_errors"]["l2"] > 100


def test_a_warning_says_when_no_point_can_be_held_out():
    fit = approximate(target={"points": {"x": [0, 0, 1, 1], "y": [1, 2, 3, 4]}, "holdout": 0.5})
    assert "none_held_out" in [warning.code for warning in fit.warnings]


def least_worst_error(x, y, degree):
    """By Helly's theorem, the hardest degree + 2 points decide. On distinct x, their divided difference gives it."""
    errors = [np.ptp(y[x == each]) / 2 for each in x]
    for chosen in map(list, combinations(range(len(x)), degree + 2)):
        gaps = np.subtract.outer(x[chosen], x[chosen]) + np.eye(degree + 2)
        if gaps.all():
            weights = 1 / gaps.prod(axis=1)
            errors.append(abs(weights @ y[chosen]) / np.abs(weights).sum())
    return max(errors)


def test_the_best_line_through_a_tent_is_off_by_half():
    fit = approximate(target={"points": {"x": [0, 1, 2], "y": [0, 1, 0]}}, activation="identity")
    assert fit.errors.sup == pytest.approx(0.5)


@pytest.mark.parametrize("seed", range(30))
def test_a_polynomial_fit_to_data_has_the_least_worst_error(seed):
    random, degree = np.random.default_rng(seed), 1 + seed % 4
    x = np.append([0.0, 9.0], random.integers(0, 10, seed % 9) if seed % 2 else random.uniform(0, 9, seed % 9))
    y = x + random.normal(size=len(x))
    fit = approximate(target={"points": {"x": x, "y": y}}, activation={"formula": f"x^{degree}"})
    assert fit.errors.sup == pytest.approx(least_worst_error(x, y, degree), rel=1e-6, abs=1e-10)
    assert "This is the polynomial" in fit.explanation


def test_many_points_reach_the_known_least_error():
    x = np.linspace(-1, 1, 20_001)
    fit = approximate(target={"points": {"x": x, "y": np.abs(x)}}, activation={"formula": "x^4"})
    assert fit.errors.sup == pytest.approx(0.0676209, rel=1e-5)


def test_nodes_that_miss_the_best_polynomial_are_not_called_the_least():
    """Eleven points fit a polynomial of degree 10, but these are too close together for float64 to find it."""
    x = np.append(np.arange(10) * 1e-4, 1)
    for norm in ("sup", "l2"):
        fit = approximate(
            target={"points": {"x": x, "y": np.arange(11) % 2}}, activation={"formula": "x^10"}, norm=norm
        )
        assert fit.errors.sup > 0.1
        assert "fall short" in fit.explanation


def test_every_point_can_be_asked_for():
    x = np.arange(5_000.0)
    request = {"target": {"points": {"x": x, "y": np.sin(x)}}, "activation": "identity"}
    assert len(approximate(request).plot.x) < 5_000
    assert approximate(request, view={"all_points": True}).plot.x == x.tolist()


def test_inputs_one_float_apart_are_fitted():
    x = np.random.default_rng(0).uniform(-3, 5, 30)
    x = np.concatenate([x, np.nextafter(x[:10], 9)])
    assert approximate((x, np.abs(x - 1)), width=5).errors.sup < 1e-6

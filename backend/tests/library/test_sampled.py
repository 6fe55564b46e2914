"""A function that cannot be traced gets honest errors, and no claims."""

import math
from decimal import Decimal

import mpmath
import numpy as np
import pytest
from scipy import special

import approxlab

# What a reply may say of a target that is known only at points.
MEASURED = {
    *("weight_norm", "float32_error", "float32_added", "range", "rounding_level", "points", "fitted_points"),
    *("depth", "weights", "pieces"),
}


@pytest.mark.parametrize(
    "settings",
    [
        {"norm": "relative", "width": 4},
        {"method": "grid", "epsilon": 0.1},
        {"method": "sample", "width": 8},
        {"method": "bumps", "width": 16},
    ],
)
def test_nothing_is_said_of_its_constants(settings):
    fit = approxlab.approximate(lambda x: math.exp(x), **settings)
    assert {name for name, value in fit.details.items() if value is not None} <= MEASURED
    assert (fit.proven_sup, fit.proven_relative, fit.floor, fit.guarantee, fit.illustrations) == (*[None] * 4, [])
    x = np.linspace(0, 1, 100_001)
    assert fit.errors.sup == pytest.approx(np.abs(fit.network(x) - np.exp(x)).max(), rel=1e-3)


@pytest.mark.parametrize(
    ("function", "same"), [(lambda x: mpmath.erf(x), special.erf), (lambda x: Decimal(x).exp(), np.exp)]
)
def test_another_librarys_numbers_are_taken_one_point_at_a_time(function, same):
    fit, x = approxlab.approximate(function, width=3), np.linspace(0, 1, 10_001)
    assert fit.target.kind == "sampled"
    assert fit.errors.sup == pytest.approx(np.abs(fit.network(x) - same(x)).max(), rel=1e-3)


def test_epsilon_is_met_between_the_samples_too():
    fit = approxlab.approximate(lambda v: math.sqrt(sum(v * v)), domain=[(0, 1)] * 3, epsilon=0.1)
    x = np.random.default_rng(9).uniform(-0.3, 1.3, (200_000, 3)).clip(0, 1)
    assert np.abs(fit.network(x) - np.linalg.norm(x, axis=1)).max() <= 1.02 * fit.errors.sup <= 1.02 * 0.1
    assert "met at the points tried, with no proof" in fit.verdict


def test_a_value_that_shows_only_on_an_axis_is_found():
    fit = approxlab.approximate(lambda v: v[v != 0].mean() if v.any() else 0, domain=[(-1, 1)] * 2, width=1)
    assert fit.errors.sup == pytest.approx(0.5, rel=0.01)


def test_a_value_at_one_round_number_or_at_an_end_is_not_missed():
    assert approxlab.approximate(lambda x: 1 if x == 0.3 else 0, width=1).errors.sup == pytest.approx(1)
    assert approxlab.approximate(lambda x: 1 if x > 0 else 0, width=1).errors.sup >= 0.499


@pytest.mark.parametrize("function", [lambda x: 1 if x > 0.3 else 0, lambda x: int(2 * x)])
def test_an_epsilon_that_a_jump_rules_out_is_refused(function):
    with pytest.raises(approxlab.Refusal, match="out of reach"):
        approxlab.approximate(function, domain=(-1, 1), epsilon=0.1)


def test_an_error_curve_has_the_errors_of_the_fits():
    def function(x, y):
        return math.hypot(x, y)

    (point,) = approxlab.error_curve(function, widths=[2]).points
    assert point.errors == approxlab.approximate(function, width=2).errors


def test_a_users_network_is_measured_against_the_function():
    network = approxlab.approximate("x", width=1).network
    report = approxlab.measure_network(network, lambda x: math.exp(x), norm="relative")
    assert (report.errors.sup, report.errors.relative) == pytest.approx((math.e - 1, 1))
    assert (report.worst_at, report.proven_sup, report.floor) == ([1], None, None)


def test_samples_can_be_held_out():
    fit = approxlab.approximate(math.exp, width=2, holdout=0.5)
    assert fit.details["held_out_errors"]["l2"] == pytest.approx(fit.errors.l2, rel=0.1)

"""Numbers that agree to a hundred digits or more are still told apart, and true identities still hold."""

import math

import numpy as np
import pytest

import approxlab
from approxlab.reading import read_formula


@pytest.mark.parametrize(
    ("constant", "value"),
    [
        ("where(erf(10) < 1, 1, 0)", 1),
        ("where(erf(1000) < 1, 1, 0)", 1),
        ("where(erf(-100) > -1, 1, 0)", 1),
        ("floor(tanh(50))", 0),
        ("floor(tanh(5000))", 0),
        ("floor(tanh(50) + 0*x)", 0),
        ("floor(sigmoid(200))", 0),
        ("step(1e15 - 1e-25 - 1e15)", 0),
        ("step(atan(1e300) - pi/2)", 0),
        ("sign(cos(1e-200) - 1)", -1),
        ("sign(sin(tan(1e-300)) - tan(sin(1e-300)))", -1),  # The difference is −t⁷/30.
        ("1/(1 + 1e-60 - 1)/1e60", 1),
        ("max(1, tanh(1e6))", 1),
        ("step(-sin(pi))", 1),
        ("sign(0.1 + 0.2 - 0.3)", 0),
        ("floor(sqrt(2)^2)", 2),
        ("floor(ln(exp(3)))", 3),
    ],
)
def test_a_constant_has_its_exact_value(constant, value):
    assert read_formula(f"x*({constant})")(np.array([1.0]))[0] == pytest.approx(value, abs=1e-15)


def test_a_constant_that_no_precision_settles_is_refused():
    with pytest.raises(approxlab.Refusal, match="too near a jump"):
        read_formula("x*floor(tanh(1e6))")


def test_only_a_whole_exponent_gives_a_negative_number_a_power():
    assert read_formula("x^(6/3)")(np.array([-2.0]))[0] == 4
    assert np.isnan(read_formula("x^(2 + 1e-50)")(np.array([-2.0]))[0])


@pytest.mark.parametrize(
    ("formula", "place", "limit"),
    [
        ("sin(pi*x)/(x-1)", 1, -math.pi),
        ("1e-60*sin(pi*x)/(x-1)", 1, -math.pi * 1e-60),
        ("(exp(-100x^2) - exp(-100x))/(x-1)", 1, -100 * math.exp(-100)),
        ("(1e-30*sin(x) - 1e-30*x)/x^3", 0, -1e-30 / 6),
    ],
)
def test_a_hole_among_tiny_numbers_keeps_its_limit_and_its_proof(formula, place, limit):
    assert read_formula(formula)(np.array([float(place)]))[0] == pytest.approx(limit, rel=1e-12, abs=0)
    assert approxlab.approximate(formula, domain=(place - 0.25, place + 1), width=2).proven_sup is not None


@pytest.mark.parametrize("formula", ["(cos(x) + 1e-200 - 1)/x", "(tanh(400x + 200) - 1)/x", "(cos(x) - tanh(1e5))/x"])
def test_a_faint_pole_is_not_taken_for_a_hole(formula):
    with pytest.raises(approxlab.Refusal):
        approxlab.approximate(formula, domain=(-0.1, 0.1), width=2)

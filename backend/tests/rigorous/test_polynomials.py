"""The one expansion of polynomials, against the binomial theorem and Python's exact fractions."""

import math
from fractions import Fraction

import pytest

from approxlab import Refusal
from approxlab.reading import read_formula
from approxlab.rigorous.polynomials import as_polynomial, as_unmixed_quadratic


def coefficients(text):
    polynomial = as_polynomial(read_formula(text).tree)
    return None if polynomial is None else polynomial.coef.tolist()


def test_each_coefficient_is_rounded_once():
    exact = [math.comb(30, k) * Fraction(0.1) ** k * Fraction(-0.3) ** (30 - k) / 7 for k in range(31)]
    assert coefficients("(0.1x - 0.3)^30/7") == list(map(float, exact))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(t + 1e20)^2 - t^2 - 2e20t + t", [1e40, 1]),
        ("x - x", [0]),
        ("(1e200x)^2 - 1e200*(1e200x)", [0, -math.inf, math.inf]),
        ("(x^2 - 1)/(x - 1)", None),  # It has a hole, which an export must fill.
        ("sqrt(x)^2", None),
        ("x^-1", None),
        ("x^0.5", None),
    ],
)
def test_what_is_a_polynomial(text, expected):
    assert coefficients(text) == expected


def test_a_degree_past_the_limit_is_refused():
    with pytest.raises(Refusal, match="degree 31 is too high"):
        coefficients("x^30*x")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(x + y)^2 + (x - y)^2 - 5x/3 + 1", (1, [-5 / 3, 0], [2, 2])),
        ("x*y", None),
        ("x^3 + y", None),
        ("(x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8)^30", None),
    ],
)
def test_a_quadratic_without_mixed_terms(text, expected):
    formula = read_formula(text)
    found = as_unmixed_quadratic(formula.tree, formula.variables)
    assert (found and (found[0], found[1].tolist(), found[2].tolist())) == expected

"""Textbook input on which float64 misleads: kinks, holes, guards, cancellation and cusps between two floats."""

import math

import numpy as np
import pytest
from scipy import special

from approxlab import approximate
from truth import dense_errors, values

SINCS = " + ".join(f"sin(pi*(x-{k}))/(pi*(x-{k}))/{k + 1}" for k in range(20))


def fit_of(formula, lo, hi, **settings):
    return approximate(target={"formula": formula, "domain": [[lo, hi]]}, **settings)


def check_against(fit, g, lo, hi, near=()):
    """The error, the proof and the plot, for a g that float64 can compute."""
    truth = dense_errors(fit.network, g, lo, hi, near)["sup"]
    assert fit.errors.sup == pytest.approx(truth, rel=0.01)
    assert truth - 1e-14 <= fit.proven_sup <= 1.02 * truth + 1e-13
    assert fit.plot.target == pytest.approx(g(np.array(fit.plot.x)), abs=1e-11)
    assert fit.details["largest_jump"] == 0
    assert "however wide" not in fit.floor.statement
    return truth


def filled(g, place, limit):
    def with_limit(x):
        with np.errstate(all="ignore"):
            return np.where(x == place, limit, g(x))

    return with_limit


def versine_ratio(x):
    return np.sinc(x / (2 * np.pi)) ** 2 / 2


def langevin(x):
    """Its continued fraction does not cancel."""
    denominator = 81.0
    for odd in range(79, 1, -2):
        denominator = odd + x**2 / denominator
    return x / denominator


@pytest.mark.parametrize(
    ("formula", "hi", "epsilon", "g", "kink"),
    [
        ("abs(x-7/9)", 1, 0.001, lambda x: abs(x - 7 / 9), 7 / 9),
        ("abs(x^2-3)", 3, 0.01, lambda x: abs(x**2 - 3), 3**0.5),
    ],
)
def test_a_grid_does_not_miss_a_kink(formula, hi, epsilon, g, kink):
    fit = fit_of(formula, 0, hi, method="grid", activation="relu", epsilon=epsilon)
    assert check_against(fit, g, 0, hi, [kink]) <= min(fit.guarantee.value, epsilon)
    assert "curvature" in fit.details["infinite"]


# The formula, its interval, the same function without the trouble, and an error that 16 ReLUs reach.
TROUBLED = [
    ("(1+x)^(1/x)", 0, 1, filled(lambda x: np.exp(np.log1p(x) / x), 0, math.e), 0.0011),
    ("x^(1/(1-x))", 0.1, 2, filled(lambda x: np.exp(np.log(x) / (1 - x)), 1, 1 / math.e), 0.0023),
    ("sin(5x)/sin(x)", 0, 7, lambda x: 1 + 2 * np.cos(2 * x) + 2 * np.cos(4 * x), None),
    ("np.where(x==0, 0.5, (1-np.cos(x))/x**2)", -2, 2, versine_ratio, 0.000218),
    ("=IF(A1=0,1,LN(1+A1)/A1)", 0, 2, filled(lambda x: np.log1p(x) / x, 0, 1), 0.00017),
    ("x==0 ? 2 : (exp(2x)-1)/x", -1, 1, lambda x: 2 * special.exprel(2 * x), 0.00325),
    ("x==0 ? 3 : expm1(3*x)/x", -0.001, 0.001, lambda x: 3 * special.exprel(3 * x), 1e-8),
    ("(1-cos(x))/x^2", 1e-9, 1, versine_ratio, 2e-5),
    ("exp(x^2)*erfc(x)", 0, 6, special.erfcx, None),
    ("(1-sin(x))/cos(x)^2", 0, 3, lambda x: 1 / (1 + np.sin(x)), None),
    ("coth(x)-1/x", -5, 5, langevin, None),
    ("exp(x)/(1+exp(x))", -800, 800, special.expit, None),
    ("x^2*ln(x)", 0, 1, lambda x: special.xlogy(x**2, x), None),
    ("exp(-1/x^2)", -2, 2, filled(lambda x: np.exp(-1 / x**2), 0, 0), None),
    ("x^(1/x)", 0, 5, filled(lambda x: x ** (1 / x), 0, 0), None),
    ("1/(x^5*(exp(1/x)-1))", 0, 2, filled(lambda x: 1 / (x**5 * np.expm1(1 / x)), 0, 0), None),
    ("x^3/(exp(x)-1)", 0, 15, lambda x: x**2 / special.exprel(x), None),
    (
        "exp(-ln(x)^2/2)/(x*sqrt(2*pi))",
        0,
        5,
        filled(lambda x: np.exp(-(np.log(x) ** 2) / 2) / (x * math.sqrt(math.tau)), 0, 0),
        None,
    ),
    (SINCS, -1, 20, lambda x: sum(np.sinc(x - k) / (k + 1) for k in range(20)), None),
]


@pytest.mark.parametrize(("formula", "lo", "hi", "g", "reached"), TROUBLED, ids=[row[0][:40] for row in TROUBLED])
def test_a_troubled_formula_is_fitted_and_proven_like_any_other(formula, lo, hi, g, reached):
    fit = fit_of(formula, lo, hi, width=16)
    truth = check_against(fit, g, lo, hi)
    assert fit.floor.value <= truth <= (reached or 2 * fit.floor.value)
    assert fit.warnings == []


def test_a_long_sum_is_proven_at_every_one_of_its_fifty_holes():
    fit = fit_of(r"\sum_{n=1}^{50} sin(x-n)/(x-n)/n", 0, 50, width=16)
    check_against(fit, lambda x: sum(np.sinc((x - n) / np.pi) / n for n in range(1, 51)), 0, 50)
    assert fit.warnings == []


@pytest.mark.parametrize(
    ("troubled", "plain", "lo", "hi"),
    [
        ("sin(5x)/sin(x)", "1+2cos(2x)+2cos(4x)", 0, 7),
        ("(1-sin(x))/cos(x)^2", "1/(1+sin(x))", 0, 3),
        ("np.where(x==0, 0.5, (1-np.cos(x))/x**2)", "(1-cos(x))/x^2", -2, 2),
        ("=IF(A1=0,1,LN(1+A1)/A1)", "ln(1+x)/x", 0, 2),
        ("x==0 ? 2 : (exp(2x)-1)/x", "(exp(2x)-1)/x", -1, 1),
        ("x==0 ? 3 : expm1(3*x)/x", "expm1(3x)/x", -0.001, 0.001),
        ("exp(x)/(1+exp(x))", "sigmoid(x)", -800, 800),
        ("(x^200+0.01^200)^(1/200)", "0.01exp(softplus(200ln(100x))/200)", 0.001, 0.05),
    ],
)
def test_two_ways_to_write_a_function_get_the_same_numbers(troubled, plain, lo, hi):
    def numbers(formula):
        fit = fit_of(formula, lo, hi, width=16)
        constants = [fit.details[name] for name in ("lipschitz", "total_variation", "curvature")]
        return [fit.errors.sup, fit.floor.value, fit.proven_sup, *constants]

    assert numbers(troubled) == pytest.approx(numbers(plain), rel=0.01)


def test_a_limit_that_is_approached_slowly_is_no_jump():
    fit = fit_of("1/ln(x)", 0, 0.5, width=128)
    assert (fit.details["largest_jump"], fit.plot.target[0]) == (0, 0)
    assert fit.floor.value <= 0.0071
    assert "however wide" not in fit.floor.statement


def test_the_error_counts_a_cusp_between_two_floats():
    fit = fit_of("abs(x^2-2)^0.1", 0, 3, width=16)
    [at_the_tip] = abs(values(fit.network, [np.sqrt(np.longdouble(2))], np.longdouble))
    assert at_the_tip * 0.99 <= fit.errors.sup
    assert at_the_tip <= fit.proven_sup <= 1.02 * fit.errors.sup


@pytest.mark.parametrize(
    ("formula", "reach", "g", "size"),
    [("sin(x)", 3, np.sin, {"epsilon": 0.1}), ("x^2", 1, np.square, {})],
)
def test_the_proof_of_a_grid_is_tight(formula, reach, g, size):
    check_against(fit_of(formula, -reach, reach, method="grid", **size), g, -reach, reach)


def test_the_best_fit_is_no_worse_than_a_constant():
    assert fit_of("ln(x)", 1e-200, 1).errors.sup <= 100 * math.log(10) * (1 + 1e-6)


def test_the_best_line_through_a_tent_misses_by_half_its_height():
    fit = approximate(target={"points": {"x": [0, 1, 2], "y": [0, 1, 0]}}, activation="identity")
    assert fit.errors.sup == pytest.approx(0.5, rel=1e-3)


def test_one_step_is_a_sign_written_as_a_quotient():
    fit = fit_of("abs(x)/x", -1, 1, activation="step", width=4)
    assert fit.errors.sup <= fit.proven_sup <= 1e-13
    assert fit.details["largest_jump"] == 2
    assert len(fit.plot.x) <= 2 * len(fit_of("sign(x)", -1, 1, activation="step", width=4).plot.x)

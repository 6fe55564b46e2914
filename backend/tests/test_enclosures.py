"""Taylor enclosures against mpmath at 50 digits."""

import mpmath as mp
import numpy as np
import pytest

from approxlab.formula import read_formula
from approxlab.formula.operations import FUNCTIONS
from approxlab.formula.series import Series

ORDER = 5
TRUTH = {
    **{name: getattr(mp, name) for name in FUNCTIONS if hasattr(mp, name)},
    "log2": lambda u: mp.log(u, 2),
    "abs": abs,
    "round": lambda u: mp.floor(u + 0.5),
    "step": lambda u: mp.mpf(u >= 0),
    "relu": lambda u: max(u, 0),
    "softplus": lambda u: mp.log(1 + mp.exp(u)),
    "gelu": lambda u: u * mp.ncdf(u),
    "lgamma": lambda u: mp.log(abs(mp.gamma(u))),
}
CASES = {
    **{
        f"{name}(x^2/3 + x/4)": lambda x, f=TRUTH[name]: f(x**2 / 3 + x / 4)
        for name, operation in FUNCTIONS.items()
        if operation.arity == 1 and name not in ("acosh", "gamma")
    },
    "acosh(1+x)": lambda x: mp.acosh(1 + x),
    "lgamma(-7x)": lambda x: mp.log(abs(mp.gamma(-7 * x))),
    "besselj(0, 20x)": lambda x: mp.besselj(0, 20 * x),
    "besselj(-3, 9x - 5)": lambda x: mp.besselj(-3, 9 * x - 5),
    "besseli(-1, 9x - 5)": lambda x: mp.besseli(1, 9 * x - 5),
    "x^x": lambda x: x**x,
    "-x log2(x) + (1.5-x) ln(1.5-x)": lambda x: -x * mp.log(x, 2) + (1.5 - x) * mp.log(1.5 - x),
    "2^x/(1+x^2)": lambda x: 2**x / (1 + x**2),
    "(x-2)^-3 + x^2.5": lambda x: (x - 2) ** -3 + x**2.5,
    "max(sin(5x), x, 0.5)": lambda x: max(mp.sin(5 * x), x, 0.5),
    "min(x^2, 1-x)": lambda x: min(x**2, 1 - x),
    "mod(7x, 2)": lambda x: (7 * x) % 2,
    "where(x<0.5, exp(x), cos(x))": lambda x: mp.exp(x) if x < 0.5 else mp.cos(x),
    "sin(40x) exp(-9x) - gelu(-9x)": lambda x: mp.sin(40 * x) * mp.exp(-9 * x) + 9 * x * mp.ncdf(-9 * x),
}


@pytest.mark.parametrize("text", CASES)
def test_enclosures_hold_the_true_taylor_coefficients(text):
    rng = np.random.default_rng(0)
    lo = rng.uniform(0.05, 0.9, 8)
    hi = lo + np.array([0, 0, 1e-14, 1e-9, 1e-4, 1e-2, 0.1, 0.3])
    series = read_formula(text).enclose(lo, hi, ORDER)
    with np.errstate(all="ignore"):
        balls = series.coefficients
    with mp.workdps(50):
        for box, x in enumerate(rng.uniform(lo, hi)):
            truth = mp.taylor(CASES[text], mp.mpf(x), ORDER, chop=False)
            assert series.range.lo[box] <= truth[0] <= series.range.hi[box]
            for order, coefficient in enumerate(truth):
                assert not abs(coefficient - balls.mid[order, box]) > balls.rad[order, box] + 1e-40
    # On a point, the enclosure is as tight as rounding allows.
    assert (balls.rad[:, 0] <= 1e-10 * np.abs(balls.mid[:, 0]).max() + 1e-14).all()


@pytest.mark.parametrize(
    ("text", "smooth", "continuous"),
    [
        ("sin(x)", True, True),
        ("abs(x)", False, True),
        ("cbrt(x)", False, True),
        ("sign(x)", False, False),
        ("1/x", False, False),
    ],
)
def test_a_box_knows_what_it_may_hold(text, smooth, continuous):
    series = read_formula(text).enclose(np.array([-0.1]), np.array([0.2]), 2)
    assert (series.smooth[0], series.continuous[0]) == (smooth, continuous)


def enclosed(name, arguments, lo, hi, order):
    """An operation on boxes. Each argument is a number, or a function of the variable."""
    x = Series.variable(np.asarray(lo, dtype=float), np.asarray(hi, dtype=float), order)
    with np.errstate(all="ignore"):
        series = FUNCTIONS[name].series(*(each(x) if callable(each) else x.constant(each) for each in arguments))
        return series, series.coefficients


def itself(x):
    return x


SPECIAL = {
    "gamma": ("gamma", [itself], mp.gamma),
    "lgamma": ("lgamma", [itself], TRUTH["lgamma"]),
    "atan2": ("atan2", [lambda x: x * x - 2, lambda x: x + 1], lambda x: mp.atan2(x * x - 2, x + 1)),
}


@pytest.mark.parametrize("case", SPECIAL)
def test_special_functions_on_wide_boxes(case):
    name, arguments, function = SPECIAL[case]
    rng = np.random.default_rng(1)
    lo = rng.uniform(-6, 6, 60)
    hi = lo + np.resize([0, 1e-9, 1e-3, 0.1, 0.6, 4], 60)
    series, balls = enclosed(name, arguments, lo, hi, 4)
    with mp.workdps(50):
        for box, x in enumerate(rng.uniform(lo, hi)):
            truth = mp.taylor(function, mp.mpf(x), 4, chop=False)
            assert series.range.lo[box] <= truth[0] <= series.range.hi[box]
            for order, coefficient in enumerate(truth):
                assert not abs(coefficient - balls.mid[order, box]) > balls.rad[order, box] + 1e-40

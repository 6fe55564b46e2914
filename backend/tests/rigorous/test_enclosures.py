"""Taylor enclosures against mpmath at 50 digits."""

import mpmath as mp
import numpy as np
import pytest
from flint import arb, arb_series, ctx

from approxlab.reading import read_formula
from approxlab.rigorous.enclosures import bessel, gamma, special
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.operations import FUNCTIONS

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
        if operation.arity == 1 and name != "acosh"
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


def bessel_case(name, n):
    function, order = (mp.besselj, n) if name == "besselj" else (mp.besseli, abs(n))
    return name, [n, itself], lambda x, top: [function(order, x, derivative=k) / mp.fac(k) for k in range(top + 1)]


def by_differences(function):
    return lambda x, top: mp.taylor(function, x, top, chop=False)


def gamma_coefficients(x, top):
    """From Arb, because mpmath's differences of order 16 take seconds."""
    with ctx.workprec(200):
        cap, ctx.cap = ctx.cap, top + 2
        terms = arb_series([float(x), 1]).gamma().coeffs()[: top + 1]
        ctx.cap = cap
        return [mp.mpf(term.str(45, radius=False)) for term in terms]


SPECIAL = {
    **{name: (name, [itself], by_differences(TRUTH[name])) for name in ("lgamma", "erfc", "expm1")},
    "gamma": ("gamma", [itself], gamma_coefficients),
    "log1p": ("log1p", [lambda x: x**2 - 1], by_differences(lambda x: mp.log(x * x))),
    "atan2": (
        "atan2",
        [lambda x: x * x - 2, lambda x: x + 1],
        by_differences(lambda x: mp.atan2(x * x - 2, x + 1)),
    ),
    **{f"besselj {n}": bessel_case("besselj", n) for n in (0, 1, -3, 20)},
    **{f"besseli {n}": bessel_case("besseli", n) for n in (0, -1, 20)},
}
# Zeros, turning points and the sides of poles.
AWKWARD = [1 + 1e-9, 1.4616321449683622, 2.404825557695773, -0.5040830082644554, -2.4570247382208006, -3 + 1e-7, 1e-9]


@pytest.mark.parametrize("case", SPECIAL)
def test_the_range_of_a_special_function_holds_all_over_a_box(case):
    name, arguments, truth = SPECIAL[case]
    rng = np.random.default_rng(1)
    centre = np.concatenate([AWKWARD * 3, rng.uniform(-25, 25, 9)])
    radius = np.resize([0, 1e-3, 0.07, 0.45, 3], len(centre))
    series, _ = enclosed(name, arguments, centre - radius, centre + radius, 0)
    with mp.workdps(40):
        for box in range(len(centre)):
            for x in np.unique(centre[box] + radius[box] * np.array([-1, -0.61, -0.23, 0, 0.37, 0.71, 1])):
                assert series.range.lo[box] <= truth(mp.mpf(x), 0)[0] <= series.range.hi[box]


@pytest.mark.parametrize("case", SPECIAL)
def test_high_orders_of_a_special_function_hold_and_tighten(case):
    name, arguments, truth = SPECIAL[case]
    radius = np.array([0, 1e-6, 1e-3, 0.1, 2])
    for x in (-5.3, 0.7, 13.2):
        series, balls = enclosed(name, arguments, x - radius, x + 0.5 * radius, 16)
        with mp.workdps(40):
            for order, coefficient in enumerate(truth(mp.mpf(x), 16)):
                for mid, rad in zip(balls.mid[order], balls.rad[order], strict=True):
                    assert not abs(coefficient - mid) > rad + 1e-35
        assert series.smooth[:4].all()
        assert balls.rad[0, 0] <= 3e-13 * abs(balls.mid[0, 0])
        assert (balls.rad[:4, 1] <= 2e-3 * balls.rad[:4, 2] + 2 * balls.rad[:4, 0]).all()


@pytest.mark.parametrize(
    ("name", "arguments", "box", "unbroken"),
    [
        ("gamma", [itself], (-1.1, -0.9), False),
        ("gamma", [itself], (0, 1), False),
        ("gamma", [itself], (-0.9, -0.1), True),
        ("lgamma", [itself], (-2, -2), False),
        ("lgamma", [itself], (-np.inf, -7.5), False),
        ("log1p", [itself], (-1, 0), False),
        ("atan2", [itself, -1], (-0.1, 0.1), False),
        ("atan2", [itself, -1], (-0.1, 0), False),
        ("atan2", [itself, 1], (-0.1, 0.1), True),
        ("atan2", [1, itself], (-0.1, 0.1), True),
        ("atan2", [0, itself], (-0.1, 0.1), False),
        ("besselj", [2, itself], (-np.inf, np.inf), True),
    ],
)
def test_a_special_function_knows_its_poles_and_cuts(name, arguments, box, unbroken):
    series, balls = enclosed(name, arguments, box[:1], box[1:], 2)
    assert series.smooth[0] == series.continuous[0] == np.isfinite(balls.magnitude[1, 0]) == unbroken


def spread(*ranges):
    """Seeded points: even over each range, but even in the logarithm over a long positive one."""
    rng = np.random.default_rng(2)
    return np.concatenate(
        [np.exp(rng.uniform(*np.log([a, b]), 40)) if 0 < 100 * a < b else rng.uniform(a, b, 40) for a, b in ranges]
    )


def of_order(at, n):
    return lambda x: at(np.array(float(n)), x)


BESIDE_POLES = -np.arange(0, 180, 3) + np.resize([1e-12, -1e-7, 1e-3, -1e-12, 1e-5], 60)
ALLOWANCES = {
    "gamma": (gamma.gamma_at, arb.gamma, np.r_[spread((1e-300, 1), (0, 175), (-190, 0)), BESIDE_POLES]),
    "lgamma": (
        gamma.lgamma_at,
        lambda x: abs(x.gamma()).log(),
        np.r_[spread((1e-320, 1e15), (0.9, 2.1), (-12, 0), (-1e4, 0)), BESIDE_POLES, AWKWARD],
    ),
    "digamma": (gamma.digamma_at, arb.digamma, spread((1e-300, 1e300), (1.4, 1.5), (0, 20))),
    "erfc": (special.erfc_at, arb.erfc, spread((-6, 6), (6, 26), (26, 28))),
    **{f"zeta {k}": (of_order(gamma.zeta_at, k), arb(k).zeta, spread((1e-9, 1e12), (0, 40))) for k in (2, 3, 9, 17)},
    **{
        f"J {n}": (
            of_order(bessel.j_at, n),
            lambda x, n=n: x.bessel_j(n),
            spread((1e-300, 1e-8), (1e-8, 2), (-30, 30), (0, 2 * n + 9), (0, n * n + 30), (1e4, 1e20)),
        )
        for n in (0, 1, 2, 7, 30, 116)
    },
    **{
        f"I {n}": (
            of_order(bessel.i_at, n),
            lambda x, n=n: x.bessel_i(n),
            spread((1e-300, 1e-8), (1e-8, 2), (-30, 30), (30, 700), (700, 730)),
        )
        for n in (0, 1, 2, 7, 30, 116)
    },
}


@pytest.mark.parametrize("name", ALLOWANCES)
def test_scipy_stays_within_its_allowance(name):
    at, function, points = ALLOWANCES[name]
    with np.errstate(all="ignore"):
        allowed = at(points)
    with ctx.workprec(800):
        for x, lo, hi in zip(points.tolist(), allowed.lo.tolist(), allowed.hi.tolist(), strict=True):
            assert arb(lo) <= function(arb(x)) <= arb(hi), x


def test_round_takes_halves_away_from_zero_and_nothing_less():
    x = np.array([0.49999999999999994, 0.5, -2.5, 2.0**52 + 1])
    assert read_formula("round(x)")(x).tolist() == [0, 1, -3, 2**52 + 1]

"""What is computed in Arb, against mpmath: values, patches, germs, and the bound on float64's rounding."""

import math
import operator
from itertools import pairwise, product

import mpmath as mp
import numpy as np
import pytest
from flint import arb

from approxlab.contract.networks import NetworkSpec
from approxlab.formula.tree import Apply, Number, Variable
from approxlab.reading import read_formula
from approxlab.rigorous.enclosures.interval import Interval
from approxlab.rigorous.evaluate import lowered
from approxlab.rigorous.exact.germs import Germs
from approxlab.rigorous.exact.precision import Undefined, precision
from approxlab.rigorous.exact.taylor import Taylor
from approxlab.rigorous.exact.values import SINGULAR_BITS, ends_of, value_at
from approxlab.rigorous.operations import OPERATIONS
from approxlab.targets.build import from_formula
from benchmarks.audit.exact import Exact, constant
from truth import shallow

TRUTH = {
    **{name: getattr(mp, name) for name in OPERATIONS if hasattr(mp, name)},
    "+": operator.add,
    "neg": operator.neg,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    ">": operator.gt,
    "≥": operator.ge,
    "<": operator.lt,
    "≤": operator.le,
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "abs": abs,
    "max": max,
    "min": min,
    "mod": lambda a, b: a - b * mp.floor(a / b),
    "besseli": lambda order, u: mp.besseli(abs(int(order)), u),
    "log2": lambda u: mp.log(u, 2),
    "cbrt": lambda u: mp.sign(u) * mp.cbrt(abs(u)),
    "round": lambda u: mp.sign(u) * mp.floor(abs(u) + 0.5),
    "step": lambda u: u >= 0,
    "where": lambda test, then, otherwise: then if test else otherwise,
    "provided": lambda value, test: value if test else mp.nan,
    "relu": lambda u: max(u, 0),
    "softplus": lambda u: mp.log1p(mp.exp(u)),
    "gelu": lambda u: u * mp.ncdf(u),
    "lgamma": lambda u: mp.log(abs(mp.gamma(u))),
}
ARGUMENTS = [-30.0, -2.5, -1.0, -0.375, 0.0, 2.0**-40, 0.5, 1.0, 3.0, 40.25]


def real_or_none(function, *arguments):
    try:
        value = mp.mpmathify(function(*arguments))
    except (ZeroDivisionError, ValueError):
        return None
    return float(value.real) if mp.isfinite(value) and not value.imag else None


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_operation_agrees_with_mpmath_and_is_undefined_where_it_is(name):
    orders = [(-3.0,), (0.0,), (2.0,)] if name.startswith("bessel") else [()]
    for fixed in orders:
        variables = "xyz"[: (OPERATIONS[name].arity or 2) - len(fixed)]
        term = lowered(Apply(name, (*map(Number, fixed), *map(Variable, variables))), variables)
        for point in product(ARGUMENTS if len(variables) < 3 else [-1.0, 0.0, 3.0], repeat=len(variables)):
            with mp.workprec(200):
                truth = real_or_none(TRUTH[name], *map(mp.mpf, fixed + point))
            if truth is None:
                with pytest.raises(Undefined):
                    value_at(term, point, 5e-324)
            else:
                assert value_at(term, point, 5e-324) == pytest.approx(truth, rel=3e-16, abs=5e-324), point


def taylor_of(g, x, order, step):
    """By differences, at a precision that makes their truncation and their cancellation negligible."""
    with mp.workprec(900):
        h = mp.ldexp(step, -70)
        row, found = [g.at(x + k * h, 1_600) for k in range(order + 1)], []
        for k in range(order + 1):
            found.append(row[0] / (h**k * math.factorial(k)))
            row = [b - a for a, b in pairwise(row)]
        return found


PATCHED = [
    ("(x-sin(x))/x^3", -3, 2),
    ("(1-sin(x))/cos(x)^2", 0, 3),
    ("(1+x)^(1/x)", -0.9, 1),
    ("sqrt(1-cos(x))/x", -1, 2),
    ("exp(x^2)*(1-erf(x))", 0, 9),
    ("exp(x)/(1+exp(x))", -800, 800),
    ("(1e9+sin(9*x))-1e9", 0, 3),
]


@pytest.mark.parametrize(("formula", "lo", "hi"), PATCHED)
def test_patches_hold_the_true_values_and_derivatives(formula, lo, hi):
    patches, g = from_formula(formula, ((lo, hi),)).function.patches, Exact(formula)
    assert len(patches)
    for index in np.unique(np.linspace(0, len(patches) - 1, 4).astype(int)):
        patch = patches.each[index]
        x = patch.left + (patch.right - patch.left) * np.array([1e-9, 0.3, 0.35, 1 - 1e-9])
        own = np.full(len(x), index)
        on_points, on_box = patches.enclose(own, x, x, 7), patches.enclose(own[:1], x[1:2], x[2:3], 7)
        for column, value in enumerate(patches.values(own, x)):
            truth = taylor_of(g, mp.mpf(x[column]), 7, patch.right - patch.left)
            assert abs(value - truth[0]) <= patch.value_error <= 1e-13 * max(1, abs(value))
            for k, coefficient in enumerate(truth):
                assert abs(coefficient - on_points.mid[k, column]) <= on_points.rad[k, column] + 1e-60
                assert column in (0, 3) or abs(coefficient - on_box.mid[k, 0]) <= on_box.rad[k, 0] + 1e-60


@pytest.mark.parametrize("terms", [6, 12])
@pytest.mark.parametrize("formula", ["(x-sin(x))/x^3", "(1+x)^(1/x)", "exp(9*x)/(1+exp(9*x))", "x/atan(x)"])
def test_a_short_taylor_polynomial_is_within_its_remainder(formula, terms):
    """With so few terms the remainder is far above rounding."""
    with precision(256):
        algebra = Taylor(arb(0), arb(0.125), terms + 3, one_sided=True)
        series = algebra.multiplied_out(read_formula(formula).exact.run(algebra))
        count = series.cell.prec - 1
        for s in (0.25, 0.75, 1.0):
            polynomial = sum(series.origin[k] * arb(s) ** k for k in range(count))
            with mp.workprec(256):
                truth = arb(str(Exact(formula).at(mp.mpf(s) / 8)))
            assert (polynomial + series.cell[count] * arb(s) ** count).contains(truth)


GERMS = [
    ("(x-sin(x))/x^3", "0", 1),
    ("(1+x)^(1/x)", "0", -1),
    ("x^x", "0", 1),
    ("1/ln(x)", "0", 1),
    ("cos(x)+x*sin(1/x)", "0", 1),
    ("1/(x^5*(exp(1/x)-1))", "0", 1),
    ("exp(-ln(x)^2/2)/x", "0", 1),
    ("exp(1/x^2)*erfc(1/x)/x", "0", 1),
    ("atan(1/(x-1))", "1", -1),
    ("exp(sqrt(x))", "0", 1),
    ("x*floor(1/x)", "0", 1),
]


@pytest.mark.parametrize("length", [2, 6])
@pytest.mark.parametrize(("formula", "place", "side"), GERMS)
def test_a_germ_holds_every_value_within_its_reach(formula, place, side, length):
    """A short germ on a long reach leaves much to its remainder."""
    reach, g = 2.0**-7, Exact(formula)
    with precision(SINGULAR_BITS):
        algebra = Germs([arb(place)], [arb(side)], reach, length)
        low, high = ends_of(algebra.typical(read_formula(formula).exact.run(algebra)))
    values = [g.near(constant(place), mp.mpf(side * reach * share)) for share in (1, 0.9, 0.37, 1e-2, 1e-5)]
    assert low <= min(values)
    assert max(values) <= high <= low + 1


@pytest.mark.parametrize(
    ("formula", "lo", "hi", "place"),
    [
        ("abs(x^2-2)^0.1", 0, 3, "sqrt(2)"),
        ("1+1/ln(abs(x-0.3)/5)", 0, 1, "0.3"),
        ("cbrt(sin(x))", 2, 4, "pi"),
        ("step(x-1/3)-abs(x-1/3)^0.25", 0, 1, "1/3"),
        ("x^0.05*ln(x)", 0, 1, "0"),
    ],
)
def test_a_zone_holds_the_values_between_its_floats(formula, lo, hi, place):
    function, g, exact = from_formula(formula, ((lo, hi),)).function, Exact(formula), constant(place)
    [point] = function.zones.points
    assert point.centre == float(exact)
    for edge in point.edges:
        box = function.enclose(*np.sort([[point.centre], [edge]], axis=0), 0).range
        for share in (1, 0.1, 1e-9, 1e-100):
            with mp.workprec(200):
                value = g.near(exact, (edge - exact) * share)
            assert box.lo[0] <= value <= box.hi[0]


@pytest.mark.parametrize(
    "formula",
    [
        "0.1*x+0.7",
        "sin(1000*x)",
        "(1-cos(x/100))/x^2",
        "(1e9+x)-1e9",
        "exp(30*x)-exp(30*x-1e-6)",
        "(1+x/1e7)^1e7",
        "sqrt(1e8+x)-1e4",
        "tan(x)*ln(x)/tanh(x)",
        "x^7-7*x^6+21*x^5-35*x^4+35*x^3-21*x^2+7*x-1",
        "abs(x-1/3)+max(x, pi/4)",
        "mod(1000*x, 0.73)",
    ],
)
def test_the_bound_on_rounding_holds_and_is_not_idle(formula):
    read, g = read_formula(formula), Exact(formula)
    lo = np.linspace(0.11, 1.4, 12)
    x = np.random.default_rng(0).uniform(lo, lo + 1e-7, (8, len(lo)))
    bounds = read.rounding_error(Interval(lo, lo + 1e-7))
    with mp.workprec(200):
        errors = [float(abs(raw - g.at(mp.mpf(at)))) for at, raw in zip(x.ravel(), read.raw(x.ravel()), strict=True)]
    errors = np.reshape(errors, x.shape)
    assert (errors <= bounds).all()
    assert bounds.max() <= 1_000 * errors.max()


@pytest.mark.parametrize("formula", ["sin(x)/x", "(1-cos(x))/x^2", "x/(1-exp(-x))", "1/x-1/(exp(x)-1)"])
def test_a_typed_activation_is_right_on_its_hole_and_beside_it(formula):
    network, g = NetworkSpec(**shallow({"formula": formula}, [1], [0], [1])).built, Exact(formula)
    z = np.outer([-1, 1], np.geomspace(1e-18, 3, 20)).ravel()
    assert network(z) == pytest.approx([float(g.near(mp.mpf(each))) for each in z], rel=1e-11)
    assert network([0.0]) == pytest.approx([float(g.near(mp.mpf(1e-30)))], rel=1e-14)

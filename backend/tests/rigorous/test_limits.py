"""Holes, jumps and a target's constants, against closed forms."""

import math

import numpy as np
import pytest

from approxlab import Refusal, approximate
from approxlab.reading import read_formula
from approxlab.targets.build import from_formula

PI, E, INF = math.pi, math.e, math.inf
# The formula, its interval, the hole, and the limit there.
HOLES = {
    "0/0": [
        ("(x-sin(x))/x^3", -1, 2, 0, 1 / 6),
        ("(x^3-8)/(x-2)", 0, 3, 2, 12),
        ("sin(5x)/sin(x)", 2, 4, PI, 5),
        ("(x^4-4)/(x^2-2)", 1, 2, 2**0.5, 4),
        ("sin(x-0.3)/(x-0.3)", 0, 1, 0.3, 1),
        ("(tan(sin(x))-sin(tan(x)))/x^7", -0.5, 0.5, 0, 1 / 30),
    ],
    "1^∞": [
        ("(1+3x)^(1/x)", -0.2, 1, 0, E**3),
        ("(sin(x)/x)^(1/x^2)", -2, 2, 0, E ** (-1 / 6)),
        ("sin(x)^(tan(x)^2)", 1, 2, PI / 2, E**-0.5),
    ],
    "0·∞": [("x*cot(2x)", -1, 1, 0, 0.5), ("(x-pi/2)*tan(x)", 1, 2, PI / 2, -1), ("1+x*ln(abs(x))", -1, 1, 0, 1)],
    "1/∞": [("2+1/ln(abs(x))", -0.5, 0.4, 0, 2), ("1+1/tan(x)", 1, 2, PI / 2, 1), ("1+1/gamma(x)", -0.5, 1, 0, 1)],
    "∞−∞": [
        ("1/sin(x)^2-1/x^2", -1, 1, 0, 1 / 3),
        ("x/(x-1)-1/ln(x)", 0.5, 2, 1, 0.5),
        ("1+sec(x)-tan(x)", 1, 2, PI / 2, 1),
    ],
    "guarded": [
        ("where(x==0, 1/6, (x-sin(x))/x^3)", -1, 2, 0, 1 / 6),
        ("where(x!=0.3, (exp(x-0.3)-1)/(x-0.3), 1)", 0, 1, 0.3, 1),
        ("where(x==pi, -1, sin(x)/(x-pi))", 2, 4, PI, -1),
        ("where(x>0, 1+exp(-1/x), 1)", -1, 1, 0, 1),
    ],
    "one-sided": [
        ("x^x", 0, 1, 0, 1),
        ("atan(1/x)", -1, 0, 0, -PI / 2),
        ("acos(x)/sqrt(1-x)", 0, 1, 1, 2**0.5),
        ("sin(sqrt(x-0.3))/sqrt(x-0.3)", 0.3, 1, 0.3, 1),
        ("ln(sin(x))/ln(x)", 0, 0.5, 0, 1),
    ],
}


def curve_of(formula, lo, hi):
    return from_formula(formula, ((lo, hi),))


@pytest.mark.parametrize(
    ("formula", "lo", "hi", "hole", "limit"),
    [pytest.param(*row, id=f"{kind} {row[0]}") for kind, rows in HOLES.items() for row in rows],
)
def test_a_hole_has_its_limit_and_is_no_jump(formula, lo, hi, hole, limit):
    curve = curve_of(formula, lo, hi)
    assert curve(np.array([hole], float)) == pytest.approx([limit], rel=1e-13)
    assert len(curve.jumps) == 0
    # Beside it, only 1/ln|x| is still measurably short of its limit.
    beside = np.clip(hole + np.outer([-1, 1], [1e-15, 1e-12, 1e-9]).ravel(), lo, hi)
    assert curve(beside) == pytest.approx(limit, rel=0.03 if "1/ln(abs" in formula else 1e-7)


@pytest.mark.parametrize(
    ("formula", "point", "limit"),
    [
        ("sin(sqrt(x^2+y^2))/sqrt(x^2+y^2)", (0, 0), 1),
        ("(1-cos(x*y))/(x*y)^2", (0, 0.7), 0.5),
        ("(exp(x)-exp(y))/(x-y)", (0.5, 0.5), E**0.5),
        ("(1+x*y)^(1/x)", (0, 2), E**2),
        ("1+(x^2+y^2)*ln(x^2+y^2)", (0, 0), 1),
    ],
)
def test_a_hole_in_two_variables_has_its_limit(formula, point, limit):
    field = from_formula(formula, ((-0.25, 1), (-0.25, 2)))
    points = np.array([point, np.add(point, (1e-9, 3e-9))], float)
    assert field.values_at(points) == pytest.approx([limit, limit], rel=1e-7)


@pytest.mark.parametrize(
    ("formula", "lo", "hi", "place", "before", "after", "height"),
    [
        ("abs(x)/x", -1, 2, 0, -1, 1, 2),
        ("atan(1/(x-0.3))", 0, 1, 0.3, -PI / 2, PI / 2, PI),
        ("1/(1+exp(1/x))", -1, 1, 0, 1, 0, 1),
        ("sqrt(1-cos(x))/x", -1, 2, 0, -(0.5**0.5), 0.5**0.5, 2**0.5),
        ("abs(sin(x))/(x-pi)", 2, 4, PI, -1, 1, 2),
        ("floor(x^2)", 1.1, 1.5, 2**0.5, 1, 2, 1),
        ("x+step(x-1/3)/1e9", 0, 1, 1 / 3, 1 / 3, 1 / 3 + 1e-9, 1e-9),
        ("where(x==0, 0, sin(x)/x)", -1, 2, 0, 1, 1, 1),
    ],
)
def test_a_true_jump_has_both_its_limits(formula, lo, hi, place, before, after, height):
    curve = curve_of(formula, lo, hi)
    assert curve.jumps.centre == pytest.approx([place], abs=1e-15)
    assert curve.jump_values[[0, 2], 0] == pytest.approx([before, after], abs=1e-14)
    assert curve.largest_jump == pytest.approx(height, rel=1e-6)


@pytest.mark.parametrize(
    "formula",
    [
        "abs(x^2-2)^0.01",
        "cbrt(x-1/3)",
        "sign(x-0.3)*abs(x-0.3)^0.1",
        "tanh(1e9*(x-0.7))",
        "where(x<0.3, x^2, 0.6x-0.09)",
        "floor(x)*sin(pi*x)",
        "floor(3x)+mod(3x, 1)",
        "(x-1)*atan(1/(x-1))",
    ],
)
def test_what_is_only_steep_or_pieced_together_is_no_jump(formula):
    assert len(curve_of(formula, 0, 2).jumps) == 0


@pytest.mark.parametrize("formula", ["sin(x)/x^2", "1/(x^2-2)", "tan(x)", "ln(abs(x-0.3))", "exp(1/x)", "1/sin(x)-2/x"])
def test_a_pole_is_not_taken_for_a_hole(formula):
    with pytest.raises(Refusal):
        curve_of(formula, -1, 2)


@pytest.mark.parametrize(
    ("formula", "lo", "hi", "slope", "variation", "curvature", "slope_variation"),
    [
        ("sin(3x)", 0, PI, 3, 6, 9, 18),
        ("exp(-x^2)", -7, 6, (2 / E) ** 0.5, 2, 2, 4 * (2 / E) ** 0.5),
        ("tanh(1000(x-0.3))", 0, 1, 1000, 2, 4e6 / 27**0.5, 2000),
        ("exp(x)/(1+exp(x))", -800, 800, 0.25, 1, 3**0.5 / 18, 0.5),
        ("(exp(x)-1)/x", -1, 1, 1, E - 2 + 1 / E, E - 2, 2 / E),
        ("sin(2x)/sin(x)", 1, 4, 2, 2 * (math.cos(1) + 2 + math.cos(4)), 2, 2 * (2 - math.sin(1) - math.sin(4))),
        ("(x-0.3)*abs(x-0.3)", 0, 1, 1.4, 0.58, 2, 2),
        ("abs(x-7/9)", 0, 1, 1, 1, INF, 2),
        ("abs(x^2-3)", 0, 3, 6, 9, INF, 6 + 4 * 3**0.5),
        ("x+abs(x-1/3)/2^20", 0, 1, 1 + 2**-20, 1 + 2**-20 / 3, INF, 2**-19),
        ("x^2*ln(x)", 0, 1, 1, 1 / E, INF, 1 + 4 * E**-1.5),
        ("x^1.5", 0, 1, 1.5, 1, INF, 1.5),
        ("x*ln(x)", 0, 1, INF, 2 / E, INF, INF),
        ("abs(x^2-2)^0.1", 0, 3, INF, 2**0.1 + 7**0.1, INF, INF),
        ("x-2step(x-1/3)", 0, 1, INF, 3, INF, INF),
    ],
)
def test_the_constants_are_close_upper_bounds(formula, lo, hi, slope, variation, curvature, slope_variation):
    regularity = curve_of(formula, lo, hi).regularity
    found = regularity.slope.peak, regularity.slope.total, regularity.curvature, regularity.bend.total
    for bound, truth in zip(found, (slope, variation, curvature, slope_variation), strict=True):
        assert truth * (1 - 1e-15) <= bound <= truth * (1 + 1e-6)


def test_the_langevin_function_is_steepest_at_its_hole():
    assert 1 / 3 <= curve_of("coth(x)-1/x", -5, 5).regularity.slope.peak <= (1 + 1e-6) / 3


@pytest.mark.parametrize(
    ("formula", "g"),
    [
        ("exp(-x)^0.001", lambda x: np.exp(-x / 1000)),
        ("ln(exp(x))", lambda x: x),
        ("ln(exp(-x))", lambda x: -x),
        ("exp(x)*exp(-x)*x", lambda x: x),
        ("ln(cosh(x))", lambda x: x - math.log(2)),
        ("gamma(x+1)/gamma(x)", lambda x: x),
    ],
)
def test_underflow_and_overflow_on_the_way_lose_nothing(formula, g):
    x = np.linspace(700, 810, 221)
    curve = curve_of(formula, 700, 810)
    assert read_formula(formula)(x) == pytest.approx(g(x), rel=2e-12)
    assert curve(x) == pytest.approx(g(x), rel=2e-12)
    enclosure = curve.function.enclose(x[:-1], x[1:], 0).range
    middles = g((x[:-1] + x[1:]) / 2)
    assert ((enclosure.lo <= middles) & (middles <= enclosure.hi)).all()


def test_a_special_function_of_a_constant_with_a_hole_is_that_constant():
    fit = approximate(target={"formula": "x + gamma(3x/x)", "domain": [[-1, 1]]}, width=2)
    assert fit.network([0.0, 0.5]) == pytest.approx([2, 2.5])
    assert approximate("1", activation={"formula": "gamma(x/x)"}, method="random", width=1).errors.sup < 1e-9

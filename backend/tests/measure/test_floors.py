"""Floors against optima that are found another way: never above them, and not far below."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq, linprog

from approxlab.measure.floors.single_layer import floor_of
from approxlab.model.activations import NAMED
from approxlab.targets.build import from_formula


def floor(formula, lo, hi, activation, width):
    return floor_of(from_formula(formula, ((lo, hi),)), NAMED[activation], width).value


def least(is_reached, most):
    low, high = 0.0, most
    for _ in range(36):
        middle = (low + high) / 2
        low, high = (low, middle) if is_reached(middle) else (middle, high)
    return high


# Each is convex or concave. With it come its interval, itself, and the point where it has a given slope.
CONVEX = {
    "exp(x)": (1, 4, math.exp, math.log),
    "sqrt(x)": (0, 1, math.sqrt, lambda slope: 1 / (4 * slope**2)),
    "1/x": (0.05, 2, lambda x: 1 / x, lambda slope: (-slope) ** -0.5),
    "x*ln(x)": (0, 1, lambda x: x and x * math.log(x), lambda slope: math.exp(slope - 1)),
}


@pytest.mark.parametrize("width", [1, 2, 5, 16, 40])
@pytest.mark.parametrize("formula", CONVEX)
def test_the_relu_floor_of_a_convex_target_is_its_optimum(formula, width):
    """Chords that all sag equally, moved by half that sag, are the best network."""
    lo, hi, g, where_slope_is = CONVEX[formula]

    def excess(b, a, error):
        slope = (g(b) - g(a)) / (b - a)
        x = where_slope_is(slope)
        return abs(g(a) + slope * (x - a) - g(x)) / 2 - error

    def is_reached(error):
        a = lo
        for _ in range(width + 1):
            if excess(hi, a, error) <= 0:
                return True
            a = brentq(excess, a + 1e-6 * (a or 1e-20), hi, (a, error), xtol=1e-18)
        return False

    optimum = least(is_reached, 10)
    assert 0.98 * optimum <= floor(formula, lo, hi, "relu", width) <= optimum * (1 + 1e-9)


@pytest.mark.parametrize("width", [1, 3, 8])
def test_too_many_waves_leave_relus_no_better_than_zero(width):
    assert 0.99 <= floor(f"cos(2*pi*{width + 1}*x)", 0, 1, "relu", width) <= 1


@pytest.mark.parametrize("activation", ["relu", "leaky-relu"])
def test_a_target_that_is_a_network_has_no_floor_at_its_own_width(activation):
    zigzag = "relu(x-0.2) - 2relu(x-1/3) + 3relu(x-7/9)"
    assert floor(zigzag, 0, 1, activation, 3) == 0
    assert floor(zigzag, 0, 1, activation, 1) > 0.01


@pytest.mark.parametrize("width", [1, 2, 5, 17])
@pytest.mark.parametrize(
    ("formula", "lo", "hi", "turns"),
    [
        ("sqrt(x)", 0, 4, [0, 2]),
        ("sin(x)", 0, 7, [0, 1, -1, math.sin(7)]),
        ("abs(x^2-2)^0.1", 0, 3, [2**0.1, 0, 7**0.1]),
        ("x*ln(x)", 0, 2, [0, -1 / math.e, 2 * math.log(2)]),
        ("(1+x)^(1/x)", 0, 1, [math.e, 2]),
    ],
)
def test_the_step_floor_is_the_optimum(formula, lo, hi, turns, width):
    """Only the heights at which g turns matter, so a line through them has the same optimum."""
    y = np.interp(np.linspace(0, len(turns) - 1, 6_000 * (len(turns) - 1) + 1), range(len(turns)), turns)

    def is_reached(error):
        rest = y
        for _ in range(width + 1):
            end = np.searchsorted(np.maximum.accumulate(rest) - np.minimum.accumulate(rest), 2 * error, "right")
            if end == len(rest):
                return True
            rest = rest[end - 1 :]
        return False

    optimum = least(is_reached, np.ptp(y))
    assert 0.995 * optimum <= floor(formula, lo, hi, "step", width) <= optimum


@pytest.mark.parametrize(("width", "optimum"), [(1, 1), (2, 0.5), (4, 0.5), (5, 0)])
def test_the_step_floor_of_a_staircase(width, optimum):
    assert optimum * (1 - 1e-5) <= floor("floor(x)", 0.5, 5.5, "step", width) <= optimum


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_continuous_nodes_cannot_beat_half_a_jump(activation):
    assert 1.5 * (1 - 1e-9) <= floor("x/10 + 3step(x-1/3) - step(x-0.7)", 0, 1, activation, 50) <= 1.5


@pytest.mark.parametrize(("activation", "degree"), [("identity", 1), ("square", 2), ("cube", 3)])
def test_the_polynomial_floor_is_that_of_a_linear_program(activation, degree):
    x = np.linspace(0, 2, 801)
    powers, y, ones = np.vander(x, degree + 1), np.sin(3 * x) * np.exp(x), np.ones((len(x), 1))
    rows = np.block([[powers, -ones], [-powers, -ones]])
    optimum = linprog(np.eye(degree + 2)[-1], rows, np.append(y, -y), bounds=(None, None)).fun
    assert floor("sin(3x)exp(x)", 0, 2, activation, 9) == pytest.approx(optimum, rel=1e-4)

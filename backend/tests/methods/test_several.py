"""`best` in several variables, against closed forms, dense grids and the one-variable solver."""

import numpy as np
import pytest
from scipy.optimize import linprog

from approxlab.methods.best.construction import best_fit
from approxlab.methods.best.settings import Settings
from approxlab.model.activations import NAMED
from approxlab.targets.build import from_formula

SIDE = np.linspace(0, 1, 201)
SQUARE = np.stack(np.meshgrid(SIDE, SIDE), axis=-1).reshape(-1, 2)


def fitted(formula, width, activation="relu", box=None, norm="sup", effort="quick"):
    return best_fit(from_formula(formula, box), Settings(NAMED[activation], norm, effort=effort), width).network


def worst(network, g, points=SQUARE):
    return np.abs(network(points) - g(*points.T)).max()


def test_relus_on_a_product_come_near_two_families_of_lines():
    # xy = ((x + y)² − (x − y)²)/4, and each square in n pieces is off by at most 1/(8n²). Here n is 8.
    assert worst(fitted("x*y", 15, effort="normal"), np.multiply) <= 1.3 * 2 / (8 * 8**2)


def test_relus_on_a_cone_come_near_a_regular_polygon():
    # n lines through the apex make a regular 2n-gon, which is off by tan²(π/4n) of the radius. Here n is 15.
    network = fitted("sqrt((x-0.5)^2+(y-0.5)^2)", 16, effort="normal")
    assert worst(network, lambda x, y: np.hypot(x - 0.5, y - 0.5)) <= 1.5 * 0.5**0.5 * np.tan(np.pi / 60) ** 2


def test_smooth_nodes_reach_many_digits_with_weights_that_suit_float32():
    network, g = fitted("sin(3x)cos(4y)", 20, "tanh", effort="normal"), lambda x, y: np.sin(3 * x) * np.cos(4 * y)
    assert worst(network, g) <= 3e-4
    assert np.abs(network.layer_by_layer(SQUARE, np.float32) - g(*SQUARE.T)).max() <= 3e-3


@pytest.mark.parametrize(
    ("formula", "g", "profile", "interval"),
    [
        ("sin(3x+4y)", lambda x, y: np.sin(3 * x + 4 * y), "sin(x)", (0, 7)),
        ("exp(x)/exp(2y)", lambda x, y: np.exp(x - 2 * y), "exp(x)", (-2, 1)),
        ("sqrt(x-y+1)", lambda x, y: np.sqrt(x - y + 1), "sqrt(x)", (0, 2)),
        ("y^3", lambda x, y: y**3, "x^3", (0, 1)),
    ],
)
def test_a_target_of_one_direction_is_as_easy_as_its_profile(formula, g, profile, interval):
    curve = from_formula(profile, (interval,))
    t = np.union1d(curve.x, np.linspace(*interval, 2001))
    in_one = np.abs(fitted(profile, 12, box=(interval,))(t) - curve(t)).max()
    assert worst(fitted(formula, 12, box=((0, 1), (0, 1))), g) <= 1.02 * in_one


@pytest.mark.parametrize("width", [3, 5, 16])
def test_an_exact_fit_stays_exact(width):
    network = fitted("abs(x-y)+2max(x,1-2y)", width)
    assert worst(network, lambda x, y: np.abs(x - y) + 2 * np.maximum(x, 1 - 2 * y)) <= 1e-13


@pytest.mark.parametrize("activation", ["relu", "step", "exp"])
def test_twice_the_width_is_never_worse_and_no_width_is_worse_than_a_constant(activation):
    errors = [
        worst(
            fitted("exp(-200(x^2+y^2))", width, activation, ((-1, 1),) * 2),
            lambda x, y: np.exp(-200 * (x * x + y * y)),
            2 * SQUARE - 1,
        )
        for width in (1, 3, 6)
    ]
    assert errors[0] <= 0.5 + 1e-4
    assert (np.diff(errors) <= 1e-3).all()


def test_one_relu_is_no_worse_than_the_best_plane():
    points = SQUARE[(np.round(SQUARE * 20) == SQUARE * 20).all(axis=1)]
    y, columns = np.exp(points[:, 0]) + 3 * points[:, 1] + points.prod(axis=1), np.c_[np.ones(len(points)), points]
    rows = np.c_[np.vstack([columns, -columns]), -np.ones(2 * len(y))]
    least = linprog([0, 0, 0, 1], rows, np.append(y, -y), bounds=(None, None)).fun
    assert worst(fitted("exp(x)+3y+x*y", 1), lambda x, y: np.exp(x) + 3 * y + x * y) <= 1.005 * least


def test_a_spike_between_the_samples_is_fitted():
    network = fitted("x*y+exp(-((x-0.37)^2+(y-0.61)^2)/1e-6)", 32)
    points = np.vstack([SQUARE, [0.37, 0.61] + 0.01 * (SQUARE - 0.5)])
    assert worst(network, lambda x, y: x * y + np.exp(-((x - 0.37) ** 2 + (y - 0.61) ** 2) / 1e-6), points) <= 0.35


def test_the_box_the_scale_and_idle_variables_change_nothing():
    box = ((1e3, 1e3 + 2), (5, 6), (-1e-4, 0), (0, 1))
    network = fitted("1e6+50(x1-1000)*1e4*(x3+1e-4)", 8, box=box)
    points = np.c_[1e3 + 2 * SQUARE[:, 0], 5 + SQUARE[::-1, 0], 1e-4 * (SQUARE[:, 1] - 1), SQUARE[:, 0]]
    error = np.abs(network(points) - 1e6 - 100 * SQUARE.prod(axis=1)).max()
    assert error / 100 <= 1.3 * worst(fitted("x*y", 8), np.multiply)
    assert not network.layers[0].weights[:, [1, 3]].any()


def test_the_worst_error_in_five_variables_is_low_at_the_corners_too():
    random = np.random.default_rng(0)
    points = np.clip(random.uniform(-0.5, 1.5, (20_000, 5)), 0, 1)
    network = fitted("10sin(pi*x1*x2)+20(x3-0.5)^2+10x4+5x5", 16, effort="normal")
    assert (
        worst(network, lambda a, b, c, d, e: 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e, points)
        <= 1
    )


def test_each_norm_wins_in_its_own_measure():
    residuals = {
        norm: fitted("1/(1+9x^2+4y^2)", 5, "tanh", norm=norm, effort="normal")(SQUARE) - 1 / (1 + SQUARE**2 @ [9, 4])
        for norm in ("sup", "l2")
    }
    assert np.abs(residuals["sup"]).max() < np.abs(residuals["l2"]).max()
    assert np.linalg.norm(residuals["l2"]) < np.linalg.norm(residuals["sup"])


def test_a_result_does_not_depend_on_what_was_fitted_before():
    for width in (3, 2):
        fitted("x*exp(y) # warm", width, "tanh")
    assert np.array_equal(*(fitted(f"x*exp(y) # {kind}", 4, "tanh")(SQUARE) for kind in ("warm", "cold")))

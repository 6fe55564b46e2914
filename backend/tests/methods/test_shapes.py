"""Shapes, checked in exact arithmetic, and against linear programmes over every choice of knots."""

from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.optimize import isotonic_regression, linprog

from approxlab import Refusal, approximate

SIGNS = {"increasing": 1, "decreasing": -1, "convex": 1, "concave": -1, None: 0}
X = np.linspace(0, 1, 41)
NOISY = 2 + np.tanh(6 * X - 2) + 0.15 * np.random.default_rng(3).normal(size=41)
SHAPES = [
    {"ends": "exact"},
    {"monotone": "increasing"},
    {"curvature": "concave"},
    {"monotone": "increasing", "curvature": "concave", "ends": "exact"},
]


def assert_shape(fit, options, ends):
    hidden, output = fit.network.layers
    nodes = [
        tuple(map(Fraction, each))
        for each in zip(np.ravel(hidden.weights), hidden.biases, output.weights[0], strict=True)
    ]
    x = sorted({Fraction(0), Fraction(1), *(-b / w for w, b, _ in nodes if w and 0 < -b / w < 1)})
    y = [Fraction(output.biases[0]) + sum(a * max(w * each + b, 0) for w, b, a in nodes) for each in x]
    slopes = [(y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in pairwise(zip(x, y, strict=True))]
    assert all(slope * SIGNS[options.get("monotone")] >= 0 for slope in slopes)
    assert all((after - before) * SIGNS[options.get("curvature")] >= 0 for before, after in pairwise(slopes))
    assert "ends" not in options or [float(y[0]), float(y[-1])] == pytest.approx(ends, rel=1e-14)


def brute_force(y, sizes, options):
    """The least worst error of three pieces, with the two corners on a grid."""
    errors = []
    for corners in combinations(np.linspace(0, 1, 11)[1:-1], 2):
        knots = np.array([0, *corners, 1])
        hats = np.array([np.interp(X, knots, row) for row in np.eye(4)]).T
        slopes = np.diff(np.eye(4), axis=0) / np.diff(knots)[:, None]
        shape = np.vstack(
            [SIGNS[options.get("monotone")] * slopes, SIGNS[options.get("curvature")] * np.diff(slopes, axis=0)]
        )
        rows = np.column_stack([np.vstack([hats, -hats, -shape]), np.concatenate([-sizes, -sizes, np.zeros(5)])])
        bounds = [(end, end) if end and "ends" in options else (None, None) for end in (y[0], 0, 0, y[-1], 0)]
        errors.append(linprog([0, 0, 0, 0, 1], rows, np.concatenate([y, -y, np.zeros(5)]), bounds=bounds).fun)
    return min(errors)


@pytest.mark.parametrize("options", SHAPES, ids=str)
@pytest.mark.parametrize("norm", ["sup", "relative"])
def test_on_data_no_choice_of_knots_does_better(options, norm):
    fit = approximate(target={"points": {"x": X, "y": NOISY}}, width=3, norm=norm, options=options)
    assert_shape(fit, options, NOISY[[0, -1]])
    assert getattr(fit.errors, norm) <= 1.02 * brute_force(NOISY, NOISY if norm == "relative" else X * 0 + 1, options)


@pytest.mark.parametrize("monotone", ["increasing", "decreasing"])
@pytest.mark.parametrize("curvature", ["convex", "concave", None])
@pytest.mark.parametrize("norm", ["sup", "l2"])
def test_on_a_function_the_shape_holds_exactly(monotone, curvature, norm):
    options, sign = (
        {"monotone": monotone, "ends": "exact"} | ({"curvature": curvature} if curvature else {}),
        SIGNS[monotone],
    )
    fit = approximate(f"5 + {sign}*(x + sin(9x)/4)", width=7, norm=norm, options=options)
    assert_shape(fit, options, [5, 5 + sign * (1 + np.sin(9) / 4)])
    assert fit.guarantee is None


def test_enough_nodes_reach_the_isotonic_regression():
    options = {"monotone": "increasing"}
    fit = approximate(target={"points": {"x": X, "y": NOISY}}, width=30, norm="l2", options=options)
    assert_shape(fit, options, None)
    assert fit.errors.l2 == pytest.approx(np.sqrt(np.mean((isotonic_regression(NOISY).x - NOISY) ** 2)), rel=0.01)


def test_epsilon_is_met_or_refused_with_the_least_error():
    assert approximate("exp(x)", epsilon=1e-3, options={"curvature": "convex", "ends": "exact"}).proven_sup <= 1e-3
    with pytest.raises(Refusal, match=r"increasing gets the worst error below (0\.999|1),"):
        approximate("sin(2πx)", epsilon=0.5, options={"monotone": "increasing"})


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"options": {"monotone": "decreasing", "ends": "exact"}}, "conflict"),
        ({"options": {"curvature": "convex"}, "activation": "tanh"}, "ReLU"),
        ({"options": {"ends": "exact", "depth": 2}}, "depth 1"),
    ],
)
def test_what_cannot_be_had_is_refused(fields, reason):
    with pytest.raises(Refusal, match=reason):
        approximate("exp(x)", **fields)

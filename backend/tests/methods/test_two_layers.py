"""`best` with two hidden layers, against the parabola's closed forms and dense NumPy."""

import math

import numpy as np
import pytest

from approxlab import approximate, error_curve
from approxlab.operations.catalog import catalog
from approxlab.refusal import Refusal
from truth import values

X = np.linspace(0, 1, 20_001)


def two(target, **how):
    return approximate(target=target, options={"depth": 2}, **how)


@pytest.mark.parametrize(("formula", "g"), [("exp(-3x)cos(9x)", np.exp(-3 * X) * np.cos(9 * X)), ("x^0.2", X**0.2)])
def test_two_layers_pass_far_below_the_floor_of_one(formula, g):
    fit = two(formula, width=64)
    assert (len(fit.network.layers), fit.floor, fit.network.width <= 64) == (3, None, True)
    assert np.abs(values(fit.network, X) - g).max() <= fit.proven_sup <= 1.02 * fit.errors.sup
    assert 20 * fit.errors.sup < fit.details["shallow_floor"]


def test_the_sizes_agree_with_the_parabola():
    fit = two("x^2", width=32, view={"layers": True})
    first, second = (len(layer.biases) for layer in fit.network.layers[:2])
    assert fit.details["weights"] == 2 * first + (first + 1) * second + second + 1
    assert fit.details["shallow_floor"] == pytest.approx(1 / (8 * 33**2), rel=0.01)
    as_many_weights = math.ceil((fit.details["weights"] - 1) / 3)
    assert fit.details["shallow_floor_by_weights"] == pytest.approx(1 / (8 * (as_many_weights + 1) ** 2), rel=0.01)
    assert fit.layers[-1][0].output == pytest.approx(np.square(fit.layers[-1][0].x), abs=1.001 * fit.errors.sup)
    assert 1 <= fit.errors.sup * 8 * fit.details["pieces"] ** 2 < 1.5
    assert fit.details["pieces"] == first + sum(len(node.crossings) for node in fit.layers[1])
    assert f"{3 * fit.details['pieces'] + 1:,} weights" in fit.explanation
    point = error_curve("x^2", widths=[32], options={"depth": 2}).points[0]
    assert (point.weights, point.shallow_floor) == (fit.details["weights"], fit.details["shallow_floor"])


@pytest.mark.parametrize("norm", ["sup", "l2"])
def test_it_is_never_worse_than_one_layer_or_half_the_width(norm):
    formula = "abs(sin(11x)) + x"
    errors = [getattr(two(formula, width=width, norm=norm).errors, norm) for width in (3, 6, 12)]
    assert errors == sorted(errors, reverse=True)
    assert errors[1] <= getattr(approximate(formula, width=6, norm=norm).errors, norm)


@pytest.mark.parametrize(("formula", "reason"), [("abs(x - 0.3)", "exact"), ("sign(x - 0.3)", "half the jump")])
def test_it_says_when_a_second_layer_does_not_help(formula, reason):
    fit = two(formula, width=8)
    assert len(fit.network.layers) == 2
    assert reason in next(notice.message for notice in fit.warnings if notice.code == "one_layer")


def test_a_drawing_of_more_pieces_than_nodes_is_exact():
    x, y = np.linspace(0, 1, 101), np.random.default_rng(0).normal(size=101)
    fit = two({"points": {"x": x.tolist(), "y": y.tolist()}, "as": "curve"}, width=40)
    assert values(fit.network, X) == pytest.approx(np.interp(X, x, y), abs=1e-10)
    assert fit.details["pieces"] == 100


def test_epsilon_takes_fewer_nodes_than_one_layer_could():
    fit = two("x^2", epsilon=5e-5)
    assert fit.proven_sup <= 5e-5
    assert fit.network.width < 20  # One layer needs 49.


def test_the_catalog_gives_the_reason_for_each_refusal():
    (entry,) = next(method for method in catalog().methods if method.name == "best").depths
    for how, reason in [
        ({"target": "x^2", "activation": "tanh"}, entry.refused_activations["tanh"]),
        ({"target": "x*y"}, entry.refused_targets["plane"]),
        ({"target": {"points": {"x": [0, 1, 2], "y": [0, 1, 0]}}}, entry.refused_targets["data"]),
    ]:
        with pytest.raises(Refusal) as refused:
            two(**how)
        assert (refused.value.message, refused.value.field) == (reason, ("options", "depth"))


@pytest.mark.parametrize("activation", ["relu", "step", "tanh"])
def test_one_layer_reports_its_weights_and_pieces(activation):
    fit = approximate("x^2", method="grid", activation=activation, width=8)
    corners = -np.array(fit.network.layers[0].biases) / np.ravel(fit.network.layers[0].weights)
    assert fit.details["weights"] == 3 * fit.network.width + 1
    assert fit.details["pieces"] == (None if activation == "tanh" else 1 + ((corners > 0) & (corners < 1)).sum())

"""The grid keeps its theorem's promise, measured on the weights that it returns."""

import math

import pytest

from approxlab import Refusal, approximate, error_curve
from truth import BENCHMARK, dense_errors


@pytest.mark.parametrize(("formula", "epsilon", "width"), [("sin(2πx)", 0.1, 63), ("x", 0.1, 10), ("3x", 0.001, 3000)])
def test_the_grid_takes_the_theorems_width(formula, epsilon, width):
    fit = approximate(formula, method="grid", epsilon=epsilon)
    assert fit.network.width == width
    assert fit.errors.sup <= fit.guarantee.value <= epsilon * (1 + 1e-9)


def test_the_grid_on_a_sine_has_its_known_bound_and_error():
    fit = approximate("sin(2πx)", method="grid", epsilon=0.1)
    assert fit.guarantee.value == pytest.approx(0.099733, abs=1e-6)
    assert fit.errors.sup == pytest.approx(2 * math.sin(math.pi / 63))


@pytest.mark.parametrize("name", [name for name in BENCHMARK if name != "sqrt"])
@pytest.mark.parametrize("activation", ["step", "relu", "sigmoid", "tanh"])
def test_the_grid_keeps_its_guarantee(name, activation):
    fit = approximate(target={"preset": name}, method="grid", activation=activation, width=37)
    assert dense_errors(fit.network, BENCHMARK[name])["sup"] <= fit.guarantee.value * (1 + 1e-9)


@pytest.mark.parametrize(("activation", "rate"), [("step", -1), ("sigmoid", -1), ("relu", -2)])
def test_the_grid_converges_at_its_rate(activation, rate):
    assert error_curve(
        "cos(3x) + x", method="grid", activation=activation, widths=[32, 128, 512]
    ).rate == pytest.approx(rate, abs=0.03)


def test_an_infinite_lipschitz_constant_gives_no_guarantee():
    assert approximate("sqrt(x)", method="grid").guarantee is None
    with pytest.raises(Refusal, match="Lipschitz constant is infinite"):
        approximate("sqrt(x)", method="grid", epsilon=0.1)

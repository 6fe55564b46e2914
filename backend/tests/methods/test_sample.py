"""Draws from infinite width have the error that the theory predicts."""

import numpy as np
import pytest

from approxlab import Refusal, approximate, error_curve


@pytest.mark.parametrize(
    ("formula", "activation", "scheme", "scaled"),
    [
        ("x", "step", "importance", 1 / 6),
        ("sin(2πx)", "step", "importance", 7.5),
        ("sin(2πx)", "step", "uniform", 9.370),
        ("exp(−((x−0.5)/0.02)²)", "step", "importance", 1.975),
        ("exp(−((x−0.5)/0.02)²)", "step", "uniform", 31.31),
        ("x^2", "relu", "importance", 2 / 15),
    ],
)
def test_the_expected_error_matches_its_closed_form(formula, activation, scheme, scaled):
    fit = approximate(
        formula,
        method="sample",
        activation=activation,
        width=50 + (activation == "relu"),
        options={"scheme": scheme},
    )
    assert 50 * fit.details["expected_l2"] ** 2 == pytest.approx(scaled, rel=1e-3)
    assert fit.details["expected_l2"] <= fit.guarantee.value


@pytest.mark.parametrize("scheme", ["importance", "uniform", "stratified"])
@pytest.mark.parametrize("activation", ["step", "relu"])
def test_many_draws_average_to_the_expected_error(scheme, activation):
    target = {"formula": "x·cos(x)", "domain": [[-2, 5]]}
    (point,) = error_curve(
        target=target,
        method="sample",
        activation=activation,
        options={"scheme": scheme},
        widths=[20],
        trials=200,
    ).points
    assert point.errors.l2 == pytest.approx(point.expected_l2, rel=0.15)
    assert point.expected_l2 <= point.guarantee.value


def test_stratified_draws_converge_twice_as_fast_and_no_node_is_spent_on_the_flat():
    rates = [
        error_curve("sin(2πx)", method="sample", options={"scheme": scheme}, widths=[16, 128, 1024], trials=40).rate
        for scheme in ("importance", "stratified")
    ]
    assert rates == pytest.approx([-0.5, -1], abs=0.08)
    places = -np.array(approximate(target={"preset": "rise"}, method="sample", width=500).network.layers[0].biases)
    assert 0.45 - 1e-9 <= places.min() < places.max() <= 0.55 + 1e-9
    assert approximate("sin(2πx)", method="sample", epsilon=0.1).network.width == 1600


def test_an_infinite_constant_gives_no_guarantee():
    assert approximate("sqrt(x)", method="sample", options={"scheme": "uniform"}).guarantee is None
    assert approximate("x sin(1/x)", method="sample").guarantee is None
    with pytest.raises(Refusal, match="Z₂ is infinite"):
        approximate("sqrt(x)", method="sample", activation="relu")
    with pytest.raises(Refusal, match="jump"):
        approximate("step(x - 0.5)", method="sample", options={"scheme": "uniform"})

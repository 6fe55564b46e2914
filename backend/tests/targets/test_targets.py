import math

import numpy as np
import pytest

from approxlab import Refusal, approximate, error_curve
from approxlab.methods import METHODS
from approxlab.operations.catalog import catalog
from truth import dense_errors


def on(formula, lo=0, hi=1):
    return {"formula": formula, "domain": [[lo, hi]]}


@pytest.mark.parametrize(
    ("target", "says"),
    [
        (on("log(x)", -1, 1), "undefined below x = 0"),
        (on("x^(1/3)", -8, 8), "below x = 0.*cbrt"),
        (on("tan(x)", 0, 2), r"unbounded near x = 1\.5708"),
        (on("1/(x-0.123456)"), r"unbounded near x = 0\.123456"),
        (on("9^9^9+x"), "too large"),
        (on("exp(exp(exp(3x)))"), "too large"),
        (on("x", 1, 1), "is empty"),
        (on("x", 1, 0), "wrong way round"),
        (on("x", 0, 1e300), "within"),
        (on("x", 1, 1 + 1e-13), "too short"),
        (on(r"x\{x<0.5\}"), "undefined above x = 0.5"),
        (on("x + y"), "2 variables but the domain has 1 interval"),
        ({"formula": "1/((x-0.3123)^2+(y-0.456)^2)"}, r"unbounded at \(0\.3123, 0\.456\)"),
        ({"formula": "sqrt(x - y)"}, "undefined at"),
        ({"preset": "sine", "dimension": 3}, "dimension 1 only"),
        ({"preset": "sin"}, "Unknown preset"),
        ({"points": {"x": [1, 2], "y": [1]}}, "one y for each x"),
        ({"points": {"x": [1, 1], "y": [1, 2]}}, "two different"),
        ({"points": {"x": [], "y": []}}, "two different"),
        ({"points": {"x": [0, 1, 1], "y": [1, 2, 3]}, "as": "curve"}, "x = 1 has several"),
    ],
)
def test_an_unusable_target_is_refused_with_its_cause(target, says):
    with pytest.raises(Refusal, match=says) as refusal:
        approximate(target=target)
    assert refusal.value.field[0] == "target"


@pytest.mark.parametrize(
    ("target", "lipschitz", "variation", "curvature"),
    [
        (on("sin(2πx)"), 2 * math.pi, 4, 4 * math.pi**2),
        (on("x^3", -1, 2), 12, 9, 12),
        (on("exp(-((x-0.5)/0.02)^2)"), 50 * math.sqrt(2 / math.e), 2, 5000),
        (on("|x - 0.3|"), 1, 1, math.inf),
        (on("sqrt(x)"), math.inf, 1, math.inf),
        (on("x + step(x - 1/3)"), math.inf, 2, math.inf),
        (on("x sin(1/x)"), math.inf, math.inf, math.inf),
        ({"points": {"x": [0, 1, 3], "y": [0, 2, 1]}, "as": "curve"}, 2, 3, math.inf),
    ],
)
def test_the_constants_come_from_the_target_and_infinite_ones_are_named(target, lipschitz, variation, curvature):
    details = approximate(target=target, method="grid").details
    for name, expected in (
        ("lipschitz", lipschitz),
        ("total_variation", variation),
        ("curvature", curvature),
    ):
        assert (name in details["infinite"]) == math.isinf(expected)
        assert details[name] == (None if math.isinf(expected) else pytest.approx(expected, rel=1e-6))


@pytest.mark.parametrize("method", [name for name in METHODS if name not in ("deep",)])
def test_zero_is_fitted_exactly_by_every_method(method):
    options = {"steps": 4000} if method == "train" else {}
    assert approximate("0*x", method=method, options=options).errors.sup <= (1e-12 if method != "train" else 0)


def test_exact_fits_have_no_rate():
    assert error_curve("0*x").rate is None


def test_a_kink_takes_two_relus_and_a_staircase_its_own_steps():
    assert approximate(target=on("abs(x)", -1, 1), width=2).errors.sup < 1e-15
    stairs = approximate(target=on("floor(3x)", 0, 0.99), activation="step", width=2)
    assert stairs.errors.sup == 0
    assert "jump_gap" in [warning.code for warning in stairs.warnings]
    for activation in ("relu", "tanh"):
        fit = approximate(target=on("floor(3x)", 0, 0.99), activation=activation, width=8)
        assert fit.floor.value == pytest.approx(0.5)
        assert fit.floor.value <= fit.errors.sup < 0.51


def test_a_wave_cannot_hide_between_grid_points():
    assert approximate("sin(200*pi*x)", width=4).errors.sup == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("sharpness", [1e8, 1e14])
def test_a_spike_is_counted_drawn_and_fitted(sharpness):
    formula = f"exp(-{sharpness}*(x-0.3335)^2)"
    missed = approximate(formula, method="grid")
    assert missed.errors.sup == pytest.approx(1)
    assert max(missed.plot.target) == pytest.approx(1)
    for activation, enough in (("relu", 0.004), ("tanh", 1e-4), ("step", 0.06)):
        fit = approximate(formula, activation=activation)
        truth = dense_errors(fit.network, lambda x: np.exp(-sharpness * (x - 0.3335) ** 2), near=[0.3335])
        assert truth["sup"] <= fit.proven_sup < enough


@pytest.mark.parametrize("activation", ["step", "relu"])
@pytest.mark.parametrize("moved", [on("1e9+sin(x)", 0, 6), on("sin(x-2000)", 2000, 2006)])
def test_a_shift_changes_nothing_but_rounding(moved, activation):
    plain = approximate(target=on("sin(x)", 0, 6), activation=activation)
    assert approximate(target=moved, activation=activation).errors.sup == pytest.approx(plain.errors.sup, rel=0.01)


def test_an_unresolved_target_says_so():
    assert "unresolved" in [warning.code for warning in approximate("sin(1e7 x)", method="grid").warnings]


def test_huge_weights_do_not_pass_a_poor_fit_off_as_exact():
    fit = approximate(target={"preset": "jump"}, norm="l2", width=256)
    assert fit.details["rounding_level"] < 1e-8 < fit.errors.l2


@pytest.mark.parametrize("preset", catalog().presets, ids=lambda preset: preset.name)
def test_a_preset_is_only_its_formula(preset):
    named = approximate(target={"preset": preset.name}, width=3)
    typed = approximate(target={"formula": preset.formula, "domain": preset.domain}, width=3)
    assert named.network.layers == typed.network.layers


@pytest.mark.parametrize("formula", ["(x x)^1e-300", "mod(x + 1, x + 1) + (x < 0.3)"])
def test_a_rise_that_no_derivative_shows_gets_no_guarantee(formula):
    fit = approximate(formula, method="grid", activation="relu")
    assert (fit.guarantee, fit.details["lipschitz"]) == (None, None)

"""The product's own proofs, passed through the checker."""

import json
import math

import pytest

import approxlab
from approxlab import checker
from approxlab.model.activations import NAMED
from approxlab.number_text import at_least, at_most
from approxlab.rigorous.operations import FUNCTIONS
from truth import shallow


def certificate_of(fit):
    return json.loads(fit.export("certificate"))


def assert_checks(fit):
    found = checker.check(fit.export("certificate"))
    assert found.result == "proven", found.message


@pytest.mark.parametrize("activation", NAMED)
def test_a_fit_with_each_activation_is_proven_again(activation):
    assert_checks(approxlab.approximate("sin(3x) + x^2", activation=activation, width=5))


@pytest.mark.parametrize(
    "settings",
    [
        {"target": "sqrt(x)", "options": {"depth": 2}, "width": 12},
        {"target": "x^2", "method": "deep", "options": {"depth": 5}},
        {"target": "|x - 0.3|", "method": "grid", "activation": "sigmoid"},
        {"target": "exp(x)", "method": "sample", "activation": "relu"},
        {"target": "cbrt(x - 0.4)", "method": "random", "activation": "step"},
        {"target": "sin(2πx)", "method": "train", "activation": "tanh", "options": {"depth": 2, "steps": 50}},
        {"target": "x*y", "width": 6},
        {"target": "sin(x + y^2)", "activation": "tanh", "width": 3},
        {"target": "x1*x2 + x3", "width": 3},
        {"target": "y^2", "width": 3},
        {"target": "sqrt(y - 0.3) + x*y", "domain": [(2, 2), (0.3, 1)], "width": 3},
        {"target": "where(x and x > 0.5 or x < 0, τ(x - 0.5), 0)^2", "width": 3},
    ],
    ids=lambda settings: settings["target"],
)
def test_each_kind_of_fit_is_proven_again(settings):
    assert_checks(approxlab.approximate(**settings))


ARGUMENTS = {"acosh": "x + 1", "besselj": "2, x", "besseli": "2, x", "where": "x > 0.3, x, 0.3", "provided": "x, x > 0"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_checker_and_the_prover_mean_the_same_by_each_function(name):
    arguments = ARGUMENTS.get(name, "x" if FUNCTIONS[name].arity == 1 else "x, 0.5")
    assert_checks(
        approxlab.approximate(f"{name}({arguments})", domain=(0.2, 0.4), method="grid", activation="relu", width=2)
    )


@pytest.mark.parametrize("activation", ["relu", "leaky-relu", "step"])
def test_it_states_the_figures_of_the_verdict(activation):
    fit = approxlab.approximate("sin(7x) + sqrt(x)", activation=activation, width=9)
    claim = certificate_of(fit)
    assert fit.proven_sup <= claim["bound"] == float(at_most(fit.proven_sup)) <= 1.02 * fit.proven_sup
    assert claim["floor"]["value"] == float(at_least(fit.floor.value))
    assert "No hidden layer of 9 such nodes" in fit.check().message


def test_its_formula_is_as_typed_with_nothing_folded():
    claim = certificate_of(approxlab.approximate("(0.1 + 0.2)t² − sin(2πt)/e", width=2))
    assert claim["formula"].replace(" ", "") == "(0.1+0.2)*x1**2-sin(2*pi*x1)/e"


def test_an_end_that_stands_for_a_singular_point_moves_in_by_one_float():
    fit = approxlab.approximate("sqrt(x - 0.3)", domain=(0.3, 1), width=4)
    assert certificate_of(fit)["domain"] == [[math.nextafter(0.3, 1), 1]]
    assert_checks(fit)
    assert certificate_of(approxlab.approximate("sqrt(x - 0.1)", domain=(0.1, 1), width=4))["domain"] == [[0.1, 1]]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"target": "sin(x)/x"}, "hole at 0"),
        ({"target": "where(x > 0, x*ln(x), 0)", "domain": (-1, 1)}, "hole at 0"),
        ({"target": "y*sin(x)/x"}, "hole"),
        ({"target": "floor(2x) + x"}, "jump at 0.5"),
        ({"target": "step(x + y - 0.7)"}, "jump"),
        ({"target": "x^2", "activation": {"formula": "atan(x)"}}, "typed"),
        ({"target": "x*y", "activation": "step"}, "steps only in one"),
        ({"target": "x1 + x4"}, "3 variables"),
        ({"target": ([0, 1, 2], [0, 1, 0])}, "formula"),
        ({"target": lambda x: math.sin(x)}, "formula"),
    ],
)
def test_a_claim_beyond_the_checker_is_refused_with_the_reason(settings, reason):
    with pytest.raises(approxlab.Refusal, match=reason):
        approxlab.approximate(**settings, method="random", width=2).check()


def test_a_network_from_elsewhere_is_checked_too():
    assert approxlab.measure_network(shallow("relu", [1], [0], [1]), "x^2").check().result == "proven"


def test_a_decimal_keeps_the_digits_that_a_float_would_lose():
    fit = approxlab.approximate("1e20(1.00000000000000000001 - 1)x", width=1)
    assert fit.network([0.5]) == pytest.approx(0.5)
    assert "1.00000000000000000001" in certificate_of(fit)["formula"]
    assert_checks(fit)


def test_a_floor_that_rests_on_a_tip_between_two_floats_is_left_out():
    fit = approxlab.approximate("abs(x^2 - 2)^0.1", domain=(0, 3))
    assert "floor" not in certificate_of(fit)
    assert_checks(fit)


def test_a_step_floor_is_shown_beside_a_cusp_that_is_no_float():
    fit = approxlab.approximate("sqrt(abs((x - 0.7)/4))", domain=(-0.89, 4.05), activation="step", width=5)
    assert "No hidden layer of 5 such nodes" in fit.check().message

"""Hand-made networks whose values float64 gets wrong. Each right answer is worked out by hand."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import approxlab
from approxlab.reading import read_formula
from approxlab.targets.field import field_of
from approxlab.targets.narrow_features import feature_points
from benchmarks.audit import hostile, relative


def network(*layers):
    names = ["weights", "biases", "activation"]
    return {"layers": [dict(zip(names, (*layer, "identity"), strict=False)) for layer in layers]}


def codes(report):
    return {warning.code for warning in report.warnings}


@pytest.mark.parametrize(("first", "level"), [("relu", 0.5), ("tanh", math.tanh(0.5))])
def test_a_step_in_a_later_layer_can_match_a_jump(first, level):
    report = approxlab.measure_network(network(([[1]], [0], first), ([[1]], [-level], "step"), ([[1]], [0])), "x>=0.5")
    assert report.errors.sup == 0
    assert report.proven_sup < 1e-14
    assert codes(report) == {"jump_gap"}


@pytest.mark.parametrize(
    ("activation", "bias", "outer", "target", "truth"),
    [
        ("sigmoid", -45, math.exp(45), "exp(x)", math.exp(0.5)),
        ("softplus", -300, math.exp(300), "exp(x)", math.exp(0.5)),
        ("gaussian", -10, math.exp(81), "exp(81 - (x-10)^2)", math.exp(81 - 9.5**2)),
    ],
)
def test_a_tail_counts_when_its_outer_weight_is_large(activation, bias, outer, target, truth):
    sent = network(([[1]] * 64, [bias] * 64, activation), ([[outer / 64] * 64], [0]))
    report = approxlab.measure_network(sent, target)
    assert report.errors.sup <= report.proven_sup < 1e-11
    assert report.network([0.5] * 1000) == pytest.approx(truth, rel=1e-13)


def test_a_wide_layer_keeps_its_tails_too():
    sent = network(([[1]] * 512, [-45] * 512, "sigmoid"), ([[math.exp(45) / 512] * 512], [0]))
    assert approxlab.load_network(sent)([0.5] * 1000) == pytest.approx(math.exp(0.5), rel=1e-13)
    proof = approxlab.measure_network(sent, "0*x").proven_sup
    assert proof is None or proof >= math.e


def test_a_value_far_from_the_origin_does_not_depend_on_its_batch():
    sent = approxlab.load_network(network(([[1]] * 64, [-1e14 - k for k in range(64)], "relu"), ([[0.1] * 64], [0])))
    x = 1e14 + np.arange(1000.0)
    assert sent(x)[100] == pytest.approx(0.1 * sum(100 - k for k in range(64)), rel=1e-14)


@pytest.mark.parametrize(("huge", "target", "error"), [(1e10, "x+1", 0), (1e20, "x+1", 0), (1e20, "0*x", 2)])
def test_outer_weights_that_cancel_neither_invent_an_error_nor_hide_one(huge, target, error):
    report = approxlab.measure_network(network(([[1]] * 3, [1] * 3, "relu"), ([[huge, 1, -huge]], [0])), target)
    assert report.errors.sup == pytest.approx(error, abs=1e-15)
    assert report.proven_sup is None or report.proven_sup >= error
    assert "float64" in codes(report)


@pytest.mark.parametrize("value", [1e8 + 1, 12345678.9])
def test_a_fixed_variable_is_not_rounded_into_the_bias(value):
    value = value if Fraction(value) ** 2 > value * value else -value
    sent = network(([[0, value], [1, 0]], [-value * value, 1], "leaky-relu"), ([[1, 1]], [-1]))
    report = approxlab.measure_network(sent, "x + 0*y", domain=[(0, 1), (value, value)])
    left = Fraction(value) ** 2 - Fraction(value * value)
    error = float(abs(max(left, left / 100)))
    assert report.errors.sup == pytest.approx(error, rel=1e-9)
    assert error <= report.proven_sup <= 1.02 * error
    assert report.network.model_dump()["layers"] == sent["layers"]


def test_a_proof_covers_a_bias_that_no_float_can_hold():
    """The step rises at 1 + 1e-20, which is past the end. With the bias rounded, it would rise at the end."""
    sent = network(([[1, -1e-20]], [-1], "step"), ([[1]], [0]))
    report = approxlab.measure_network(sent, "step(x-1) + 0*y", domain=[(0, 1), (1, 1)])
    assert report.proven_sup is None or report.proven_sup >= 1


@pytest.mark.parametrize("activation", ["relu", "tanh"])
@pytest.mark.parametrize(("first", "target"), [([1e-200], "0*x"), ([1e-200, 0], "0*x*y")])
def test_values_that_underflow_and_are_magnified_again_are_not_proven_away(activation, first, target):
    hidden = [([weights], [0], activation) for weights in (first, [1e-200], [1e200])]
    report = approxlab.measure_network(network(*hidden, ([[1e200]], [0])), target)
    assert report.errors.sup == pytest.approx(1)
    assert report.proven_sup is None or report.proven_sup >= 1
    assert "inconsistent" not in codes(report)


def test_the_float32_error_covers_the_worst_point():
    sent = network(([[1, 1, 1, 1]], [0], "exp"), ([[1]], [0]))
    report = approxlab.measure_network(sent, "0*x1*x2*x3*x4")
    assert report.details["float32_error"] == pytest.approx(math.exp(4), rel=1e-6)


def test_one_large_node_for_the_exponential_is_proven():
    sent = network(
        ([[0.5000000373551087]], [-8.987511852921608], "tanh"), ([[32020166.905727655]], [32020166.90572769])
    )
    report = approxlab.measure_network(sent, "exp(x)", domain=(-1, 2))
    assert report.errors.sup <= report.proven_sup < 2e-7


@pytest.mark.parametrize("dimension", [7, 15])
@pytest.mark.parametrize(
    "spike", ["exp(-1e5*(R))", "1/(1 + 1e7*(R))", "max(0, 1 - 100*sqrt(R))", "(R < 1e-4)", "2^(-1e9*(R))", "PRODUCT"]
)
def test_a_spike_is_found_in_many_variables(spike, dimension):
    squares = [f"(x{axis + 1} - {0.2 + 0.04 * axis:.2f})^2" for axis in range(dimension)]
    text = spike.replace("PRODUCT", "*".join(f"exp(-1e5*{each})" for each in squares)).replace("R", "+".join(squares))
    field = field_of(read_formula(f"x1 + {text}"), np.array([[0.0, 1.0]] * dimension))
    assert (field(feature_points(field)) - feature_points(field)[:, 0]).max() > 0.98


def test_a_spike_in_seven_variables_is_measured():
    squares = "+".join(f"(x{axis + 1} - 0.{axis + 2}1)^2" for axis in range(7))
    plane = network(([[1] + [0] * 6], [0], "relu"), ([[1]], [0]))
    assert approxlab.measure_network(plane, f"x1 + exp(-1e5*({squares}))").errors.sup == pytest.approx(1)


@pytest.mark.parametrize(
    ("family", "case"),
    [(family, case) for family, count in ((hostile, 6), (relative, 3)) for case in family.cases(count, 0)],
    ids=lambda each: getattr(each, "id", ""),
)
def test_the_audit_finds_no_false_number(family, case):
    assert not [finding for finding in family.try_case(case).findings if finding.false]


def test_the_audit_catches_a_reply_about_another_function():
    case = hostile.cases(4, 0)[3]
    assert "proof too low" in {finding.kind for finding in hostile.try_case(replace(case, ripple=1.0)).findings}


def test_the_audit_catches_false_relative_numbers():
    case = replace(relative.cases(1, 0)[0], settings={"norm": "relative", "width": 4})
    reply = approxlab.approximate(case.request(1.0)).model_dump(mode="json")
    reply["proven_relative"] *= 0.97
    reply["errors"]["relative"] *= 0.97
    reply["floor"]["value"] = reply["errors"]["relative"] * 1.1
    found = {finding.kind for finding in relative.judged(case, reply)}
    assert found == {"proof too low", "wrong relative error", "floor too high"}

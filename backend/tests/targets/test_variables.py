"""Variables that are fixed at one value, or that the formula does not use."""

import numpy as np
import pytest

import approxlab
from approxlab.contract.requests import MeasureRequest, TrainRequest
from approxlab.operations import experiment, training

FIXED = {"formula": "x^2 * y^2", "domain": [[-2, -2], [0, 1]]}  # That is 4y².


@pytest.mark.parametrize("method", ["best", "grid", "sample", "random", "bumps"])
def test_a_fixed_variable_keeps_its_input_and_its_place_in_the_worst_point(method):
    fit = approxlab.approximate(target=FIXED, method=method, width=8)
    assert (fit.target.kind, fit.target.variables, fit.target.domain) == ("curve", ["x", "y"], FIXED["domain"])
    x, y = fit.worst_at
    assert x == -2
    assert abs(fit.network([x, y])[0] - 4 * y**2) == pytest.approx(fit.errors.sup)


def test_curves_and_training_speak_of_all_the_variables():
    assert approxlab.error_curve(target=FIXED, widths=[2]).points[0].worst_at[0] == -2
    first = next(training.snapshots(TrainRequest(target=FIXED, width=2)))
    assert (first.worst_at[0], len(first.network.layers[0].weights[0])) == (-2, 2)


@pytest.mark.parametrize(("weights", "bias"), [([1, 1], 2), ([1], 0)])
def test_a_network_is_measured_with_or_without_the_fixed_input(weights, bias):
    hidden = {"weights": [weights], "biases": [bias], "activation": "relu"}
    network = {"layers": [hidden, {"weights": [[4]], "biases": [0], "activation": "identity"}]}
    reply = experiment.measure(MeasureRequest(target=FIXED, network=network))
    assert reply.errors.sup == pytest.approx(1)
    assert reply.worst_at == pytest.approx([-2, 0.5], abs=1e-4)


def test_a_target_need_not_use_every_variable():
    fit = approxlab.approximate(target={"formula": "abs(y)", "domain": [[0, 1], [-1, 1], [3, 3]]}, width=2)
    assert fit.target.variables == ["x", "y", "x3"]
    assert fit.network(np.array([[0.2, -0.7, 3], [0.9, 0.4, 3]])) == pytest.approx([0.7, 0.4], abs=1e-4)


def test_not_every_variable_can_be_fixed():
    with pytest.raises(approxlab.Refusal, match="is empty"):
        approxlab.approximate(target={"formula": "x*y", "domain": [[1, 1], [2, 2]]})

"""Input that could be misread is refused, and its honest neighbours are not."""

import copy
import json

import numpy as np
import pytest
from pydantic import ValidationError

from approxlab import Refusal, approximate
from approxlab.contract import requests
from approxlab.contract.networks import NetworkSpec
from approxlab.methods import METHODS
from truth import shallow

NETWORK = shallow("exp", [1, 2], [0, 1], [1, 1]) | {"version": 1, "width": 2}
VIEW = {"window": [0, 2], "sweep": 1, "axes": [0, 1], "through": [0, 1]}
DATA = {"points": {"x": [0, 1], "y": [0, 1]}, "holdout": 0}
REQUESTS = [
    (requests.ApproximateRequest, {"target": {"formula": "x", "domain": [[0, 1]]}, "epsilon": 1, "view": VIEW}),
    (requests.TrainRequest, {"target": {"preset": "wave", "dimension": 1}, "width": 1, "seed": 1}),
    (requests.ErrorCurveRequest, {"target": DATA, "widths": [1, 2], "trials": 1}),
    (requests.EvaluateRequest, {"network": NETWORK, "points": [[0], [1]]}),
    (requests.CombineRequest, {"operation": "sum", "left": NETWORK, "right": NETWORK, "coefficients": [1, 1]}),
    (METHODS["train"].options, {"learning_rate": 1, "steps": 1, "initial_scale": 1}),
    (METHODS["deep"].options, {"depth": 1}),
]


def with_each_number_replaced(body, value):
    for key, entry in body.items() if isinstance(body, dict) else enumerate(body):
        nested = isinstance(entry, dict | list)
        for other in with_each_number_replaced(entry, value) if nested else [value] * (not isinstance(entry, str)):
            changed = copy.copy(body)
            changed[key] = other
            yield changed


@pytest.mark.parametrize(("model", "body"), REQUESTS, ids=lambda each: getattr(each, "__name__", ""))
def test_true_and_false_are_no_numbers_anywhere(model, body):
    model.model_validate(body)
    for truth in (True, False, np.True_):
        changed = list(with_each_number_replaced(body, truth))
        assert changed
        for each in changed:
            with pytest.raises(ValidationError, match="not true or false"):
                model.model_validate(each)
            with pytest.raises(ValidationError, match="not true or false"):
                model.model_validate_json(json.dumps(each, default=bool))


def test_numpy_numbers_and_any_iterable_are_numbers_but_a_mask_is_not():
    x = np.arange(5)
    plain = approximate(target={"points": {"x": [0, 1, 2, 3, 4], "y": [0, 1, 4, 9, 16]}}, width=2)
    for points in ({"x": x, "y": np.float32(x**2)}, {"x": range(5), "y": (each**2 for each in x)}):
        fit = approximate(target={"points": points}, width=np.int64(2), view={"nodes": True})
        assert fit.network.layers == plain.network.layers
    assert approximate(target={"formula": "x^2", "domain": np.array([[0, 1]])}, epsilon=np.float32(1)).errors.sup < 1
    with pytest.raises(Refusal, match="y: Give a number, not true or false"):
        approximate(target={"points": {"x": x, "y": x > 2}})


def summing(inputs):
    return NetworkSpec(layers=[{"weights": [[1] * inputs], "biases": [0], "activation": "identity"}])


@pytest.mark.parametrize(
    ("inputs", "points", "values"),
    [(1, 3, [3]), (1, [1, 2], [1, 2]), (1, [[1], [2]], [1, 2]), (2, [1, 2], [3]), (2, [[1, 2]], [3]), (2, [], [])],
)
def test_a_network_takes_rows_and_flat_arrays_that_have_one_reading(inputs, points, values):
    assert summing(inputs)(points).tolist() == values


@pytest.mark.parametrize(
    ("inputs", "shape"), [(1, (3, 2)), (1, (1, 3)), (2, ()), (2, (4,)), (2, (2, 3)), (2, (4, 1)), (3, (2, 2, 3))]
)
def test_a_network_refuses_points_of_another_shape(inputs, shape):
    with pytest.raises(ValueError, match=rf"in the shape \(n, {inputs}\)"):
        summing(inputs)(np.zeros(shape))

"""A fit is a value: it can be stored, copied and compared."""

import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest

from approxlab import approximate
from approxlab.model.activations import NAMED, RELU, Activation, typed_activation

COPIERS = [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]
HOLED = "sin(x)/x"  # Its value at 0 is found with Arb, whose numbers cannot be pickled.


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize(
    "request_",
    [
        {"target": "sin(3x)", "activation": "relu"},
        {"target": "sin(3x)", "activation": "step", "method": "grid"},
        {"target": "sin(3x)", "activation": {"formula": HOLED}, "method": "random"},
        {"target": "x*y", "activation": "tanh", "method": "random"},
        {"target": {"points": {"x": [0, 1, 2, 3], "y": [1, 0, 2, 2]}}},
    ],
)
def test_a_fit_survives_copying_after_its_network_is_called(request_, copier):
    fit = approximate(request_, width=4)
    points = np.random.default_rng(0).random((20, len(fit.target.domain)))
    values = fit.network(points)
    twin = copier(fit)
    assert twin == fit
    assert twin.model_dump_json() == fit.model_dump_json()
    assert np.array_equal(twin.network(points), values)
    plain = copier(fit.network.built)
    assert plain.is_shallow
    assert np.array_equal(plain(points), values)


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("activation", [*NAMED.values(), typed_activation(HOLED), Activation("own", "Own", "z^5")])
def test_a_used_activation_equals_its_copy(activation, copier):
    z = np.linspace(-2, 2, 9)
    values = activation(z)
    twin = copier(activation)
    assert twin == activation
    assert hash(twin) == hash(activation)
    assert np.array_equal(twin(z), values)


def test_activations_compare_by_value():
    assert replace(RELU) == RELU
    assert Activation(None, "Typed", "x^3") == typed_activation("x^3") != typed_activation("x^5")
    assert len(set(NAMED.values())) == len(NAMED)

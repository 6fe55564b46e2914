"""Sums and products of plain networks, against the same arithmetic on their values."""

import numpy as np
import pytest

from approxlab.model.activations import NAMED
from approxlab.model.algebra import merged, product_of, scaled, sum_of
from approxlab.model.network import Network
from approxlab.refusal import Refusal

X = np.random.default_rng(0).uniform(-1, 1, (40, 2))


def drawn(activation, width, inputs=2):
    random = np.random.default_rng(width)
    return Network.shallow(NAMED[activation], random.normal(size=(width, inputs)), *random.normal(size=(2, width)), 0.7)


@pytest.mark.parametrize("activation", ["exp", "cos"])
def test_the_values_add_scale_and_multiply(activation):
    f, g = drawn(activation, 2), drawn(activation, 3)
    assert sum_of(f, scaled(g, -2))(X) == pytest.approx(f(X) - 2 * g(X))
    assert product_of(f, g)(X) == pytest.approx(f(X) * g(X))


def test_merging_keeps_the_function_with_fewer_nodes():
    f = drawn("relu", 3)
    doubled = merged(sum_of(f, f))
    assert doubled.width == 3
    assert doubled(X) == pytest.approx(2 * f(X))


@pytest.mark.parametrize("operation", [sum_of, product_of])
@pytest.mark.parametrize(("other", "reason"), [(drawn("cos", 2), "one activation"), (drawn("exp", 2, 1), "inputs")])
def test_unlike_networks_are_refused(operation, other, reason):
    with pytest.raises(Refusal, match=reason):
        operation(drawn("exp", 2), other)

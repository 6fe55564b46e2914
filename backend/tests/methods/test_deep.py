"""Layers fold the interval exactly."""

import numpy as np
import pytest

from approxlab import approximate
from approxlab.measure.proofs.sawtooth_squares import bound_by_squares
from approxlab.methods.deep.construction import quadratic
from approxlab.methods.deep.squares import sum_of_squares
from approxlab.model.network import Layer, Network
from approxlab.refusal import Refusal
from approxlab.rigorous.quadratics import as_quadratic
from approxlab.targets.build import from_formula
from truth import values


@pytest.mark.parametrize("depth", [1, 3, 8])
def test_depth_folds_a_sawtooth_and_a_parabola(depth):
    x = np.linspace(0, 1, 2**12 + 1)
    teeth = approximate(target={"preset": "sawtooth"}, method="deep", options={"depth": depth})
    assert values(teeth.network, x) == pytest.approx(1 - np.abs(2**depth * x % 2 - 1), abs=1e-12)
    assert teeth.network.width == 3 * depth
    square = approximate(target={"preset": "parabola"}, method="deep", options={"depth": depth})
    assert np.abs(values(square.network, x) - x**2).max() == pytest.approx(4.0 ** (-depth - 1))
    assert square.errors.sup <= square.guarantee.value <= square.proven_sup <= 1.02 * 4.0 ** (-depth - 1)
    assert square.network.width <= 5 * depth
    assert depth == 1 or square.floor is None


@pytest.mark.parametrize(
    ("formula", "domain", "g", "size"),
    [
        ("(x-1)(x+2)", [[-3, 0.7]], lambda x: (x - 1) * (x + 2), 3.7**2),
        ("x^3 - (x+1)^3", [[0, 1]], lambda x: x**3 - (x + 1) ** 3, 3),
        ("3 - 2x", [[-1, 5]], lambda x: 3 - 2 * x, 0),
        ("x*y", [[-1, 1], [0, 3]], lambda x, y: x * y, 6),
        ("(x+y)^2/3 - y", [[0, 1], [0, 1]], lambda x, y: (x + y) ** 2 / 3 - y, 4 / 3),
    ],
)
def test_any_quadratic_is_built_to_an_epsilon(formula, domain, g, size):
    fit = approximate(target={"formula": formula, "domain": domain}, method="deep", epsilon=1e-5)
    x = np.random.default_rng(0).uniform(*np.transpose(domain), (20_000, len(domain)))
    bound = size / 4 ** (fit.details["depth"] + 1)
    assert fit.guarantee.value == pytest.approx(bound, abs=1e-12)
    assert np.abs(values(fit.network, x) - g(*x.T)).max() == pytest.approx(bound, rel=0.02, abs=1e-14)
    assert fit.errors.sup <= fit.proven_sup <= 1.02 * bound + 1e-12
    assert bound <= 1e-5 < 4 * bound or not size


@pytest.mark.parametrize("formula", ["x^3", "sin(x)", "x^2*y", "abs(x-0.5)*x", "x1*x2 + x3"])
def test_other_targets_are_sent_to_best(formula):
    with pytest.raises(Refusal, match="best with two layers"):
        approximate(formula, method="deep")


def test_the_proof_of_sawtooth_squares_notices_any_changed_weight():
    field, random = from_formula("x^2 - 3xy + y/7"), np.random.default_rng(0)
    network = quadratic(sum_of_squares(as_quadratic(field.formula, field.domain), 2), field.domain, 3)
    x, bounded = random.random((4_000, 2)), 0
    for index, layer in enumerate(network.layers):
        for place in np.ndindex(len(layer.biases), layer.weights.shape[1] + 1):
            table = np.column_stack([layer.weights, layer.biases])
            table[place] += random.choice([-0.05, 0.05])
            changed = Layer(table[:, :-1], table[:, -1], layer.activation)
            other = Network((*network.layers[:index], changed, *network.layers[index + 1 :]))
            if (bound := bound_by_squares(field, other)) is not None:
                assert np.abs(other(x) - field(x)).max() <= bound
                bounded += 1
    assert bounded > 20

"""The gradient against finite differences, and the optimizers against the least-squares optimum."""

import numpy as np
import pytest

from approxlab.model.activations import NAMED
from approxlab.solvers.gradient import MOST_AT_ONCE, Trainee, optimizer


@pytest.mark.parametrize("count", [20, MOST_AT_ONCE // 3 + 1])
def test_the_loss_and_its_gradient_agree_with_the_definition(count):
    random = np.random.default_rng(0)
    trainee = Trainee.drawn(NAMED["tanh"], 2, 3, 1.0, random)
    inputs, y = np.vstack([random.normal(size=(2, count)), np.ones(count)]), random.normal(size=count)

    def loss_at(p):
        return np.mean((p[9:12] @ np.tanh(p[:9].reshape(3, 3) @ inputs) + p[12] - y) ** 2)

    loss, gradient = trainee.loss_and_gradient(inputs, y)
    p = trainee.parameters
    assert loss == pytest.approx(loss_at(p), rel=1e-12)
    assert gradient == pytest.approx([(loss_at(p + h) - loss_at(p - h)) / 2e-6 for h in 1e-6 * np.eye(13)], abs=1e-8)


@pytest.mark.parametrize("name", ["sgd", "adam"])
def test_a_linear_network_descends_to_the_least_squares_line(name):
    random, x = np.random.default_rng(1), np.linspace(-1, 1, 30)
    trainee, step = Trainee.drawn(NAMED["identity"], 1, 2, 1.0, random), optimizer(name, 0.05)
    for _ in range(500):
        loss, gradient = trainee.loss_and_gradient(np.array([x, np.ones(30)]), np.exp(x))
        trainee.parameters -= step(gradient)
    assert loss == pytest.approx(np.mean((np.polyval(np.polyfit(x, np.exp(x), 1), x) - np.exp(x)) ** 2))


def test_adam_steps_by_its_rate_while_the_gradient_is_constant():
    step = optimizer("adam", 0.01)
    for _ in range(3):
        assert step(np.array([5.0, -0.2])) == pytest.approx([0.01, -0.01])

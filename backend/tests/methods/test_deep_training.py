"""Training with several hidden layers, against PyTorch's gradients and plain NumPy."""

import numpy as np
import pytest

from approxlab import approximate
from approxlab.model.activations import NAMED
from approxlab.refusal import Refusal
from approxlab.solvers.gradient import Trainee
from truth import values


@pytest.mark.parametrize(("name", "depth", "count"), [("relu", 2, 50), ("tanh", 3, 4_000), ("softplus", 4, 50)])
def test_the_gradient_is_pytorchs(name, depth, count):
    torch = pytest.importorskip("torch")
    random = np.random.default_rng(depth)
    trainee = Trainee.drawn(NAMED[name], 3, 13, 1.5, random, depth)
    x, y = random.normal(size=(3, count)), random.normal(size=count)
    matrices, h = [torch.tensor(each, requires_grad=True) for each in trainee.matrices], torch.tensor(x)
    for matrix in matrices:
        z = matrix[:, :-1] @ h + matrix[:, -1:]
        h = getattr(torch.nn.functional, name)(z)
    (expected := ((z[0] - torch.tensor(y)) ** 2).mean()).backward()
    loss, gradient = trainee.loss_and_gradient(np.vstack([x, np.ones(count)]), y)
    assert loss == pytest.approx(expected.item(), rel=1e-12)
    assert gradient == pytest.approx(np.concatenate([each.grad.numpy().ravel() for each in matrices]), abs=1e-12)


def test_the_network_is_the_one_that_was_trained():
    x = np.random.default_rng(0).uniform([0, 100], [1, 300], (60, 2))
    y = 50 * x[:, 0] ** 2 + x[:, 1] / 10
    points = {"points": {"x": x.tolist(), "y": y.tolist()}}
    fit = approximate(target=points, method="train", activation="tanh", width=14, options={"depth": 3, "steps": 300})
    assert [len(layer.biases) for layer in fit.network.layers] == [5, 5, 4, 1]
    assert np.mean((values(fit.network, x) - y) ** 2) == pytest.approx(fit.details["loss"])
    assert fit.details["loss"] < y.var() / 20


def test_a_dead_layer_stops_training():
    fit = approximate("sin(6x)", method="train", width=8, options={"depth": 4, "learning_rate": 30})
    assert fit.details["stopped"] == "dead"
    assert np.ptp(values(fit.network, np.linspace(0, 1, 512))) == 0
    assert "whole layer" in next(notice.message for notice in fit.warnings if notice.code == "dead_relus")


def test_each_layer_needs_a_node():
    with pytest.raises(Refusal, match="at least 3"):
        approximate("x", method="train", width=2, options={"depth": 3})

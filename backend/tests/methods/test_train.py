import numpy as np
import pytest

from approxlab import Refusal, approximate
from approxlab.contract.requests import TrainRequest
from approxlab.model.activations import NAMED, typed_activation
from approxlab.operations.training import snapshots
from approxlab.solvers.gradient import Trainee, optimizer
from truth import ACTIVATIONS


@pytest.mark.parametrize("name", [*(name for name in ACTIVATIONS if name != "step"), "x/(1+x^2)"])
def test_the_gradient_matches_finite_differences(name):
    random = np.random.default_rng(0)
    trainee = Trainee.drawn(NAMED.get(name) or typed_activation(name), 2, 5, 1.0, random)
    inputs, y = np.vstack([random.normal(size=(2, 30)), np.ones(30)]), random.normal(size=30)

    def loss(shift):
        return Trainee(trainee.activation, 5, trainee.parameters + shift).loss_and_gradient(inputs, y)[0]

    expected = [(loss(step) - loss(-step)) / 2e-6 for step in 1e-6 * np.eye(len(trainee.parameters))]
    assert trainee.loss_and_gradient(inputs, y)[1] == pytest.approx(expected, abs=1e-7)


def test_a_wide_network_has_the_mean_of_each_points_gradient():
    random = np.random.default_rng(0)
    trainee = Trainee.drawn(NAMED["tanh"], 1, 500, 1.0, random)
    inputs, y = np.vstack([random.normal(size=333), np.ones(333)]), random.normal(size=333)
    each = [trainee.loss_and_gradient(inputs[:, [point]], y[[point]])[1] for point in range(333)]
    assert trainee.loss_and_gradient(inputs, y)[1] == pytest.approx(np.mean(each, axis=0))


def test_adam_steps_as_pytorch_does():
    torch = pytest.importorskip("torch")
    theirs = torch.zeros(3, dtype=torch.float64, requires_grad=True)
    reference, step_for, ours = torch.optim.Adam([theirs], lr=0.02), optimizer("adam", 0.02), np.zeros(3)
    for gradient in np.random.default_rng(0).normal(size=(20, 3)):
        theirs.grad = torch.tensor(gradient)
        reference.step()
        ours = ours - step_for(gradient)
    assert ours == pytest.approx(theirs.detach().numpy())


def test_training_streams_snapshots_that_end_where_approximate_does():
    run = list(snapshots(TrainRequest(target="sin(2πx)")))
    assert len(run) >= 10
    assert [snapshot.stopped for snapshot in run] == [None] * (len(run) - 1) + ["finished"]
    assert run[-1].errors.l2 < run[0].errors.l2 / 10
    assert run[-1].network.layers == approximate("sin(2πx)", method="train").network.layers


@pytest.mark.parametrize("activation", ["relu", "exp", "cube"])
@pytest.mark.parametrize("rate", [3, 1e12])
def test_divergence_is_explained_and_leaves_finite_numbers(activation, rate):
    options = {"optimizer": "sgd", "learning_rate": rate}
    *_, last = snapshots(TrainRequest(target="sin(2πx)", activation=activation, options=options))
    assert last.stopped == "diverged"
    assert "Lower the learning rate" in last.warnings[0].message
    assert np.isfinite([*vars(last.errors).values(), last.loss]).all()


def test_dead_relus_are_counted_and_explained():
    fit = approximate("sin(2πx)", method="train", options={"learning_rate": 1})
    hidden = fit.network.layers[0]
    assert fit.details["dead_nodes"] == sum(
        max(b, w + b) <= 0 for (w,), b in zip(hidden.weights, hidden.biases, strict=True)
    )
    assert "dead_relus" in [warning.code for warning in fit.warnings]


@pytest.mark.parametrize("activation", ["step", {"formula": "sign(x)"}])
def test_a_step_cannot_be_trained(activation):
    with pytest.raises(Refusal, match="gradient is 0"):
        approximate("x", method="train", activation=activation)

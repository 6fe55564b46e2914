"""A model in memory is read as it computes, and measuring it finds its true worst error."""

import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, PolynomialFeatures, RobustScaler, StandardScaler

from approxlab import Refusal, load_network, measure_network

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
X = np.random.default_rng(0).normal([5, -30], [2, 10], (40, 2))
Y = np.abs(X[:, 0] * X[:, 1]) / 100


def regressor(**options):
    return MLPRegressor(**{"hidden_layer_sizes": (5, 4), "max_iter": 3, "random_state": 0} | options)


@pytest.mark.parametrize(
    "model",
    [
        regressor(activation="identity"),
        make_pipeline(StandardScaler(), regressor(loss="poisson")),
        make_pipeline(StandardScaler(with_mean=False), "passthrough", regressor(activation="logistic")),
        make_pipeline(RobustScaler(), MinMaxScaler((-2, 3)), MaxAbsScaler(), regressor(activation="tanh")),
        TransformedTargetRegressor(make_pipeline(MinMaxScaler(), regressor()), transformer=StandardScaler()),
    ],
)
def test_scikit_learn(model):
    assert load_network(model.fit(X, Y))(X) == pytest.approx(model.predict(X), rel=1e-11)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (regressor, "not fitted"),
        (lambda: make_pipeline(PolynomialFeatures(), regressor()).fit(X, Y), "PolynomialFeatures"),
        (lambda: make_pipeline(MinMaxScaler(clip=True), regressor()).fit(X, Y), "clip=True"),
        (lambda: MLPClassifier(max_iter=1).fit(X, Y > 1), "MLPClassifier"),
        (lambda: X, "ndarray"),
    ],
)
def test_other_models_are_refused_by_name(make, cause):
    with pytest.raises(Refusal, match=cause):
        load_network(make())


def test_pytorch():
    torch = pytest.importorskip("torch")
    nn = torch.nn
    torch.manual_seed(0)
    plain = "ReLU ReLU6 Tanh Sigmoid GELU SiLU Mish SELU Softsign Hardswish Hardsigmoid PReLU Identity"
    tuned = [nn.LeakyReLU(-0.3), nn.LeakyReLU(2), nn.ELU(0.5), nn.CELU(2), nn.GELU("tanh"), nn.Softplus(2, 1)]
    for activation in [getattr(nn, name)() for name in plain.split()] + tuned:
        hidden = nn.Sequential(nn.Linear(2, 6), nn.BatchNorm1d(6, momentum=0.5), activation, nn.Dropout())
        model = nn.Sequential(nn.BatchNorm1d(2, affine=False), hidden, nn.Linear(6, 2, bias=False)).double()
        model(torch.tensor(X))  # This sets the running statistics.
        values = load_network(model, output=1)(3 * X)
        assert values == pytest.approx(model.eval()(torch.tensor(3 * X))[:, 1].detach().numpy(), rel=1e-10), activation

    class Doubled(nn.Linear):
        def forward(self, x):
            return 2 * super().forward(x)

    for module in (nn.LayerNorm(2), Doubled(2, 2)):
        with pytest.raises(Refusal, match=type(module).__name__):
            load_network(nn.Sequential(nn.Linear(2, 2), module, nn.Linear(2, 1)))


def test_a_spike_that_a_test_set_would_miss_is_found():
    rows = {"weights": [[1e6]] * 3, "biases": [-700_000, -700_001, -700_002], "activation": "relu"}
    network = {"layers": [rows, {"weights": [[1, -2, 1]], "biases": [0], "activation": "identity"}]}
    report = measure_network(network, lambda x: x / 10, domain=(0, 2))
    assert report.worst_at == pytest.approx([0.700001])
    assert 1 - 0.0700001 <= report.proven_sup < 0.94
    assert "exact arithmetic. In float32" in report.verdict


def test_a_deep_network_past_the_old_limit_is_proven():
    x = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    model = regressor(hidden_layer_sizes=(64, 64, 64), max_iter=10).fit(x, x[:, 0] * x[:, 1])
    report = measure_network(model, np.multiply, domain=(-1, 1))
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 101)] * 2), axis=-1).reshape(-1, 2)
    assert np.abs(model.predict(grid) - grid.prod(axis=1)).max() <= report.proven_sup <= 1.02 * report.errors.sup
    assert abs(model.predict([report.worst_at])[0] - np.prod(report.worst_at)) == pytest.approx(report.errors.sup)

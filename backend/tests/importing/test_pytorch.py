"""A PyTorch module is read as it runs, or refused, and is left as it was."""

import numpy as np
import pytest

from approxlab import Refusal, load_network, measure_network

torch = pytest.importorskip("torch")
prune = pytest.importorskip("torch.nn.utils.prune")
nn = torch.nn
pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning", "ignore::UserWarning")
X = np.random.default_rng(0).normal(0, 3, (40, 2))


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def plain(*middle):
    return nn.Sequential(nn.Linear(2, 6), *(middle or [nn.Tanh()]), nn.Linear(6, 1)).double()


class Custom(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function, self.calls = function, 0
        self.first, self.beside, self.last = (nn.Linear(*sizes).double() for sizes in ((2, 6), (2, 6), (6, 1)))
        self.register_buffer("mean", torch.tensor([1.0, -2.0]).double())

    def forward(self, x):
        return self.function(self, x)


def assert_read_as_it_runs(model, x=X):
    values = load_network(model)(x)
    assert values == pytest.approx(model.eval()(torch.tensor(x)).detach().numpy().ravel(), rel=1e-11, abs=1e-14)


def test_activations_keep_every_digit_of_their_settings():
    names = "ReLU ReLU6 Tanh Sigmoid GELU SiLU Mish SELU Softsign Hardswish Hardsigmoid PReLU AlphaDropout"
    tuned = [nn.LeakyReLU(-0.3), nn.LeakyReLU(2), nn.ELU(0.3), nn.CELU(0.7), nn.GELU("tanh"), nn.Softplus(1.1, 1)]
    activations = [getattr(nn, name)() for name in names.split()] + tuned + [nn.CELU(-1), nn.PReLU(init=0.01)]

    for group in (activations[:11], activations[11:]):
        # In a chain, a late activation would see only a narrow range of inputs. Normalising restores it.
        layers = [module for each in group for module in (nn.BatchNorm1d(6, momentum=1), each, nn.Linear(6, 6))]
        model = plain(*layers, nn.Dropout())
        for module in model:
            if isinstance(module, nn.BatchNorm1d):
                module.weight.data.fill_(2.5)
        model(torch.tensor(X))  # This sets the running statistics.
        values = load_network(model)(X)
        assert values == pytest.approx(model.eval()(torch.tensor(X)).detach().numpy().ravel(), rel=1e-10)


@pytest.mark.parametrize(
    ("change", "weights"),
    [
        (nn.utils.weight_norm, {"0.weight_g": [[3.0]], "0.weight_v": [[5.0]]}),
        (lambda layer: prune.identity(layer, "weight"), {"0.weight_orig": [[3.0]], "0.weight_mask": [[1.0]]}),
    ],
)
def test_weights_from_a_checkpoint_are_not_stale(change, weights):
    layer = nn.Linear(1, 1, bias=False)
    nn.init.ones_(layer.weight)
    model = nn.Sequential(change(layer))
    model.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    report = measure_network(model, "x")
    assert report.errors.sup == pytest.approx(2)
    assert report.proven_sup >= 2


def test_hooks_and_a_replaced_forward_count_and_the_model_is_untouched():
    model = plain(nn.BatchNorm1d(6), nn.ReLU(), nn.Dropout())
    nn.utils.parametrizations.spectral_norm(model[0])
    nn.utils.spectral_norm(model[-1])
    model.register_forward_hook(lambda _module, _inputs, output: 20 * output)
    model[2].register_forward_pre_hook(lambda _module, inputs: inputs[0] + 1)
    forward = model.forward
    model.forward = lambda x: forward(x.clamp(max=1e15)) - 1
    state, seed = {name: each.clone() for name, each in model.state_dict().items()}, torch.get_rng_state()
    parameters, weight = list(model.parameters()), model[-1].weight

    network = load_network(model)
    assert all(torch.equal(each, state[name]) for name, each in model.state_dict().items())
    assert all(a is b and a.requires_grad for a, b in zip(model.parameters(), parameters, strict=True))
    assert all(each.training for each in model.modules())
    assert model[-1].weight is weight
    assert torch.equal(torch.get_rng_state(), seed)
    x = np.vstack([X, [1e18, 0]])
    assert network(x) == pytest.approx(model.eval()(torch.tensor(x)).detach().numpy().ravel(), rel=1e-11)


def in_place(model, x):
    swapped = torch.empty_like(x)
    swapped[:, 0], swapped[:, 1:] = x[:, 1], 2 * x[:, :1]
    hidden = model.first(swapped)
    hidden.view(-1, 2, 3).mul_(2)
    return model.last(hidden.relu_())


@pytest.mark.parametrize(
    "function",
    [
        lambda m, x: m.last(torch.sin(30 * (m.first(x - m.mean) + 0.1 * m.beside(x)))).squeeze(),
        lambda m, x: (m.last.weight @ torch.tanh(m.first.weight @ torch.stack(x.unbind(1)[::-1]))).T,
        lambda m, x: torch.einsum("bi,ji->bj", x, m.first.weight).sigmoid().mean(-1),
        lambda m, x: m.last(m.first(x).tanh()).relu() - m.last(m.beside(x).tanh()).relu(),
        lambda m, x: m.last(torch.cat(m.first(x).relu().split([2, 4], 1)[::-1], 1)),
        in_place,
    ],
)
def test_a_forward_of_its_own(function):
    assert_read_as_it_runs(Custom(function))


def test_one_argument_for_each_variable_and_several_outputs():
    class TwoHeads(Custom):
        def forward(self, x, t):
            hidden = self.first(torch.cat([x, t], 1)).tanh()
            return {"u": self.last(hidden), "v": hidden}

    model = TwoHeads(None)
    truth = model(*torch.tensor(X).split(1, 1))["v"][:, 2].detach().numpy()
    assert load_network(model, output=3)(X) == pytest.approx(truth, abs=1e-14)


def counting(model, x):
    model.calls += 1
    return model.last(model.first(x)) * model.calls


def drifting(model, x):
    model.mean += 1e-30
    return model.last(model.first(x - model.mean))


def with_fake_quantisation():
    model = plain(nn.ReLU()).float()
    model.qconfig = torch.ao.quantization.get_default_qat_qconfig()
    return torch.ao.quantization.prepare_qat(model)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Custom(lambda m, x: m.first(x) * (2 if x.max() > 1e30 else 1)), "branches on the values"),
        (lambda: Custom(lambda m, x: m.first(torch.tensor(x.numpy()))), "cannot export"),
        (lambda: Custom(lambda m, x: m.first(x) / len(x)), "depends on the batch"),
        (lambda: Custom(lambda m, x: m.first(x).half().double()), "another type"),
        (lambda: Custom(lambda m, x: (x > 1e20) + (x > 2e20)), "another type"),
        (lambda: Custom(lambda m, x: m.first(x) + 1e-30 * torch.randn(6)), "random"),
        (lambda: Custom(lambda m, x: m.first(x).relu() + m.beside(x)), "skip connection"),
        (lambda: Custom(counting), "earlier calls"),
        (lambda: Custom(drifting), "changes the model's mean"),
        (lambda: plain(nn.LayerNorm(6)), "LayerNorm"),
        (lambda: plain().half(), "float16"),
        (lambda: nn.Sequential(nn.Linear(2, 3), nn.Linear(4, 1)), "does not run"),
        (lambda: torch.ao.quantization.quantize_dynamic(nn.Sequential(nn.Linear(1, 1))), "quantised"),
        (with_fake_quantisation, "fake_quant"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_one_fixed_network_is_refused(make, cause):
    with pytest.raises(Refusal, match=cause):
        load_network(make(), output=0)

"""Each construction keeps its theorem's promise, measured on the weights that it returns."""

import math

import numpy as np
import pytest

from approxlab import Refusal, approximate, error_curve
from approxlab.contract.requests import CombineRequest
from approxlab.operations.combine import combine
from truth import BENCHMARK, dense_errors, shallow, values

BOX = np.random.default_rng(0).random((20_000, 100))


def wave(x):
    return np.cos(6 / np.sqrt(x.shape[1]) * (x - 0.5).sum(axis=1) + 0.7)


@pytest.mark.parametrize(("formula", "epsilon", "width"), [("sin(2πx)", 0.1, 63), ("x", 0.1, 10), ("3x", 0.001, 3000)])
def test_the_grid_takes_the_theorems_width(formula, epsilon, width):
    fit = approximate(formula, method="grid", epsilon=epsilon)
    assert fit.network.width == width
    assert fit.errors.sup <= fit.guarantee.value <= epsilon * (1 + 1e-9)


def test_the_grid_on_a_sine_has_its_known_bound_and_error():
    fit = approximate("sin(2πx)", method="grid", epsilon=0.1)
    assert fit.guarantee.value == pytest.approx(0.099733, abs=1e-6)
    assert fit.errors.sup == pytest.approx(2 * math.sin(math.pi / 63))


@pytest.mark.parametrize("name", [name for name in BENCHMARK if name != "sqrt"])
@pytest.mark.parametrize("activation", ["step", "relu", "sigmoid", "tanh"])
def test_the_grid_keeps_its_guarantee(name, activation):
    fit = approximate(target={"preset": name}, method="grid", activation=activation, width=37)
    assert dense_errors(fit.network, BENCHMARK[name])["sup"] <= fit.guarantee.value * (1 + 1e-9)


@pytest.mark.parametrize(("activation", "rate"), [("step", -1), ("sigmoid", -1), ("relu", -2)])
def test_the_grid_converges_at_its_rate(activation, rate):
    assert error_curve(
        "cos(3x) + x", method="grid", activation=activation, widths=[32, 128, 512]
    ).rate == pytest.approx(rate, abs=0.03)


def test_an_infinite_constant_gives_no_guarantee():
    assert approximate("sqrt(x)", method="grid").guarantee is None
    assert approximate("sqrt(x)", method="sample", options={"scheme": "uniform"}).guarantee is None
    assert approximate("x sin(1/x)", method="sample").guarantee is None
    for request, says in (
        ({"target": "sqrt(x)", "method": "grid", "epsilon": 0.1}, "Lipschitz constant is infinite"),
        ({"target": "sqrt(x)", "method": "sample", "activation": "relu"}, "Z₂ is infinite"),
        ({"target": "step(x - 0.5)", "method": "sample", "options": {"scheme": "uniform"}}, "jump"),
    ):
        with pytest.raises(Refusal, match=says):
            approximate(request)


@pytest.mark.parametrize(
    ("formula", "activation", "scheme", "scaled"),
    [
        ("x", "step", "importance", 1 / 6),
        ("sin(2πx)", "step", "importance", 7.5),
        ("sin(2πx)", "step", "uniform", 9.370),
        ("exp(−((x−0.5)/0.02)²)", "step", "importance", 1.975),
        ("exp(−((x−0.5)/0.02)²)", "step", "uniform", 31.31),
        ("x^2", "relu", "importance", 2 / 15),
    ],
)
def test_the_expected_error_matches_its_closed_form(formula, activation, scheme, scaled):
    fit = approximate(
        formula,
        method="sample",
        activation=activation,
        width=50 + (activation == "relu"),
        options={"scheme": scheme},
    )
    assert 50 * fit.details["expected_l2"] ** 2 == pytest.approx(scaled, rel=1e-3)
    assert fit.details["expected_l2"] <= fit.guarantee.value


@pytest.mark.parametrize("scheme", ["importance", "uniform", "stratified"])
@pytest.mark.parametrize("activation", ["step", "relu"])
def test_many_draws_average_to_the_expected_error(scheme, activation):
    target = {"formula": "x·cos(x)", "domain": [[-2, 5]]}
    (point,) = error_curve(
        target=target,
        method="sample",
        activation=activation,
        options={"scheme": scheme},
        widths=[20],
        trials=200,
    ).points
    assert point.errors.l2 == pytest.approx(point.expected_l2, rel=0.15)
    assert point.expected_l2 <= point.guarantee.value


def test_stratified_draws_converge_twice_as_fast_and_no_node_is_spent_on_the_flat():
    rates = [
        error_curve("sin(2πx)", method="sample", options={"scheme": scheme}, widths=[16, 128, 1024], trials=40).rate
        for scheme in ("importance", "stratified")
    ]
    assert rates == pytest.approx([-0.5, -1], abs=0.08)
    places = -np.array(approximate(target={"preset": "rise"}, method="sample", width=500).network.layers[0].biases)
    assert 0.45 - 1e-9 <= places.min() < places.max() <= 0.55 + 1e-9
    assert approximate("sin(2πx)", method="sample", epsilon=0.1).network.width == 1600


@pytest.mark.parametrize("method", ["sample", "random", "barron"])
def test_the_seed_decides_the_draw(method):
    first, again, other = (approximate("x^2", method=method, seed=seed).network.layers for seed in (1, 1, 2))
    assert first == again != other


def test_random_features_have_the_least_squares_outer_weights():
    fit = approximate("exp(x)", method="random", width=6)
    hidden, x = fit.network.layers[0], (np.arange(20_000) + 0.5) / 20_000
    design = np.column_stack([np.ones_like(x), np.maximum(np.outer(x, hidden.weights) + hidden.biases, 0)])
    assert fit.errors.l2 == pytest.approx(np.std(design @ np.linalg.lstsq(design, np.exp(x))[0] - np.exp(x)), rel=1e-3)


@pytest.mark.parametrize(("d", "epsilon"), [(1, 0.05), (1, 0.01), (2, 0.3), (3, 0.9)])
def test_bumps_deliver_the_mean_error_while_the_worst_stays(d, epsilon):
    fit = approximate(target={"preset": "wave", "dimension": d}, method="bumps", epsilon=epsilon)
    x, k = BOX[:4000, :d], fit.details["cells_a_side"]
    assert np.abs(values(fit.network, x) - wave(x)).mean() <= fit.guarantee.value <= epsilon
    assert fit.guarantee.norm == "l1"
    assert fit.errors.sup > 0.9
    assert fit.network.width == (4 * d * k + k**d if len(fit.network.layers) == 3 else 4 * k)


def test_bumps_out_of_reach_are_refused_with_the_count():
    with pytest.raises(Refusal, match=r"e\+2\d\d nodes in 100 variables") as refusal:
        approximate(target={"preset": "wave", "dimension": 100}, method="bumps", epsilon=0.1)
    assert refusal.value.kind == "unreachable"


@pytest.mark.parametrize(
    "activation",
    [
        "step",
        "relu",
        "leaky-relu",
        "sigmoid",
        "tanh",
        "softplus",
        "gelu",
        "gaussian",
        "exp",
        "cos",
        {"formula": "atan(x)"},
    ],
)
def test_two_stages_deliver_epsilon_with_any_activation(activation):
    fit = approximate("|x - 0.3|", method="two-stage", activation=activation, epsilon=0.1)
    assert dense_errors(fit.network, BENCHMARK["kink"])["sup"] <= fit.guarantee.value == 0.1
    assert fit.details["stage_one"]["error"] <= 0.05
    assert fit.details["stage_two"]["error"] * fit.details["exp_weight_norm"] <= 0.05
    assert [layer.model_dump()["activation"] for layer in fit.network.layers] == [activation, "identity"]
    plane = approximate(
        target={"formula": "xy", "domain": [[-1, 1], [2, 3]]}, method="two-stage", activation=activation
    )
    x = BOX[:, :2] * [2, 1] + [-1, 2]
    assert np.abs(values(plane.network, x) - x.prod(axis=1)).max() <= 0.1


def test_two_stages_say_which_failed_and_what_it_reached():
    with pytest.raises(Refusal, match=r"Stage one failed.*reached [01]"):
        approximate(target={"preset": "chirp"}, method="two-stage")
    with pytest.raises(Refusal, match=r"Stage two failed.*would need [\d,]+ nodes"):
        approximate(target={"preset": "runge"}, method="two-stage", activation="step")
    with pytest.raises(Refusal, match="polynomial"):
        approximate("x", method="two-stage", activation="cube")


@pytest.mark.parametrize(("d", "typical"), [(1, 0.06), (2, 0.06), (10, 0.10), (100, 0.18)])
def test_barron_keeps_its_rate_in_every_dimension(d, typical):
    fits = [
        approximate(target={"preset": "wave", "dimension": d}, method="barron", width=1024, seed=seed)
        for seed in range(12)
    ]
    x = BOX[:1000, :d]
    error = np.sqrt(np.mean([(values(fit.network, x) - wave(x)) ** 2 for fit in fits]))
    assert fits[0].details["barron_norm"] == pytest.approx(3 * math.sqrt(d))
    assert typical / 1.7 < error < min(1.7 * typical, fits[0].guarantee.value)


@pytest.mark.parametrize(
    ("formula", "g"),
    [
        (
            "1 - 2exp(-((x-0.2)^2 + (y-0.7)^2)/(2·0.3^2))",
            lambda x, y: 1 - 2 * np.exp(-((x - 0.2) ** 2 + (y - 0.7) ** 2) / 0.18),
        ),
        ("sin(3x+1)^2·cos(2y) - 4", lambda x, y: np.sin(3 * x + 1) ** 2 * np.cos(2 * y) - 4),
        ("x·sqrt(1+y)", lambda x, y: x * np.sqrt(1 + y)),
    ],
)
def test_barron_draws_are_unbiased_for_typed_formulas(formula, g):
    fits, x = (
        [approximate(formula, method="barron", width=8192, seed=seed) for seed in range(6)],
        BOX[:300, :2],
    )
    mean = np.mean([values(fit.network, x) for fit in fits], axis=0)
    assert np.sqrt(np.mean((mean - g(*x.T)) ** 2)) <= 1.5 * fits[0].guarantee.value / math.sqrt(6)


def test_a_gaussians_barron_norm_matches_its_closed_form():
    fit = approximate("exp(-((x1-.5)^2+(x2-.5)^2+(x3-.5)^2)/(2·0.2^2))", method="barron")
    assert fit.details["barron_norm"] == pytest.approx(math.sqrt(2 / math.pi) * 1.5 / 0.2)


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
    ("activation", "biases", "width"),
    [("exp", (0, 0), 6), ("exp", (0.5, -2), 11), ("cos", (0, 0), 12), ("cos", (1, 0), 15)],
)
def test_sums_and_products_are_exact(activation, biases, width):
    random, x = np.random.default_rng(0), BOX[:50, :2]
    left, right = (
        shallow(activation, random.normal(size=(m, 2)), random.normal(size=m), random.normal(size=m), c)
        for m, c in zip((2, 3), biases, strict=True)
    )
    product = combine(CombineRequest(operation="product", left=left, right=right)).network
    total = combine(CombineRequest(operation="sum", left=left, right=right, coefficients=(2, -3))).network
    assert (product.width, total.width) == (width, 5)
    assert values(product, x) == pytest.approx(values(left, x) * values(right, x))
    assert values(total, x) == pytest.approx(2 * values(left, x) - 3 * values(right, x))


def test_other_products_are_refused_with_the_reason():
    ramp = shallow("relu", [1], [0], [1])
    with pytest.raises(Refusal, match="only exp and cos"):
        combine(CombineRequest(operation="product", left=ramp, right=ramp))


@pytest.mark.parametrize(
    ("method", "d", "enough"),
    [("best", 2, 1e-4), ("best", 10, 0.02), ("best", 100, 0.02), ("random", 2, 0.15), ("random", 100, 0.75)],
)
def test_errors_in_several_variables_hold_on_fresh_points(method, d, enough):
    fit = approximate(target={"preset": "wave", "dimension": d}, method=method, activation="tanh", width=32, norm="l2")
    x = BOX[:, :d]
    fresh = np.sqrt(np.mean((values(fit.network, x) - wave(x)) ** 2))
    assert fresh < enough
    assert fit.errors.l2 == pytest.approx(fresh, rel=0.1 if method == "random" or d == 2 else 0.9)
    assert fit.details["standard_deviation"] == pytest.approx(wave(x).std(), rel=0.03)
    assert "estimated" in [warning.code for warning in fit.warnings]


def test_the_slice_passes_through_the_point_asked_for():
    view = {"axes": [2, 0], "through": [0, 0.25, 0]}
    plot = approximate("x1 + 10x2 + 100x3", method="random", view=view).plot
    assert np.array(plot.target) == pytest.approx(np.add.outer(plot.y, 100 * np.array(plot.x)) + 2.5)


@pytest.mark.parametrize("method", ["best", "grid", "sample", "random", "bumps", "two-stage", "barron", "train"])
def test_a_drawn_curve_works_with_every_method_and_illustration(method):
    x, y = [0, 0.2, 0.5, 0.9, 1], [0, 0.3, 0.1, 0.4, 0.35]
    request = {"target": {"points": {"x": x, "y": y}, "as": "curve"}, "method": method}
    fit = approximate(request)
    assert vars(fit.errors) == pytest.approx(
        dense_errors(fit.network, lambda u: np.interp(u, x, y), near=x), rel=0.01, abs=1e-12
    )
    for offer in fit.illustrations:
        assert approximate(request, view={"illustration": offer.name}).illustration.traces

"""`best` on noisy data: near the function that made them, and tame between the points."""

import numpy as np
import pytest

import approxlab
from approxlab.methods.best.construction import best_fit
from approxlab.methods.best.noise import noise_in
from approxlab.methods.best.settings import Settings
from approxlab.model.activations import NAMED
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.build import from_points


def rms(values):
    return np.sqrt(np.mean(values**2))


def noisy_sine(seed, places):
    random = np.random.default_rng(seed)
    u = random.random(40)
    x = {
        "even": u,
        "gap": 0.6 * u + 0.4 * (u > 0.5),
        "clusters": random.choice(random.random(7), 40) + 0.01 * u,
    }[places]
    return x, np.sin(2 * np.pi * x) + 0.2 * random.normal(size=40)


@pytest.mark.parametrize(
    ("name", "norm", "width", "seed", "places"),
    [
        ("leaky-relu", "l2", 12, 2, "clusters"),
        ("tanh", "l2", 16, 2, "clusters"),
        ("gaussian", "sup", 12, 1, "gap"),
    ],
)
def test_small_weights_tame_a_fit_that_free_ones_leave_wild(name, norm, width, seed, places):
    x, y = noisy_sine(seed, places)
    data, between = from_points(x, y), np.linspace(x.min(), x.max(), 20_001)
    tame, wild = (best_fit(data, Settings(NAMED[name], norm, free), width).network for free in (False, True))
    assert np.abs(tame(between)).max() < 2 < np.abs(wild(between)).max()
    assert rms(tame(x) - y) < 0.2


def test_clean_data_keep_a_peak_that_lies_in_a_gap():
    x = np.append(np.linspace(-2, -0.7, 10), np.linspace(0.7, 2, 10))
    assert best_fit(from_points(x, np.exp(-(x**2))), Settings(NAMED["gaussian"], "l2"), 1).network(
        [0.0]
    ) == pytest.approx([1], 1e-3)


@pytest.mark.parametrize("noise", [0, 1e-3, 0.3])
def test_the_noise_is_estimated_beside_a_kink(noise):
    random = np.random.default_rng(0)
    u = np.sort(random.random(500))
    y = np.sin(9 * u) + np.abs(u - 0.3) + noise * random.normal(size=500)
    assert noise_in(WeightedPoints.even(u, y)) == pytest.approx(noise, rel=0.2, abs=1e-12)


def surface(x):
    return np.sin(2 * np.pi * x[:, 0]) * np.cos(3 * x[:, 1])


def noisy_surface(count, noise):
    random = np.random.default_rng(0)
    x = random.random((count, 2))
    return x, surface(x) + noise * random.normal(size=count), random.random((5_000, 2))


@pytest.mark.parametrize(("name", "most"), [("relu", 0.09), ("tanh", 0.06), ("cos", 0.06), ("step", 0.25)])
def test_rows_are_fitted_more_closely_than_their_noise(name, most):
    x, y, elsewhere = noisy_surface(400, 0.1)
    network = best_fit(from_points(x, y), Settings(NAMED[name], "l2"), 12).network
    assert rms(network(elsewhere) - surface(elsewhere)) < most


def test_wider_fits_to_noisy_rows_overfit_only_with_free_weights():
    x, y, elsewhere = noisy_surface(60, 0.2)
    networks = [best_fit(from_points(x, y), Settings(NAMED["tanh"], "l2"), width).network for width in (4, 8, 16, 32)]
    fitted = [rms(network(x) - y) for network in networks]
    assert fitted == sorted(fitted, reverse=True)
    assert max(rms(network(elsewhere) - surface(elsewhere)) for network in networks) < 0.15
    free = best_fit(from_points(x, y), Settings(NAMED["tanh"], "l2", free=True), 32).network
    assert rms(free(x) - y) < fitted[-1] / 5
    assert rms(free(elsewhere) - surface(elsewhere)) > 0.3


@pytest.mark.parametrize("name", ["relu", "tanh", "step"])
def test_each_norm_wins_in_its_own_error(name):
    x, y, _ = noisy_surface(200, 0.1)
    squares, worst = (
        best_fit(from_points(x, y), Settings(NAMED[name], norm), 4).network(x) - y for norm in ("l2", "sup")
    )
    assert rms(squares) < rms(worst)
    assert np.abs(worst).max() < np.abs(squares).max()


@pytest.mark.parametrize(
    ("name", "width", "function"),
    [
        ("relu", 1, lambda x: 3 * x[:, 0] - x[:, 1]),
        ("relu", 4, lambda x: np.abs(x[:, 0] - x[:, 1])),
        ("square", 4, lambda x: x[:, 0] * x[:, 1]),
    ],
)
def test_clean_rows_that_a_network_can_make_are_fitted_exactly(name, width, function):
    x, _, _ = noisy_surface(100, 0)
    assert (
        np.abs(best_fit(from_points(x, function(x)), Settings(NAMED[name], "l2"), width).network(x) - function(x)).max()
        < 1e-6
    )


def test_nodes_that_are_left_out_to_keep_a_fit_tame_are_not_called_useless():
    request = {"target": {"preset": "sine", "samples": 30, "noise": 0.1}, "norm": "l2", "width": 8}
    tame, free = (approxlab.approximate(**request, options={"weights": weights}) for weights in ("small", "free"))
    assert tame.network.width < free.network.width
    assert free.errors.l2 < tame.errors.l2
    assert "does not swing between the points" in tame.explanation


@pytest.mark.parametrize("name", ["relu", "tanh"])
def test_two_spirals_get_every_node_and_a_lower_unseen_error_than_training(name):
    random = np.random.default_rng(0)
    along, labels = random.uniform(0.05, 1, 2_500), random.choice([-1.0, 1.0], 2_500)
    x = (labels * along)[:, None] * np.column_stack([np.cos(11 * along), np.sin(11 * along)])
    request = {"target": {"points": {"x": x[:500], "y": labels[:500]}}, "activation": name, "width": 48, "norm": "l2"}
    best, trained = (approxlab.approximate(request, method=method).network for method in ("best", "train"))
    assert best.width == 48
    assert rms(best(x[500:]) - labels[500:]) < rms(trained(x[500:]) - labels[500:])


LINE = np.linspace(0, 1, 12)
PLANE_ROWS = noisy_surface(60, 0)[0]


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ({"target": {"points": {"x": LINE, "y": np.abs(LINE - 0.5)}}}, "already exact"),
        ({"target": {"points": {"x": PLANE_ROWS, "y": PLANE_ROWS @ [1, 2]}}}, "already exact"),
        ({"target": {"formula": "abs(x-y)+y"}, "options": {"effort": "quick"}}, "already exact"),
        ({"target": {"formula": "sin(3x)"}, "activation": "cube"}, "every polynomial of that degree"),
        ({"target": {"formula": "exp(x)"}, "activation": "tanh"}, "with small weights, the search stops"),
        ({"target": {"formula": "abs(x-0.3)"}, "activation": "tanh", "options": {"effort": "quick"}}, "quick search"),
    ],
)
def test_unused_nodes_are_given_their_true_reason(request_, reason):
    reply = approxlab.approximate(request_, width=19)
    assert reply.network.width < 19
    assert reason in reply.explanation

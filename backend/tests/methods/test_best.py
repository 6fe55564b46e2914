import numpy as np
import pytest
from scipy.optimize import differential_evolution

from approxlab import Refusal, approximate, error_curve
from approxlab.methods.best import smooth
from approxlab.targets.build import from_formula
from truth import ACTIVATIONS, BENCHMARK, SMOOTH, dense_errors, values


@pytest.mark.parametrize("name", BENCHMARK)
def test_steps_reach_their_floor(name):
    fit = approximate(target={"preset": name}, activation="step", width=64)
    assert fit.errors.sup <= 1.005 * fit.floor.value


@pytest.mark.parametrize("name", [*SMOOTH, "sqrt"])
def test_relus_come_near_their_floor_and_beat_the_grid(name):
    fit = approximate(target={"preset": name}, width=64)
    grid = approximate(target={"preset": name}, method="grid", activation="relu", width=64)
    assert fit.errors.sup <= min(1.1 * fit.floor.value, grid.errors.sup)
    assert fit.guarantee == grid.guarantee


@pytest.mark.parametrize("m", [1, 2, 5, 16])
def test_relus_find_the_flat_first_piece_on_a_parabola(m):
    assert approximate("x^2", width=m).errors.sup <= 1.01 / (8 * (m + 0.5) ** 2)


@pytest.mark.parametrize("name", BENCHMARK)
@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "softplus", "gelu", "gaussian"])
def test_smooth_nodes_reach_five_digits_with_weights_that_suit_float32(name, activation):
    fit, g = approximate(target={"preset": name}, activation=activation, width=64), BENCHMARK[name]
    x = np.linspace(0, 1, 5001)
    assert dense_errors(fit.network, g, near=[0.3])["sup"] <= 1e-5 * np.abs(g(x)).max()
    assert np.abs(values(fit.network, x, np.float32) - g(x)).max() <= 0.005 * np.ptp(g(x))
    assert fit.guarantee is None


def test_free_weights_go_further():
    assert approximate("sin(2πx)", activation="tanh", width=64, options={"weights": "free"}).errors.sup < 1e-12


def test_where_float32_or_conditioning_is_the_limit_a_warning_says_so():
    distant = approximate(target={"formula": "sin(20x)", "domain": [[1e6, 1e6 + 1]]}, width=32)
    assert distant.errors.sup < 0.02
    assert "float32" in [warning.code for warning in distant.warnings]
    cancelling = approximate(target={"preset": "bump"}, activation="exp", width=16)
    assert "conditioning" in [warning.code for warning in cancelling.warnings]


@pytest.mark.parametrize(
    ("name", "activation"), [("chirp", "relu"), ("runge", "relu"), ("chirp", "tanh"), ("kink", "tanh")]
)
@pytest.mark.parametrize("norm", ["sup", "l2"])
def test_a_wider_network_is_never_worse(name, activation, norm):
    curve = error_curve(target={"preset": name}, activation=activation, norm=norm, widths=list(range(1, 65)))
    errors = np.array([getattr(point.errors, norm) for point in curve.points])
    assert (errors[1:] <= np.maximum(1.1 * errors[:-1], 1e-6)).all()


def test_a_width_that_levels_well_is_not_forgotten_by_the_next():
    curve = error_curve(target={"formula": "sin(x²)", "domain": [[0, 8]]}, activation="tanh", widths=[18, 19, 20, 21])
    errors = np.array([point.errors.sup for point in curve.points])
    assert (errors[1:] <= 1.1 * errors[:-1]).all()


def test_the_answer_does_not_depend_on_what_was_asked_before():
    def networks(widths):
        smooth._continuation.cache_clear()
        from_formula.cache_clear()
        return {m: approximate("|sin(5x)|", activation="tanh", width=m).network.layers for m in widths}

    assert networks([3, 9, 20]) == networks([20, 9, 3])


def orthogonal_greedy(activation, g, widths):
    """The textbook algorithm, over 1,024 nodes of many places and scales."""
    x = (np.arange(4096) + 0.5) / 4096
    random = np.random.default_rng(0)
    w = random.choice([-1, 1], 1024) * 10 ** random.uniform(0, 2.7, 1024)
    nodes = ACTIVATIONS[activation](w[:, None] * (x - random.random(1024)[:, None]))
    nodes -= nodes.mean(axis=1, keepdims=True)
    nodes /= np.linalg.norm(nodes, axis=1, keepdims=True) + 1e-300
    residual, basis, errors = g(x) - g(x).mean(), np.empty((0, len(x))), {}
    for m in range(1, max(widths) + 1):
        new = nodes[np.abs(nodes @ residual).argmax()]
        for _ in range(2):
            new = new - basis.T @ (basis @ new)
        basis = np.vstack([basis, new / np.linalg.norm(new)])
        residual = residual - basis[-1] * (basis[-1] @ residual)
        errors[m] = np.sqrt(np.mean(residual**2))
    return errors


@pytest.mark.parametrize("activation", ["step", "relu", "tanh"])
def test_least_squares_beats_the_orthogonal_greedy_algorithm_on_several_scales(activation):
    widths = [8, 11, 16, 32, 64, 100, 256]
    rival = orthogonal_greedy(
        activation, lambda x: np.sin(3 * x) + np.sin(60 * x) / 10 + np.exp(-((200 * (x - 0.7)) ** 2)), widths
    )
    curve = error_curve("sin(3x) + sin(60x)/10 + exp(-(200(x-0.7))^2)", activation=activation, norm="l2", widths=widths)
    assert [point.width for point in curve.points if point.errors.l2 >= rival[point.width]] == []


@pytest.mark.parametrize(("activation", "epsilon"), [("step", 0.02), ("relu", 0.003), ("tanh", 1e-4)])
def test_epsilon_gives_the_narrowest_network_that_is_proven_to_meet_it(activation, epsilon):
    fit = approximate("sin(2πx)", activation=activation, epsilon=epsilon)
    assert fit.proven_sup <= epsilon
    assert approximate("sin(2πx)", activation=activation, width=fit.network.width - 1).proven_sup > epsilon
    assert fit.network.width < fit.details["theorem_width"]


@pytest.mark.parametrize(
    ("request_", "says"),
    [
        ({"target": "sin(2πx)", "epsilon": 1e-9}, "would need about 3[0-9],000 nodes"),
        ({"target": {"preset": "jump"}, "epsilon": 0.1}, "half the target's largest jump"),
        ({"target": "|x - 0.5|", "activation": "square", "epsilon": 0.01}, "polynomial of degree 2"),
    ],
)
def test_an_epsilon_out_of_reach_says_what_it_would_need(request_, says):
    with pytest.raises(Refusal, match=says) as refusal:
        approximate(request_)
    assert refusal.value.kind == "unreachable"


def test_a_typed_activation_is_fitted_and_returned_as_typed():
    fit = approximate("sin(2πx)", activation={"formula": "atan(x)"}, width=8)
    assert dense_errors(fit.network, BENCHMARK["sine"])["sup"] < 1e-4


@pytest.mark.parametrize("pieces", [3, 4, 5])
def test_segmented_regression_matches_a_global_search(pieces):
    x = np.linspace(600, 1080, 49)
    y = 0.6 + 1.6 / (1 + ((x - 895) / 28) ** 2) + np.random.default_rng(1).normal(0, 0.01, 49)

    def squared_error(knots):
        design = np.column_stack([np.ones(49), x, np.maximum(x[:, None] - knots, 0)])
        return np.sum((design @ np.linalg.lstsq(design, y)[0] - y) ** 2)

    least = differential_evolution(squared_error, [(600, 1080)] * (pieces - 1), rng=0, tol=1e-4).fun
    fit = approximate(target={"points": {"x": x.tolist(), "y": y.tolist()}}, norm="l2", width=pieces)
    assert np.sum((values(fit.network, x) - y) ** 2) <= 1.02 * least


@pytest.mark.parametrize("activation", ["step", "relu", "tanh", "cube"])
@pytest.mark.parametrize("norm", ["sup", "l2"])
def test_on_data_errors_are_at_the_points_in_whatever_order_they_come(activation, norm):
    random = np.random.default_rng(0)
    x = random.integers(0, 60, 90) / 10
    y = np.sin(x) + random.normal(0, 0.1, 90)
    fit, turned = (
        approximate(
            target={"points": {"x": x[::way].tolist(), "y": y[::way].tolist()}},
            activation=activation,
            norm=norm,
            width=5,
        )
        for way in (1, -1)
    )
    misses = np.abs(values(fit.network, x) - y)
    assert vars(fit.errors) == pytest.approx(
        {"sup": misses.max(), "l2": np.sqrt(np.mean(misses**2)), "l1": misses.mean()}
    )
    assert getattr(fit.errors, norm) < (0.5 if norm == "sup" else 0.25)
    assert fit.network.layers == turned.network.layers
    assert (fit.proven_sup, fit.floor, fit.guarantee) == (None, None, None)


def test_points_held_out_show_overfitting():
    x = np.linspace(0, 1, 80)
    y = np.sin(6 * x) + np.random.default_rng(0).normal(0, 0.2, 80)
    target = {"points": {"x": x.tolist(), "y": y.tolist()}, "holdout": 0.3}
    modest, wide = error_curve(target=target, norm="l2", widths=[3, 48]).points
    assert wide.errors.l2 < modest.errors.l2 / 3
    assert wide.held_out.l2 > modest.held_out.l2

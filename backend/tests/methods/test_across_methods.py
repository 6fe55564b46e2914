"""What several methods have in common."""

import numpy as np
import pytest

from approxlab import approximate
from truth import dense_errors, values
from unit_box import BOX, wave


@pytest.mark.parametrize("method", ["sample", "random", "barron"])
def test_the_seed_decides_the_draw(method):
    first, again, other = (approximate("x^2", method=method, seed=seed).network.layers for seed in (1, 1, 2))
    assert first == again != other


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

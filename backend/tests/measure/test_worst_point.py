"""The worst error and its place, against closed forms and SciPy's global search."""

import numpy as np
import pytest
from scipy.optimize import differential_evolution

from approxlab import approximate, error_curve
from approxlab.contract.requests import MeasureRequest
from approxlab.operations.experiment import measure
from truth import shallow, values


def against_zero(formula, dimension):
    return measure(MeasureRequest(target=formula, network=shallow("relu", np.zeros((1, dimension)), [0], [0])))


def test_a_corner_is_found_among_a_thousand():
    reply = against_zero("x1 x2 (1-x3) x4 (1-x5) x6 x7 (1-x8) x9 x10", 10)
    assert reply.errors.sup == 1
    assert reply.worst_at == [1, 1, 0, 1, 0, 1, 1, 0, 1, 1]


def test_a_peak_on_a_face_is_climbed():
    reply = against_zero("x1^9 (1-x2)^9 exp(-30((x3-0.3)^2 + (x4-0.6)^2 + (x5-0.45)^2))", 5)
    assert reply.errors.sup == pytest.approx(1, rel=1e-3)
    assert reply.worst_at == pytest.approx([1, 0, 0.3, 0.6, 0.45], abs=0.01)


def test_a_face_of_holes_is_searched():
    assert against_zero("x3 x4 sin(x1 x2)/(x1 x2)", 4).errors.sup == pytest.approx(1)


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_an_outside_search_finds_nothing_worse(activation):
    fit = approximate("10sin(πx1*x2)+20(x3-0.5)^2+10x4+5x5", activation=activation, width=12)

    def size(x):
        x = np.clip(x, 0, 1)
        g = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
        return np.abs(values(fit.network, x.T) - g)

    outside = differential_evolution(
        lambda x: -size(x), [(-0.1, 1.1)] * 5, vectorized=True, updating="deferred", rng=0, polish=False
    )
    assert -outside.fun <= 1.03 * fit.errors.sup
    assert size(np.array(fit.worst_at)[:, None]) == pytest.approx([fit.errors.sup])


def test_curves_and_data_have_a_worst_point_too():
    assert against_zero("x(1-x)", 1).worst_at == pytest.approx([0.5], abs=1e-4)
    assert against_zero({"points": {"x": [0, 1, 2, 3], "y": [1, -5, 2, 0]}}, 1).worst_at == [1]
    [point] = error_curve("x^3", method="grid", widths=[4]).points
    assert point.worst_at == [1]


def test_the_tallest_of_a_minimax_fits_many_peaks_is_found():
    fit = approximate("x1*x2*x3+sin(3x4*x5)-abs(x6-x7)*x8", width=56)

    def size(x):
        g = x[0] * x[1] * x[2] + np.sin(3 * x[3] * x[4]) - np.abs(x[5] - x[6]) * x[7]
        return np.abs(values(fit.network, x.T) - g)

    random = np.random.default_rng(5)
    x = np.clip(random.uniform(-0.2, 1.2, (8, 40_000)), 0, 1)
    x = x[:, np.argsort(-size(x))[:500]]
    sizes = size(x)
    for _ in range(500):
        steps = random.normal(size=x.shape) * 10 ** random.uniform(-3, -0.5, 500) * (random.random(x.shape) < 0.6)
        found = size(tries := np.clip(x + steps, 0, 1))
        x, sizes = np.where(found > sizes, tries, x), np.maximum(found, sizes)
    assert sizes.max() <= 1.03 * fit.errors.sup

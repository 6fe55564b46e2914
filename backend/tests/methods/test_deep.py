"""Layers fold the interval exactly."""

import numpy as np
import pytest

from approxlab import approximate
from truth import values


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

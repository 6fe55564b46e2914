"""Typed activations."""

import numpy as np
import pytest

from approxlab.model.activations import typed_activation


@pytest.mark.parametrize("text", ["expm1(x)/x", "(exp(x) - 1)/x"])
def test_a_hole_is_filled_accurately_in_an_activation_that_grows(text):
    z = np.array([-30, -4, -3, -1e-9, 1e-12, 0.1, 3.9, 20])
    assert typed_activation(text)(z) == pytest.approx(np.expm1(z) / z, rel=1e-12)

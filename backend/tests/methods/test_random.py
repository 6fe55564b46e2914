"""Random features get the least-squares outer weights."""

import numpy as np
import pytest

from approxlab import approximate


def test_random_features_have_the_least_squares_outer_weights():
    fit = approximate("exp(x)", method="random", width=6)
    hidden, x = fit.network.layers[0], (np.arange(20_000) + 0.5) / 20_000
    design = np.column_stack([np.ones_like(x), np.maximum(np.outer(x, hidden.weights) + hidden.biases, 0)])
    assert fit.errors.l2 == pytest.approx(np.std(design @ np.linalg.lstsq(design, np.exp(x))[0] - np.exp(x)), rel=1e-3)

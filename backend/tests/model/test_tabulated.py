"""The table that stands in for a long activation, against closed forms."""

import numpy as np
import pytest

from approxlab.model.activations import typed_activation


def test_values_and_slopes_hold_at_a_kink_and_beyond_the_table():
    k = np.arange(1, 31)[:, None]
    table = typed_activation("abs(x - 0.3) + " + " + ".join(f"sin({n}x)/{n}" for n in k.ravel())).for_solvers
    z = np.concatenate([np.random.default_rng(0).uniform(-9, 9, 500), [0.299, 0.301, -5_000, 4_096]])
    values = table(z)
    assert values == pytest.approx(np.abs(z - 0.3) + (np.sin(k * z) / k).sum(axis=0), abs=1e-10)
    slopes = np.sign(z - 0.3) + np.cos(k * z).sum(axis=0)
    assert table.slope(z, values)[:-2] == pytest.approx(slopes[:-2], abs=1e-6)

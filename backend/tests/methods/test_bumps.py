"""Bumps bound the mean error, and not the worst."""

import numpy as np
import pytest

from approxlab import Refusal, approximate
from approxlab.measure.proofs.tiles import Tiles
from approxlab.methods.bumps.construction import Bumps, network_of
from truth import values
from unit_box import BOX, wave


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


def test_a_bump_has_a_tile_in_more_variables_than_an_array_has_axes():
    domain = np.tile([0.0, 1.0], (100, 1))
    ((_, rows),) = Tiles.of(network_of(domain, Bumps(1, 0.25, np.ones(1))), domain).grouped(np.zeros((3, 100)))
    assert list(rows) == [0, 1, 2]

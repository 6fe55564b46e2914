"""The layers make exactly the line that was laid out, from the nodes that were counted."""

import math

import numpy as np
import pytest

from approxlab.solvers.layered.layout import Split
from approxlab.solvers.layered.packing import packed
from approxlab.solvers.layered.sharing import Corridor, shared
from approxlab.solvers.layered.weights import network_of
from approxlab.solvers.linear.broken_line import BrokenLine

U = np.linspace(0, 1, 3_001)


@pytest.mark.parametrize("seed", range(4))
def test_any_broken_line_is_packed_exactly(seed):
    random = np.random.default_rng(seed)
    line = BrokenLine(np.concatenate([[0], np.sort(random.random(150)), [1]]), random.normal(size=152))
    layout = packed(line)
    network, u = network_of(layout, -2.0, 5.0, 1.0, 3.0), np.union1d(U, line.u)
    assert network(5 * u - 2) == pytest.approx(1 + 3 * np.interp(u, line.u, line.y), abs=1e-7)
    assert network.width <= math.ceil(math.sqrt(layout.needed)) <= 4 * math.sqrt(151)


def test_a_convex_line_of_n_pieces_takes_the_root_of_8n_nodes():
    u = np.linspace(0, 1, 513)
    assert network_of(packed(BrokenLine(u, np.exp(u))), 0.0, 1.0, 0.0, 1.0).width <= 64


@pytest.mark.parametrize("y", [U**2, np.sin(9 * U), np.abs(U - 0.4) ** 0.7, np.sin(7 * U) + np.sin(300 * U) / 1_000])
def test_a_shared_line_stays_in_its_corridor(y):
    layout = shared(Corridor(U.tolist(), (y - 1e-5).tolist(), (y + 1e-5).tolist()), Split(9, 9))
    network, u = network_of(layout, 0.0, 1.0, 0.0, 1.0), np.union1d(U, layout.line.u)
    assert np.abs(network(u) - np.interp(u, U, y)).max() <= 1.0001e-5
    assert len(network.layers[0].biases) == math.ceil(layout.needed)

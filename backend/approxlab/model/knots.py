"""Where a network of one variable has its corners and bends, so that a grid can follow them."""

import numpy as np

from approxlab.arrays import Array
from approxlab.model.network import Network
from approxlab.model.nodes import Nodes

# Empirical: the arguments z at which a smooth activation's bend is marked, closest where it curves most.
BEND = np.array([-8, -5, -3, -2, -1.25, -0.6, 0, 0.6, 1.25, 2, 3, 5, 8])
# Empirical: the marks spread over the whole interval, for each node and besides.
MARKS_PER_NODE, SPARE_MARKS = 6, 64
# Empirical, for an activation without straight tails: the most marks that the width may call for, and that speed may.
MOST_FOR_WIDTH, MOST_MARKS = 1_000, 40_000


def knots_of(network: Network, lo: float, hi: float) -> tuple[Array, Array]:
    """The corners inside [lo, hi], and further points that mark out the smooth bends."""
    if not (nodes := network.nodes):
        return _corners_in_depth(network, lo, hi), np.empty(0)
    corners = nodes.places(nodes.activation.corners).ravel()
    marks = np.empty(0) if nodes.activation.straight else _marks(nodes, lo, hi)
    return corners[(corners >= lo) & (corners <= hi)], marks[(marks > lo) & (marks < hi)]


def _marks(nodes: Nodes, lo: float, hi: float) -> Array:
    count = MARKS_PER_NODE * len(nodes.w)
    if not nodes.activation.tails:
        # It may wave or grow anywhere, so the fastest node sets the spacing everywhere.
        count = int(min(max(min(count, MOST_FOR_WIDTH), 2 * np.abs(nodes.w).max() * (hi - lo)), MOST_MARKS))
    # Chebyshev spacing, as the error of a smooth fit crowds towards the ends.
    everywhere = lo + (hi - lo) * np.sin(np.linspace(0, np.pi / 2, count + SPARE_MARKS)) ** 2
    bends = nodes.places(BEND)
    narrow = np.ptp(bends, axis=1) < hi - lo
    return np.append(everywhere, bends[narrow])


def _corners_in_depth(network: Network, lo: float, hi: float) -> Array:
    """A deep piecewise-linear network is linear between the corners so far, so each layer's are easy to add."""
    x = np.array([lo, hi])
    for depth in range(len(network.layers) - 1):
        h = x[:, None]
        for layer in network.layers[:depth]:
            h = layer.activation(h @ layer.matrix + layer.biases)
        z = h @ network.layers[depth].matrix + network.layers[depth].biases
        cell, node = np.nonzero(np.sign(z[:-1]) * np.sign(z[1:]) < 0)
        before, after = z[cell, node], z[cell + 1, node]
        x = np.union1d(x, x[cell] + np.diff(x)[cell] * before / (before - after))
    return x


def grid_lines(network: Network, axis: int, lo: float, hi: float) -> Array:
    """In several variables: the corners in (lo, hi) of the first layer's nodes that depend on `axis` alone."""
    first = network.layers[0]
    alone = (np.count_nonzero(first.weights, axis=1) == 1) & (first.weights[:, axis] != 0)
    with np.errstate(over="ignore"):
        places = -first.biases[alone] / first.weights[alone, axis] if first.activation.straight else np.empty(0)
    return np.unique(places[(places > lo) & (places < hi)])

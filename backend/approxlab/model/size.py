"""How large a network is, other than by its nodes: its weights, and its straight pieces."""

from functools import lru_cache

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.model.knots import knots_of
from approxlab.model.network import BLOCK, Network
from approxlab.model.nodes import Nodes

# Empirical: corners within this many roundings of each other are one, and a change of slope within as many is none.
ROUNDINGS = 16


def weights_in(network: Network) -> int:
    """Every weight and bias, zeros included. One hidden layer of m nodes on one input has 3m + 1."""
    return sum(layer.weights.size + layer.biases.size for layer in network.layers)


@lru_cache(maxsize=2)
def pieces_of(network: Network, lo: float, hi: float) -> int | None:
    """The straight pieces on [lo, hi] of a network of one variable; None unless its nodes make straight pieces."""
    hidden = [layer.activation for layer in network.layers[:-1]]
    if network.dimension > 1 or not all(each.straight and (each.continuous or network.nodes) for each in hidden):
        return None
    apart = ROUNDINGS * EPS * max(-lo, hi)
    with np.errstate(all="ignore"):  # A change that overflows fails the comparison, and is not counted.
        changes, sizes = (
            _in_one_layer(network.nodes, lo, hi, apart) if network.nodes else _in_depth(network, lo, hi, apart)
        )
        return 1 + int((np.abs(changes) > ROUNDINGS * EPS * sizes).sum())


def _in_one_layer(nodes: Nodes, lo: float, hi: float, apart: float) -> tuple[Array, Array]:
    """At each distinct corner: the change in slope, or in height for steps, and the size of the terms that make it."""
    places = -nodes.b / nodes.w
    inside = np.flatnonzero((places > lo + apart) & (places < hi - apart))
    inside = inside[np.argsort(places[inside])]
    terms = (nodes.a * (np.abs(nodes.w) if nodes.activation.continuous else np.sign(nodes.w)))[inside]
    corner = np.cumsum(np.diff(places[inside], prepend=-np.inf) > apart) - 1
    return np.bincount(corner, terms).astype(float), np.bincount(corner, np.abs(terms)).astype(float)


def _in_depth(network: Network, lo: float, hi: float, apart: float) -> tuple[Array, Array]:
    """The same for several layers, by carrying the slope forwards at the middle of each piece."""
    corners, _ = knots_of(network, lo, hi)
    middles = ((corners[:-1] + corners[1:]) / 2)[np.diff(corners) > apart]
    blocks = np.array_split(middles, len(middles) * network.width // BLOCK + 1)
    slopes, sizes = np.hstack([_slopes_at(network, block) for block in blocks])
    return np.diff(slopes), sizes[:-1] + sizes[1:]


def _slopes_at(network: Network, x: Array) -> Array:
    """Two rows: the network's slope, and the size of the terms that the last layer sums to make it."""
    values, slopes = x[:, None], np.ones((len(x), 1))
    sizes = slopes
    for layer in network.layers:
        z = values @ layer.matrix + layer.biases
        values = layer.activation(z)
        gains = layer.activation.slope(z, values)
        slopes, sizes = gains * (slopes @ layer.matrix), gains * (np.abs(slopes) @ abs(layer.matrix))
    return np.array([slopes[:, 0], sizes[:, 0]])

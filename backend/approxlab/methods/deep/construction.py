"""Depth: each layer folds the interval [0, 1] in half.

Δ(x) = 2σ(x) − 4σ(x − ½) + 2σ(x − 1)      one tooth, from three ReLUs
Δ^L  = Δ ∘ … ∘ Δ                          2^L straight pieces from 3L nodes (Telgarsky 2016)
x − Σ_{j=1..L} Δ^j(x)/4^j                 x² with a sup error of exactly 4^(−L−1) (Yarotsky 2017)
"""

import numpy as np

from approxlab.model.activations import IDENTITY, RELU
from approxlab.model.network import Layer, Network

# Δ(x) = TOOTH · σ(x + BIASES)
TOOTH, BIASES = np.array([2.0, -4.0, 2.0]), np.array([0.0, -0.5, -1.0])


def sawtooth(depth: int) -> Network:
    """The first layer's three ReLUs take x. Each later layer's take the tooth that the layer before makes."""
    first, later = Layer(np.ones((3, 1)), BIASES, RELU), Layer(np.tile(TOOTH, (3, 1)), BIASES, RELU)
    return Network((first, *[later] * (depth - 1), Layer(TOOTH[None], np.zeros(1), IDENTITY)))


def parabola(depth: int) -> Network:
    """After the first layer, a fourth node carries the running sum. It is never negative, so a ReLU passes it."""
    layers = [Layer(np.ones((3, 1)), BIASES, RELU)]
    # As weights on the latest layer's nodes: Δ^j, and the running sum, which starts as x − Δ/4.
    tooth, total = TOOTH, np.array([1.0, 0, 0]) - TOOTH / 4
    for j in range(2, depth + 1):
        layers.append(Layer(np.vstack([tooth, tooth, tooth, total]), np.append(BIASES, 0.0), RELU))
        tooth = np.append(TOOTH, 0.0)
        total = np.array([0, 0, 0, 1.0]) - tooth / 4**j
    return Network((*layers, Layer(total[None], np.zeros(1), IDENTITY)))


def parabola_error(depth: int) -> float:
    return 4.0 ** (-depth - 1)

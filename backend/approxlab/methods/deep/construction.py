"""Depth: each layer folds the interval [0, 1] in half.

Δ(t) = 2σ(t) − 4σ(t − ½) + 2σ(t − 1)      one tooth, from three ReLUs
Δ^L  = Δ ∘ … ∘ Δ                          2^L straight pieces from 3L nodes (Telgarsky 2016)
t − Σ_{j=1..L} Δ^j(t)/4^j                 t², too high by at most 4^(−L−1) (Yarotsky 2017)

A quadratic in one or two variables is a line plus at most two such squares (squares.py).
"""

import numpy as np
from scipy.linalg import block_diag

from approxlab.arrays import Array
from approxlab.methods.deep.squares import SumOfSquares
from approxlab.model.activations import IDENTITY, RELU
from approxlab.model.network import Layer, Network

# One tooth of the sawtooth is Δ(t) = TOOTH · σ(t + BIASES).
TOOTH, BIASES = np.array([2.0, -4.0, 2.0]), np.array([0.0, -0.5, -1.0])


def sawtooth(depth: int) -> Network:
    """The first layer's three ReLUs take x. Each later layer's take the tooth that the layer before makes."""
    first, later = Layer(np.ones((3, 1)), BIASES, RELU), Layer(np.tile(TOOTH, (3, 1)), BIASES, RELU)
    return Network((first, *[later] * (depth - 1), Layer(TOOTH[None], np.zeros(1), IDENTITY)))


def quadratic(form: SumOfSquares, box: Array, depth: int) -> Network:
    """Each layer has three nodes for each square, and one that carries the running sum. A line needs one layer."""
    count = len(form.weights)
    # The sum is counted in this unit, and lifted so that it is never negative: a ReLU then passes it unchanged.
    unit = float(np.abs(np.append(form.weights, form.line)).max()) or 1.0
    weights, line = form.weights / unit, form.line / unit
    lift = -float(np.minimum(line, 0).sum() + np.minimum(weights, 0).sum())

    # The first layer makes a tooth of each t. The sum starts as line + Σ weights·t, and σ(t) is t.
    w, b = np.repeat(form.directions, 3, axis=0), np.add.outer(form.offsets, BIASES).ravel()
    if count == len(box):  # Then the line is a sum of the t too, and needs no node.
        shares = np.linalg.solve(form.directions.T, line)
        total, bias = np.kron(weights + shares, [1.0, 0, 0]), lift - float(shares @ form.offsets)
    else:
        w, b = np.vstack([w, line]), np.append(b, lift)
        total, bias = np.append(np.kron(weights, [1.0, 0, 0]), 1.0), 0.0
    w = w / np.ptp(box, axis=1)
    layers = [Layer(w, b - w @ box[:, 0], RELU)]

    # As weights on the latest layer's nodes: `teeth` holds Δ^j of each t, and `total` the running sum.
    for j in range(1, depth + 1 if count else 0):
        teeth = np.pad(block_diag(*[TOOTH] * count), ((0, 0), (0, len(total) - 3 * count)))
        total = total - weights @ teeth / 4**j
        if j < depth:
            w, b = np.vstack([np.repeat(teeth, 3, axis=0), total]), np.append(np.tile(BIASES, count), bias)
            layers.append(Layer(w + 0.0, b + 0.0, RELU))
            total, bias = np.append(np.zeros(3 * count), 1.0), 0.0
    return Network((*layers, Layer(unit * total[None], np.array([form.constant + unit * (bias - lift)]), IDENTITY)))


def error_bound(form: SumOfSquares, depth: int) -> float:
    """In exact arithmetic. In one variable it is attained, at the middle of every piece."""
    return form.size * 4.0 ** (-depth - 1)

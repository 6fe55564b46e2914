"""A network's values in Arb, as exact arithmetic would give them."""

import math
from contextlib import suppress

import numpy as np
from flint import arb, arb_mat

from approxlab.arrays import Array
from approxlab.model.activations import IDENTITY, Activation
from approxlab.model.network import Network
from approxlab.rigorous.exact.points import Points
from approxlab.rigorous.exact.precision import Undecided, Undefined, precision
from approxlab.rigorous.exact.values import ACCURATE_BITS, SMALLEST_FLOAT

# These precisions are tried in turn. The last holds the exact sum of any two floats, with room to spare.
BITS = (256, 4_096)


def exact_values(network: Network, x: Array) -> Array:
    """At the rows x, each good to the last bit of a float. NaN where there is none, or no precision settles it."""
    values = np.full(len(x), math.nan)
    for bits in BITS:
        if not len(rows := np.flatnonzero(np.isnan(values))):
            break
        with precision(bits):
            values[rows] = [_rounded(ball) for ball in _balls(network, x[rows])]
    return values


def _balls(network: Network, x: Array) -> list[arb]:
    h, ones = arb_mat(x.tolist()), arb_mat([[1]] * len(x))
    for layer in network.layers:
        h = h * arb_mat(layer.weights.T.tolist()) + ones * arb_mat([layer.biases.tolist()])
        if layer.activation != IDENTITY:
            h = arb_mat(h.nrows(), h.ncols(), [_applied(layer.activation, z) for z in h.entries()])
    balls: list[arb] = h.entries()
    return balls


def _applied(activation: Activation, z: arb) -> arb:
    with suppress(Undecided, Undefined):
        return activation.formula.exact.run(Points([z], final=False))
    # A ReLU is no larger than its input, even where the input's sign is not known.
    return arb(0, z.abs_upper()) if activation.straight and activation.continuous else arb("nan")


def _rounded(ball: arb) -> float:
    is_known = ball.is_finite() and (ball.rel_accuracy_bits() >= ACCURATE_BITS or ball.rad() < SMALLEST_FLOAT)
    return float(ball) if is_known else math.nan

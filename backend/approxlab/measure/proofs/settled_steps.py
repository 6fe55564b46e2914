"""The same step network, without the steps that only seem to rise inside the box.

Rounding cannot tell a step on a face of the box from one just inside it, nor two steps on one line from two a hair
apart. No box would ever be small enough to settle that, so it is settled first, in exact arithmetic.
"""

import math
from fractions import Fraction

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.proofs.affine_forms import sizes_of
from approxlab.model.activations import STEP
from approxlab.model.network import Layer, Network


def with_settled_steps(network: Network, domain: Array) -> Network:
    first, *others = network.layers
    if first.activation != STEP:
        return network
    w, b = first.weights.copy(), first.biases.copy()
    rounding = 2 * sizes_of(first)[1] * (np.abs(w) @ np.abs(domain).max(axis=1) + np.abs(b))
    for is_least in (True, False):
        corners = np.where((w > 0) == is_least, domain[:, 0], domain[:, 1])
        for node in np.flatnonzero(np.abs((w * corners).sum(axis=1) + b) <= rounding):
            z = sum((Fraction(u) * Fraction(v) for u, v in zip(w[node], corners[node], strict=True)), Fraction(b[node]))
            if (z >= 0) == is_least:
                w[node], b[node] = 0.0, 1.0 if is_least else -1.0
    if not network.is_shallow:
        return Network((Layer(w, b, STEP), *others))
    # Each sum is rounded once, which the allowance for the output's own sum covers.
    lines, same = np.unique(np.column_stack([w, b]), axis=0, return_inverse=True)
    order = np.argsort(same := same.ravel(), kind="stable")
    a = [math.fsum(part) for part in np.split(others[0].weights[0, order], np.flatnonzero(np.diff(same[order])) + 1)]
    return Network.shallow(STEP, lines[:, :-1], lines[:, -1], np.array(a), float(others[0].biases[0]))

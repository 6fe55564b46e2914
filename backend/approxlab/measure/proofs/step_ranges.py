"""The range of one hidden layer of steps on boxes: what `plane_of` gives, for a small part of its work."""

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.proofs.affine_forms import Plane, sizes_of
from approxlab.model.network import Network
from approxlab.rigorous.enclosures.interval import TINY
from approxlab.rigorous.on_boxes import half_sides


def level_plane_of(network: Network, lo: Array, hi: Array) -> Plane:
    hidden, output = network.layers
    w, b, a, c = hidden.weights, hidden.biases, output.weights[0], output.biases[0]
    centre, half, ones = (lo + hi) / 2, half_sides(lo, hi), np.ones((len(lo), 1))
    summing = 2 * float(sizes_of(hidden)[1].max())
    z = np.hstack([centre, ones]) @ np.vstack([w.T, b])
    reach = np.hstack([half + summing * (np.abs(centre) + half), summing * ones]) @ np.abs(np.vstack([w.T, b]))
    reach += TINY  # An input that underflows to 0 may be on either side of the step.
    # A step that may rise inside the box is taken at the centre, and may then add its weight or take it away.
    box, node = np.divmod(np.flatnonzero(~(np.abs(z) > reach)), len(b))
    changes = np.where(z[box, node] >= 0, -a[node], a[node])
    radius, rounding = (
        np.bincount(box, np.abs(changes), len(lo)) / 2,
        (len(b) + 4) * 2 * EPS * (np.abs(a).sum() + abs(c)),
    )
    value = (z >= 0) @ a + c + np.bincount(box, changes, len(lo)) / 2
    shares = np.abs(changes) / (2 * reach[box, node] + TINY)
    blame = np.column_stack([np.bincount(box, shares * np.abs(column[node]), len(lo)) for column in w.T]) * half
    return Plane(value, np.zeros_like(lo), radius + rounding, np.full(len(lo), rounding), blame, [])

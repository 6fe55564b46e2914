"""Any network on boxes, as a plane and a bound on the network's distance from it, in exact arithmetic.

A forward pass replaces each node by a line (affine arithmetic). What a line leaves out, and each rounding, reaches the
output through the later lines alone, so a backward pass finds its exact coefficient there. That keeps the cancellation
between paths, which a forward bound would lose in every layer.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.proofs.relaxation import Line, line_through
from approxlab.measure.proofs.underflow import underflow_in
from approxlab.model.network import Layer, Network
from approxlab.rigorous.enclosures.interval import TINY
from approxlab.rigorous.on_boxes import half_sides

# Derived: the backward pass rounds by less than this share of the forward bound, up to a million nodes.
BACKWARD_ROUNDING = 1e-9


@dataclass(frozen=True)
class LayerForm:
    """Indexed by box and node. Each node's input is within `reach` of `centre`."""

    centre: Array
    reach: Array
    line: Line


@dataclass(frozen=True)
class Plane:
    """At the box's centre plus t half-sides, the network is within `radius` of value + slopes·t."""

    value: Array
    slopes: Array  # Indexed by box and axis.
    radius: Array
    rounding: Array  # About the part of the radius that no smaller box would remove.
    blame: Array  # The rest of it, shared out among the axes.
    layers: list[LayerForm]


@lru_cache(maxsize=16)
def sizes_of(layer: Layer) -> tuple[Any, Array]:
    """|W|, to multiply rows by; and for each node, the share of Σ|w·x| + |b| that rounding may add to its input."""
    return abs(layer.matrix), (np.count_nonzero(layer.weights, axis=1) + 4) * (EPS / 2)


def times(rows: Array, matrix: Any) -> Array:
    """The product along the last axis, with a dense or a sparse matrix."""
    product: Array = rows.reshape(-1, rows.shape[-1]) @ matrix
    return product.reshape(*rows.shape[:-1], -1)


def plane_of(network: Network, lo: Array, hi: Array) -> Plane:
    value: Array = (lo + hi) / 2
    half = half_sides(lo, hi)
    slopes: Array = half * np.eye(lo.shape[1])[:, None]  # Indexed by axis, box and node.
    spread: Array = half
    error: Array = np.zeros_like(value)
    forms, roundings, shares, largest_error = [], [], [], np.zeros(len(lo))
    for layer in network.layers:
        sizes, summing = sizes_of(layer)
        height = np.abs(value) + spread
        rounding = summing * (height @ sizes + np.abs(layer.biases)) + underflow_in(layer, height + error)
        error = (error @ sizes) * (1 + summing) + rounding
        centre, slopes = value @ layer.matrix + layer.biases, times(slopes, layer.matrix)
        moves = np.abs(slopes)
        spread = moves.sum(axis=0)
        reach = (spread + error) * (1 + (len(moves) + 4) * EPS) + EPS * np.abs(centre)
        line = line_through(layer.activation, centre, reach)
        gain = np.abs(line.slope)
        shares.append((moves, spread))
        value, slopes, spread, error = line.value, slopes * line.slope, spread * gain, error * gain + line.radius
        forms.append(LayerForm(centre, reach, line))
        roundings.append(rounding)
        largest_error = np.maximum(largest_error, error.max(axis=1))

    effect, blame = np.ones_like(value), np.zeros(lo.shape[::-1])
    left_out, rounded = np.zeros((2, len(lo)))
    for index in reversed(range(len(forms))):
        line, (moves, spread) = forms[index].line, shares[index]
        added = np.abs(effect) * line.radius
        left_out += added.sum(axis=1)
        blame += np.einsum("abn,bn->ab", moves, added / (spread + TINY))
        effect = effect * line.slope
        rounded += np.einsum("bn,bn->b", np.abs(effect), roundings[index])
        if index:
            effect = effect @ network.layers[index].matrix.T
    # A node's effect on the output may underflow, though the error that it carries is huge.
    lost = TINY * np.where(largest_error > 0, np.maximum(largest_error, 1), 0)
    radius = np.fmin(left_out + rounded + BACKWARD_ROUNDING * error[:, 0] + lost, np.inf)
    return Plane(value[:, 0], slopes[..., 0].T, radius, rounded, blame.T, forms)

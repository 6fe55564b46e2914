"""A proof in one variable, for a target and a hidden layer that both vary along one direction v only.

Their worst error is then reached on whole planes, which no budget of boxes could follow. But every point x of the box
has a twin with the same v·x on one diagonal. The way to it is a sum of moves across v, one for each other axis and no
longer than that side, and the slopes of f and of g along those moves are bounded, and all but 0.
"""

import math
from contextlib import suppress

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.measure.proofs.branch_and_bound import Proof, prove
from approxlab.measure.proofs.layered_series import coefficients_of
from approxlab.model.activations import STEP
from approxlab.model.network import Network
from approxlab.refusal import Refusal
from approxlab.rigorous.enclosures.interval import TINY, Interval
from approxlab.targets.boxes import even_edges, grid_of
from approxlab.targets.field import Field
from approxlab.targets.segments import Segment, restricted, segment_of

# Empirical: this proof is not tried if a node's weights stray from the common direction by more than this share.
PARALLEL = 1e-7
# Empirical: the slope of g across that direction is bounded on this many boxes.
BOXES = 64
# Derived: this factor covers the rounding of the sums of bounds here.
MARGIN = 1 + 1e-9


def prove_along_one_direction(field: Field, network: Network, measured: float, allowed: float) -> Proof[Array] | None:
    """None unless the step from the box to its diagonal adds no more than `allowed` to the bound."""
    if not network.is_shallow or not (w := network.layers[0].weights).any():
        return None
    spans, d = np.abs(w) * field.lengths, field.dimension
    node, axis = np.unravel_index(spans.argmax(), w.shape)
    v = w[node] / w[node, axis]
    moves = np.delete(np.eye(d) - np.outer(v, np.arange(d) == axis), axis, axis=0)
    lengths = np.delete(field.lengths, axis)
    across = np.abs(w @ moves.T) @ lengths
    if (across > PARALLEL * spans.sum(axis=1)).any():
        return None
    boxes = grid_of(even_edges(field.domain, BOXES))
    of_target = float(lengths @ [field.on_boxes.slope_along(move, *boxes).max() for move in moves])
    if not of_target <= allowed:
        return None
    with suppress(Refusal):
        diagonal = segment_of(field, *np.where(v[:, None] < 0, field.domain[:, ::-1], field.domain).T)
        # How far a node's input at x may be from that at the twin, whose weights along the diagonal are rounded.
        largest = np.abs(w) @ np.abs(field.domain).max(axis=1) + np.abs(network.layers[0].biases)
        shifts = across + 2 * EPS * (np.abs(w) @ np.abs(moves).T) @ lengths + (2 * d + 2) * EPS * largest + TINY
        line = restricted(network, diagonal.start, diagonal.end)
        added = of_target + _effect_of(shifts * w.any(axis=1), line, diagonal)
        if added <= allowed and (proof := prove(diagonal.curve, line, measured)).bound is not None:
            witness = None if proof.witness is None else diagonal.points(np.array([proof.witness]))[0]
            return Proof((proof.bound + added) * MARGIN, witness)
    return None


def _effect_of(shifts: Array, line: Network, diagonal: Segment) -> float:
    """How much the error may grow if each node's input moves by so much."""
    hidden, output = line.layers
    w, b = hidden.weights[:, 0], hidden.biases
    if hidden.activation == STEP:
        # If no two steps can change places, the network takes a value that it also takes a little further along.
        if (shifts[w == 0] > 0).any() or not w.any():
            return math.inf
        places, reach = (
            np.sort(np.append(-b[w != 0] / w[w != 0], [0, 1])),
            2 * (shifts[w != 0] / np.abs(w[w != 0])).max(),
        )
        return float(reach * diagonal.curve.regularity.slope.peak) if np.diff(places).min() > 2 * reach else math.inf
    inputs = Interval(b + np.minimum(w, 0) - 2 * shifts, b + np.maximum(w, 0) + 2 * shifts)
    slopes = coefficients_of(hidden.activation, inputs, 1)
    return float(np.abs(output.weights[0]) @ (shifts * (1.0 if slopes is None else slopes.magnitude[0])))

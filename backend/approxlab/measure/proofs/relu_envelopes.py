"""A tighter corner model for one hidden layer of ReLUs, which only the few nodes that bend inside a box can loosen.

From above, a node with a > 0 is convex, and so is kept exactly. One with a < 0 is under the plane a·s·z, for any s from
0 to 1. A good s makes the bound level across the node's crease, which is where the worst errors of a good fit lie.
Choosing them is the dual of a linear program, solved here roughly by one sweep of coordinate descent.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from approxlab.arrays import EPS, Array, Indices
from approxlab.measure.proofs.box_bounds import BoxBounds, target_at
from approxlab.measure.proofs.corner_model import corner_bounds
from approxlab.model.network import Network
from approxlab.rigorous.enclosures.interval import TINY, Interval
from approxlab.rigorous.on_boxes import AxisSeries
from approxlab.targets.boxes import corner_signs, corners_of
from approxlab.targets.field import Field

# Empirical: in each box, the slope s of the lower line is tuned for at most this many nodes.
MOST_TUNED = 5


def relu_bounds(field: Field, network: Network, series: AxisSeries, lo: Array, hi: Array, goal: float) -> BoxBounds:
    """No effort is spent on a box whose bound is already under `goal`."""
    hidden, output = network.layers
    assert hidden.activation.tails
    leak, w, b = hidden.activation.tails.left[0], hidden.weights, hidden.biases
    centre, half, signs = (lo + hi) / 2, (hi - lo) / 2, corner_signs(field.dimension)
    lines, a = output.weights.T * np.column_stack([w, b]), (1 - leak) * output.weights[0]
    z, reach = centre @ w.T + b, half @ np.abs(w).T
    is_on = z >= reach
    line = (is_on @ lines) * (1 - leak) + leak * lines.sum(axis=0)
    # A plane on a box is a row: its change over each half-side, and then its value at the centre.
    to_corners = np.vstack([signs.T, np.ones(len(signs))])
    level = np.einsum("bd,bd->b", centre, line[:, :-1]) + line[:, -1] + output.biases[0]
    settled = np.column_stack([half * line[:, :-1], level])
    box, node = np.divmod(np.flatnonzero((z > -reach) & ~is_on), len(b))

    # A node on the wrong side of either test, by rounding, is off by no more than the rounding of its input.
    largest = np.maximum(-lo, hi) @ np.abs(lines[:, :-1]).sum(axis=0) + np.abs(lines[:, -1]).sum()
    roundings = np.count_nonzero(a) / 2 + np.bincount(box, minlength=len(lo)) + 2 * field.dimension + 10
    rounding = EPS * (roundings * largest + (field.dimension + 4) * abs(output.biases[0]))
    if a.any():  # A product may underflow, and then be multiplied by an outer weight or by x.
        rounding += TINY * (len(a) + np.abs(a).sum()) * (1 + np.maximum(-lo, hi).sum(axis=1))

    corners = corners_of(lo, hi)
    target, base = target_at(field, corners), settled @ to_corners
    rising, falling = (
        _Creases.of(box[some], np.abs(a[node[some]]), w[node[some]], half, z[box[some], node[some]])
        for some in (np.flatnonzero(a[node] > 0), np.flatnonzero(a[node] < 0))
    )
    raised, lowered = (each.summed(np.maximum(each.planes @ to_corners, 0)) for each in (rising, falling))
    below, above = (goal - sag.sum(axis=1) for sag in series.sag)
    top = base + raised - falling.under(base + raised - target.lo, below, to_corners)
    bottom = base - lowered + rising.under(target.hi - base + lowered, above, to_corners)
    envelope, values = Interval(bottom - rounding[:, None], top + rounding[:, None]), base + raised - lowered
    blame, tilt = (falling.blame, rising.blame), np.abs(values @ signs) / len(signs)
    return corner_bounds(envelope, Interval(values, values), target, series, corners, blame, tilt, rounding)


@dataclass(frozen=True)
class _Creases:
    """Pairs of a box and a node that bends inside it, sorted by box. Each adds max(plane, 0)."""

    box: Indices
    planes: Array
    chords: Array  # The s of the chord across the box.
    summing: Any  # A sparse matrix that adds up each box's pairs.

    @staticmethod
    def of(box: Indices, weights: Array, w: Array, half: Array, z: Array) -> "_Creases":
        planes = np.column_stack([w * half[box], z]) * weights[:, None]
        reach = np.abs(planes[:, :-1]) @ np.ones(w.shape[1])
        starts = np.searchsorted(box, np.arange(len(half) + 1))
        summing = csr_array((np.ones(len(box)), np.arange(len(box)), starts), shape=(len(half), len(box)))
        return _Creases(box, planes, np.clip(0.5 + planes[:, -1] / (2 * reach + TINY), 0, 1), summing)

    def summed(self, rows: Array) -> Array:
        sums: Array = self.summing @ rows
        return sums

    @property
    def blame(self) -> Array:
        return self.summed((self.chords * (1 - self.chords))[:, None] * np.abs(self.planes[:, :-1]))

    def under(self, gaps: Array, goals: Array, to_corners: Array) -> Array:
        """At the corners, a plane under their sum. Taken from `gaps`, it should leave none above the box's goal."""
        plane = self.summed(self.chords[:, None] * self.planes) @ to_corners
        tops = (gaps := gaps - plane).max(axis=1)
        if not len(pairs := np.flatnonzero((tops > goals)[self.box])):
            return plane
        slopes, shares = np.nan_to_num(gaps @ to_corners[:-1].T, posinf=0, neginf=0) / gaps.shape[1], self.chords.copy()
        shares[pairs] = _tuned(shares[pairs], self.box[pairs], self.planes[pairs, -1], self.planes[pairs, :-1], slopes)
        other = self.summed(shares[:, None] * self.planes) @ to_corners
        return np.where(((gaps + plane - other).max(axis=1) < tops)[:, None], other, plane)


def _tuned(share: Array, box: Indices, levels: Array, moves: Array, slopes: Array) -> Array:
    """Raising one s lowers its box's bound by `levels` at the centre, and lowers the bound's `slopes` by `moves`.

    The bound's top is about its centre plus Σ|slopes|. That is least where s is 0 or 1, or makes one slope vanish.
    """
    share, rank = share.copy(), np.arange(len(box)) - np.searchsorted(box, box)
    for turn in range(min(MOST_TUNED, rank.max() + 1)):
        rows = np.flatnonzero(rank == turn)
        own, move, now = slopes[box[rows]].T.copy(), moves[rows].T.copy(), share[rows]
        steps = np.clip(np.vstack([own / (move + TINY), -now, 1 - now]), -now, 1 - now)
        tops = np.abs(own[:, None] - move[:, None] * steps).sum(axis=0) - steps * levels[rows]
        step = steps[tops.argmin(axis=0), np.arange(len(rows))]
        share[rows] += step
        slopes[box[rows]] -= (step * move).T
    return np.clip(share, 0, 1)

"""A tighter corner model for one hidden layer of ReLUs, which only the few nodes that bend inside a box can loosen.

From above, a node with a > 0 is convex, and so is kept exactly. One with a < 0 is under the plane a·s·z, for any s from
0 to 1. A good s makes the bound level across the node's crease, which is where the worst errors of a good fit lie.
Choosing them is the dual of a linear program, solved here roughly by coordinate descent.
"""

import numpy as np

from approxlab.arrays import EPS, Array, Indices
from approxlab.formula.enclosures.interval import TINY, Interval
from approxlab.formula.on_boxes import AxisSeries
from approxlab.measure.proofs.box_bounds import BoxBounds, target_at
from approxlab.measure.proofs.corner_model import corner_bounds
from approxlab.model.network import Network
from approxlab.targets.boxes import corner_signs, corners_of
from approxlab.targets.field import Field

MOST_TUNED, SWEEPS = 5, 2  # Empirical: the nodes of a box whose s is tuned, and how often.


def relu_bounds(field: Field, network: Network, series: AxisSeries, lo: Array, hi: Array, goal: float) -> BoxBounds:
    """No effort is spent on a box whose bound is already under `goal`."""
    hidden, output = network.layers
    assert hidden.activation.tails
    leak, w, b = hidden.activation.tails.left[0], hidden.weights, hidden.biases
    centre, half, corners = (lo + hi) / 2, (hi - lo) / 2, corners_of(lo, hi)
    lines, a = output.weights.T * np.column_stack([w, b]), (1 - leak) * output.weights[0]
    z, reach = centre @ w.T + b, half @ np.abs(w).T
    is_on = z >= reach
    line = (is_on @ lines) * (1 - leak) + leak * lines.sum(axis=0)
    settled = np.einsum("bkd,bd->bk", corners, line[:, :-1]) + (line[:, -1:] + output.biases[0])
    # A node on the wrong side of either test, by rounding, is off by no more than the rounding of its input.
    largest = np.maximum(-lo, hi) @ np.abs(lines[:, :-1]).sum(axis=0) + np.abs(lines[:, -1]).sum()
    rounding = (np.count_nonzero(a) / 2 + 2 * w.shape[1] + 8) * EPS * largest + 2 * EPS * abs(output.biases[0])

    box, node = np.divmod(np.flatnonzero((z > -reach) & ~is_on), len(b))
    rounding += np.bincount(box, minlength=len(lo)) * EPS * largest
    weight, moves = a[node], w[node] * half[box]
    z, reach = z[box, node], reach[box, node]
    inputs = np.einsum("pkd,pd->pk", corners[box], w[node]) + b[node, None]
    exact, chord = np.maximum(inputs, 0), np.clip(0.5 + z / (2 * reach), 0, 1)
    target, signs = target_at(field, corners), corner_signs(field.dimension)
    values = settled + _by_box(weight[:, None] * exact, box, len(lo))

    envelopes = []
    for sign, heights, sag in zip((1, -1), (target.lo, target.hi), series.sag, strict=True):
        some = np.flatnonzero(sign * weight < 0)
        owner, drop, share = box[some], -sign * weight[some], chord[some]
        lift = _by_box(drop[:, None] * (exact[some] - share[:, None] * inputs[some]), owner, len(lo))
        gaps = sign * (values - heights) + lift
        is_open = gaps.max(axis=1) + sag.sum(axis=1) > goal
        if (tuned := is_open[owner]).any():
            some, owner, drop, share = some[tuned], owner[tuned], drop[tuned], share[tuned]
            slopes = np.nan_to_num(gaps @ signs / len(signs), posinf=0, neginf=0)
            better = _tuned(share, owner, drop * z[some], drop[:, None] * moves[some], slopes)
            other = _by_box(drop[:, None] * (exact[some] - better[:, None] * inputs[some]), owner, len(lo))
            gains = is_open & ((gaps - lift + other).max(axis=1) < gaps.max(axis=1))
            lift[gains] = other[gains]
        envelopes.append(values + sign * (lift + rounding[:, None]))

    gap = np.abs(weight) * chord * (1 - chord)
    blame = _by_box(gap[:, None] * np.abs(moves), box, len(lo))
    tilt = np.abs(values @ signs) / len(signs)
    envelope = Interval(envelopes[1], envelopes[0])
    return corner_bounds(envelope, Interval(values, values), target, series, corners, blame, tilt, rounding)


def _by_box(rows: Array, box: Indices, boxes: int) -> Array:
    """The sum of each box's rows. `box` is sorted."""
    sums, starts = np.zeros((boxes, rows.shape[1])), np.flatnonzero(np.diff(box, prepend=-1))
    sums[box[starts]] = np.add.reduceat(rows, starts) if len(box) else 0
    return sums


def _tuned(share: Array, box: Indices, levels: Array, moves: Array, slopes: Array) -> Array:
    """Raising one s lowers its box's bound by `levels` at the centre, and lowers the bound's `slopes` by `moves`.

    The bound's top is about its centre plus Σ|slopes|. That is least where s is 0 or 1, or makes one slope vanish.
    """
    share, rank = share.copy(), np.arange(len(box)) - np.searchsorted(box, box)
    turns = [rows for turn in range(MOST_TUNED) if len(rows := np.flatnonzero(rank == turn))]
    for rows in turns * (SWEEPS if len(turns) > 1 else 1):
        own, move, now = slopes[box[rows]].T, moves[rows].T, share[rows]
        steps = np.clip(np.vstack([own / (move + TINY), -now, 1 - now]), -now, 1 - now)
        tops = np.abs(own[:, None] - move[:, None] * steps).sum(axis=0) - steps * levels[rows]
        step = steps[tops.argmin(axis=0), np.arange(len(rows))]
        share[rows] += step
        slopes[box[rows]] -= (step * move).T
    return np.clip(share, 0, 1)

"""Rigorous bounds on how far the exported C code is from the network in exact arithmetic.

They assume IEEE doubles that round to nearest, operations in the order written, and functions of math.h within
`LIBRARY_ULPS` of the truth. A fused multiply-add only leaves a rounding out, so they hold with it and without it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from approxlab.arrays import EPS, Array
from approxlab.export.c_activations import C
from approxlab.export.graph import STANDARD
from approxlab.export.patches import patches_of
from approxlab.export.primitives import Z, primitive_tree
from approxlab.export.table import Row
from approxlab.formula.tree import Apply, Node
from approxlab.model.activations import IDENTITY, RELU, Activation
from approxlab.model.network import Layer, Network
from approxlab.rigorous import evaluate
from approxlab.rigorous.enclosures.balls import Balls
from approxlab.rigorous.enclosures.interval import TINY, Interval
from approxlab.rigorous.enclosures.series import Series

# A table errs by at most this share of |f|. A row's value is at most |f| and is rounded once. Its other term is at most
# 2|f|, and is rounded three times. With the sum, that is eight roundings of EPS/2, and one more covers their products.
TABLE_SHARE = 4.5 * EPS
# This factor amply covers the rounding of a bound's own arithmetic, in sums of up to 50,000 terms.
OWN_SLACK = 1 + 1e-10
# These operations have a value everywhere, and may jump. Across a jump, only their range bounds their error.
JUMPING = {">", "≥", "where", "sign", "floor", "ceil"}
# Empirical: an activation's corner is known to within this share of its place, plus this much.
CORNER_BLUR = 1e-12
# Empirical: the search for a tight bound stops after this many rounds, or once boxes × `_work` is this large.
MOST_ROUNDS, MOST_WORK = 200, 2_000_000
# Empirical: a box is not split once its bound is within this factor of the bound at a single point.
TIGHT_ENOUGH = 2.0

LeastSize = Callable[[Array, Array], Array]  # A lower bound on |g| for each box, from rows of lows and of highs.


def table_rounding(rows: list[Row], lo: float, hi: float) -> float:
    """On [lo, hi]. A straight piece is largest at one of its ends."""
    start, anchor, value, slope = np.array(rows).T
    end = np.append(start[1:], np.inf)
    with np.errstate(all="ignore"):  # Overflow gives an infinite bound.
        sizes = np.abs(value) + np.abs(slope * (np.clip([start, end], lo, hi) - anchor))
        largest = np.fmin(sizes[:, (start <= hi) & (end > lo)], np.inf).max()
    return float(TABLE_SHARE * largest * OWN_SLACK + TINY * (1 + max(-lo, hi)))


def layers_rounding(network: Network, domain: Array, negligible: float, least_size: LeastSize | None = None) -> float:
    """On the domain, by bisecting the boxes where the bound is largest. It is infinite if there is none.

    With `least_size` it is a share of |g|. No work is spent on a bound that is already `negligible`.
    """

    def bounds(lo: Array, hi: Array) -> Array:
        error = _on_boxes(network, lo, hi)
        with np.errstate(all="ignore"):  # Where |g| may be 0, the bound is infinite.
            return np.fmin(error / least_size(lo, hi).clip(0), np.inf) if least_size else error

    lo, hi = domain[None, :, 0], domain[None, :, 1]
    lengths, work, settled, at_a_point = np.maximum(hi - lo, TINY), 0, 0.0, 0.0
    for _ in range(MOST_ROUNDS):
        middle = lo / 2 + hi / 2
        upper, at_middle = np.split(bounds(np.vstack([lo, middle]), np.vstack([hi, middle])), 2)
        at_a_point = max(at_a_point, at_middle.max())
        loose = upper > max(negligible, TIGHT_ENOUGH * at_a_point)
        work += 2 * len(lo) * _work(network)
        if not loose.any() or work > MOST_WORK:
            break
        settled = max(settled, upper[~loose].max(initial=0.0))
        lo, hi, middle = lo[loose], hi[loose], middle[loose]
        is_cut = np.arange(len(domain)) == ((hi - lo) / lengths).argmax(axis=1)[:, None]
        lo, hi = np.vstack([lo, np.where(is_cut, middle, lo)]), np.vstack([np.where(is_cut, middle, hi), hi])
    return float(max(settled, upper.max()) * OWN_SLACK)


def _work(network: Network) -> int:
    """For one box: the operations of each node's activation, on each of the cells that its corners make."""
    each = [(len(layer.biases), layer.activation) for layer in network.layers]
    return sum(nodes * kind.formula.size * (1 + 2 * len(kind.corners)) for nodes, kind in each)


def _on_boxes(network: Network, lo: Array, hi: Array) -> Array:
    """A bound for each box. Each node has a range that holds its exact and its computed value, and their distance."""
    values = Interval(lo, hi)
    error: Array = np.zeros_like(lo)
    with np.errstate(all="ignore"):  # What overflows, or has no value, gets an infinite bound.
        for layer in network.layers:
            values, error = _activated(layer.activation, *_sums(layer, values, error))
    return np.where(np.isfinite(values.magnitude), error, np.inf)[:, 0]


def _sums(layer: Layer, h: Interval, error: Array) -> tuple[Interval, Array]:
    """A term passes through at most n + 1 roundings, where n weights are not 0: adding a 0 is exact."""
    sizes, roundings = abs(layer.matrix), np.count_nonzero(layer.weights, axis=1) + 1
    own = roundings * (EPS / 2 * (h.magnitude @ sizes + np.abs(layer.biases)) + TINY) * OWN_SLACK
    middle = h.lo / 2 + h.hi / 2
    centre, radius = middle @ layer.matrix + layer.biases, np.maximum(h.hi - middle, middle - h.lo) @ sizes
    # The centre is rounded as the code's sum is, so the range allows for that rounding twice.
    reach = (radius + 2 * own) * OWN_SLACK
    return Interval.rounded(centre - reach, centre + reach), np.fmin((error @ sizes + own) * OWN_SLACK, np.inf)


def _activated(activation: Activation, z: Interval, error: Array) -> tuple[Interval, Array]:
    """The range is cut beside each corner, so that only the few inputs which rounding carries across one can jump."""
    if activation in (IDENTITY, RELU):  # Both are exact, and neither has a slope above 1.
        return (z, error) if activation == IDENTITY else (z.clip(0, np.inf), np.where(z.hi < 0, 0.0, error))
    corners = activation.corners
    sides = np.multiply.outer(np.tile([-1, 1], len(corners)), np.ones(error.shape))
    places = np.repeat(corners, 2)[:, None, None]
    cuts = np.sort(np.clip(places + sides * (4 * error + CORNER_BLUR * (1 + np.abs(places))), z.lo, z.hi), axis=0)
    edges = np.concatenate([z.lo[None], cuts, z.hi[None]])
    # An exact input in one cell has its computed one within the error of that cell.
    cells = Interval.rounded(edges[:-1] - error, edges[1:] + error)
    lo, hi = np.maximum(cells.lo, z.lo), np.minimum(cells.hi, z.hi)
    found = _on_cells(activation, lo.ravel(), hi.ravel(), np.broadcast_to(error, lo.shape).ravel())
    lowest, highest, errors = (each.reshape(lo.shape) for each in found)
    return Interval(lowest.min(axis=0), highest.max(axis=0)), errors.max(axis=0)


def _on_cells(activation: Activation, lo: Array, hi: Array, error: Array) -> tuple[Array, Array, Array]:
    """The input's error enters as a slope of unknown sign, and the chain rule carries it through the code's tree."""
    z = replace(Series.variable(lo, hi, 1), tail=_either_way(error))
    tree = activation.formula.tree if activation.name in STANDARD else primitive_tree(activation, C)
    result = evaluate.series(tree, {Z.name: z}, _as_computed)
    # A patch was only compared with the activation, so no bound is known for it.
    unknown = patches_of(activation, C).meet(lo, hi) | ~np.isfinite(error)
    values = result.range.unless(unknown)
    return values.lo, values.hi, np.where(unknown, np.inf, _error_of(result))


def _as_computed(node: Node, exact: Series, arguments: Sequence[Series]) -> Series:
    """One operation with its own rounding, in both its range and its error."""
    own, operation = evaluate.own_rounding(node, exact, arguments), node.operation if isinstance(node, Apply) else ""
    values = Interval.rounded(exact.range.lo - own, exact.range.hi + own)
    error = _error_of(exact) + own
    if operation in JUMPING:
        values = exact.range  # These round nothing.
        error = np.fmin(_error_of(exact), (values.hi - values.lo) * OWN_SLACK)
    # An argument with no bound may be NaN in the code. Only a branch that is not taken does no harm.
    used = arguments[:1] if operation == "where" else arguments
    unknown = ~np.isfinite(sum(map(_error_of, used), error + values.magnitude))
    return replace(exact, range=values.unless(unknown), tail=_either_way(np.where(unknown, math.inf, error)))


def _either_way(error: Array) -> Balls:
    return Balls(np.zeros((1, len(error))), error[None])


def _error_of(series: Series) -> Array:
    error: Array = series.tail.padded(1).magnitude[0]
    return error

"""A network of ReLUs or steps on one input as what it is: a table of straight pieces.

The pieces are found in exact fractions, and each entry of a table is rounded once.
"""

import csv
import io
import math
import sys
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from approxlab.export.context import Context
from approxlab.model.activations import IDENTITY, STEP
from approxlab.model.network import Network
from approxlab.model.nodes import Nodes
from approxlab.model.pieces import ZERO, Piece, is_rectifier, pieces_along
from approxlab.refusal import Refusal
from approxlab.rigorous.rationals import exactly, nearest_float

LARGEST, SMALLEST_NORMAL = sys.float_info.max, sys.float_info.min
# Empirical: moving a corner to a float may tilt a piece by this share of its height. Past that, it takes two rows.
MOST_TILT = fmpq(1, 10**13)


class Row(NamedTuple):
    """From `start` to the next row's, the network is value + slope·(x − anchor)."""

    start: float
    anchor: float
    value: float
    slope: float


def _is_of_rectifiers(network: Network) -> bool:
    return all(layer.activation == IDENTITY or is_rectifier(layer.activation) for layer in network.layers)


def table_of(network: Network) -> list[Row] | None:
    """A row for each piece that holds a float. None if the network is no table, is too long, or overflows."""
    with suppress(Refusal, OverflowError):
        if network.nodes and network.nodes.activation == STEP:
            return _stairs(network.nodes)
        if network.dimension == 1 and _is_of_rectifiers(network):
            pieces = pieces_along(network, [(-LARGEST, LARGEST)])
            starts = [_float_from(piece.start) for piece in pieces]
            lasts = [*(math.nextafter(start, -math.inf) for start in starts[1:]), LARGEST]
            return [_anchored(*each) for each in zip(pieces, starts, lasts, strict=True) if each[1] <= each[2]]
    return None


def _float_from(place: fmpq) -> float:
    """The least float that is not below the place."""
    x = nearest_float(place)
    return x if exactly(x) >= place else math.nextafter(x, math.inf)


def _anchored(piece: Piece, first: float, last: float) -> Row:
    """The anchor is the piece's float at which |f| is least, so that neither term is much larger than their sum.

    A slope that underflows has few digits, and must not be multiplied by a distance from far away. It takes 0.
    """
    slope = nearest_float(piece.slope)
    zero = -piece.intercept / piece.slope if abs(slope) >= SMALLEST_NORMAL else ZERO
    anchor = nearest_float(min(max(zero, exactly(first)), exactly(last)))
    return Row(first, anchor, nearest_float(piece(exactly(anchor))), slope)


def _stairs(nodes: Nodes) -> list[Row]:
    """Each step is at the first float on its far side, so the rounding of w·x + b cannot move it."""
    height, rises = exactly(nodes.c), defaultdict[float, fmpq](fmpq)
    for w, b, a in zip(*(map(exactly, each.tolist()) for each in (nodes.w, nodes.b, nodes.a)), strict=True):
        at_left, at_right = (w * exactly(end) + b >= 0 for end in (-LARGEST, LARGEST))
        height += a if at_left else ZERO
        if at_left != at_right:  # A step is 1 at its own place, so one that falls does so a float later.
            start = _float_from(-b / w) if at_right else math.nextafter(-_float_from(b / w), math.inf)
            rises[start] += a if at_right else -a
    rows = [Row(-LARGEST, 0.0, nearest_float(height), 0.0)]
    for start in sorted(start for start, rise in rises.items() if rise):
        height += rises[start]
        rows.append(Row(start, 0.0, nearest_float(height), 0.0))
    return rows


def as_breakpoints(network: Network, context: Context) -> str:
    """CSV. Straight lines through its rows are the network on the domain. A fixed variable is no column."""
    box = [] if context.domain is None else context.domain.tolist()
    free = [index for index in range(network.dimension) if not box or box[index][0] < box[index][1]]
    if len(free) > 1 or not _is_of_rectifiers(network):
        raise Refusal("Only a network of ReLUs or leaky ReLUs with one input is a table of breakpoints. Use c or csv.")
    if not box:
        raise Refusal("A table of breakpoints needs its two ends. Give a domain, such as [[0, 1]].", "domain")
    try:
        points = _breakpoints(pieces_along(network, box))
    except OverflowError:
        raise Refusal("On this domain the network overflows. Choose a shorter one.", "domain") from None
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([(context.heading("x", free[0]), "y"), *points])
    return out.getvalue()


def _breakpoints(pieces: list[Piece]) -> list[tuple[float, float]]:
    """Points on the network, at both ends and at the float nearest to each corner.

    That float lies on one of the corner's two pieces. If it would tilt the other, the float across the corner is added.
    """
    places = {nearest_float(pieces[0].start), nearest_float(pieces[-1].end)}
    for left, right in pairwise(pieces):
        places.add(x := nearest_float(left.end))
        missed, across = (right, math.inf) if exactly(x) < left.end else (left, -math.inf)
        tilt = abs(right(exactly(x)) - left(exactly(x)))
        if tilt > MOST_TILT * max(abs(missed(missed.start)), abs(missed(missed.end))):
            places.add(math.nextafter(x, across))
    points, remaining = [], iter(pieces)
    piece = next(remaining)
    for x in sorted(places):
        while piece.end < exactly(x):
            piece = next(remaining)
        points.append((x, nearest_float(piece(exactly(x)))))
    return points

"""Between a table of breakpoints and the ReLUs that make it, in exact arithmetic.

A slope is a sum of weights. Summed in floats, a horizontal piece would come out a rounding above or below level.
"""

import math
from fractions import Fraction

import numpy as np
from flint import fmpq

from approxlab.arrays import Array
from approxlab.model.activations import RELU
from approxlab.model.network import Network
from approxlab.model.nodes import Nodes
from approxlab.model.pieces import pieces_along


def relus_through(x: Array, y: Array, slope_sign: int = 0, bend_sign: int = 0) -> Network:
    """One ReLU for each piece, but none for one horizontal piece. Slopes and bends keep these signs exactly.

    The nodes face away from that piece, or else from the one nearest to 0, where small values need every digit.
    """
    slopes = np.diff(y) / np.diff(x)
    start = int(np.lexsort((np.abs(slopes), np.minimum(np.abs(y[:-1]), np.abs(y[1:])), slopes != 0))[0])
    nodes = [(1.0, -x[0], slopes[start])]
    for facing, pieces in ((1, range(start + 1, len(slopes))), (-1, range(start - 1, -1, -1))):
        slope = Fraction(slopes[start])
        for piece in pieces:
            bend = float(facing * (Fraction(slopes[piece]) - slope))
            bend = 0.0 if bend * bend_sign < 0 else bend
            while (slope + facing * Fraction(bend)) * slope_sign < 0:
                bend = math.nextafter(bend, facing * slope_sign * math.inf)
            slope += facing * Fraction(bend)
            nodes.append((facing, -facing * x[piece + (facing < 0)], bend))
    nearest = start + int(abs(y[start + 1]) < abs(y[start]))
    c = Fraction(y[nearest]) - Fraction(slopes[start]) * (Fraction(x[nearest]) - Fraction(x[0]))
    w, b, a = (
        np.array(sorted((node for node in nodes if node[2]), key=lambda node: -node[0] * node[1])).reshape(-1, 3).T
    )
    return Network.shallow(RELU, w, b, a, float(c))


def exact_pieces(nodes: Nodes, lo: float, hi: float) -> tuple[list[fmpq], list[fmpq], list[fmpq]]:
    """For ReLUs or leaky ReLUs on [lo, hi]: the knots, the height at each, and the slope of each piece."""
    pieces = pieces_along(Network.shallow(nodes.activation, nodes.w, nodes.b, nodes.a, nodes.c), [(lo, hi)])
    knots = [pieces[0].start, *(piece.end for piece in pieces)]
    heights = [pieces[0](knots[0]), *(piece(piece.end) for piece in pieces)]
    return knots, heights, [piece.slope for piece in pieces]

"""The best fit in one variable with ReLUs: find the best broken line, then the nodes that make it.

m nodes make any line of m pieces, and some lines of m + 1 (see solvers/linear/orientation.py). So the best line of
m + 1 pieces is tried first. If m nodes cannot quite make it, it competes with the best line of m pieces.
"""

import numpy as np

from approxlab.methods.best.line_search import MOST_POLISHED_WIDTH, line_search
from approxlab.methods.best.minimax_line import exact_line, minimax_line_for_curve
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import RELU, Activation
from approxlab.model.network import Network
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.orientation import with_spare_node, without_spare_node
from approxlab.solvers.variable_projection import Solution, minimise_l2, minimise_sup
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.kinds import as_curve
from approxlab.targets.target import Target

ROUNDING_GAP = 1e-15  # Derived: a few roundings of a value near 1.

# The rest is empirical.
NARROW_WIDTH = 6  # Up to this width, more orientations of the nodes are tried, and all of them are polished.
NARROW_ORIENTATIONS, ORIENTATIONS = 4, 2
NEGLIGIBLE_SHARE = 0.01  # An error that is larger by this share is as good,
NEGLIGIBLE_PIECES = 0.5  # unless this over the width is a smaller share.
HOPEFUL_DISTANCE = 6  # Polish nodes whose distance from the line is within this many times what its extra piece gains.
STEEPEST_FLAT_END = 600  # An end piece may be made flat if its rise × the pieces is within this many errors.
POLISH_POINTS, POLISH_RIDGE, POLISH_SLOW_GAIN = 3_000, 1e-13, 1e-3
L2_ITERATIONS, ITERATIONS_BEFORE_LAWSON, LAWSON_ITERATIONS = 15, 5, 14


def corner_fit(target: Target, activation: Activation, norm: str, width: int) -> Network:
    """At most `width` ReLU or leaky ReLU nodes, for a curve or for data."""
    scaling, curve = Scaling.of(target), as_curve(target)
    exact = exact_line(curve, scaling, width + 1) if curve else None
    if exact and len((solution := with_spare_node(exact, activation)).a) <= width:
        return scaling.network_of(solution)
    search = line_search(target, scaling, norm, width)
    if width > search.most_width_for_extra_piece:
        return scaling.network_of(with_spare_node(search.best_line(width)[0], activation))
    line, error = (exact, 0.0) if exact else search.best_line(width + 1)
    if len(line.u) <= width + 1:
        return scaling.network_of(with_spare_node(line, activation))
    oriented = without_spare_node(line, activation, NARROW_ORIENTATIONS if width <= NARROW_WIDTH else ORIENTATIONS)
    nearest, distance = oriented[0]
    if distance <= min(NEGLIGIBLE_PIECES / width, NEGLIGIBLE_SHARE) * error + ROUNDING_GAP:
        return scaling.network_of(nearest)

    shorter_line, shorter_error = search.best_line(width)
    options = [with_spare_node(shorter_line, activation), nearest]
    if width <= MOST_POLISHED_WIDTH and shorter_error > (1 + NEGLIGIBLE_SHARE) * error:
        reach = HOPEFUL_DISTANCE * (shorter_error - error)
        hopeful = [solution for solution, distance in oriented if width <= NARROW_WIDTH or distance < reach]
        options += [_polished(solution, search.points, norm) for solution in hopeful]
        if curve and norm == "sup" and activation is RELU:
            options += _with_a_flat_end(curve, scaling, line, error)
    return scaling.network_of(min(options, key=search.error_of))


def _with_a_flat_end(curve: Curve, scaling: Scaling, line: BrokenLine, error: float) -> list[Solution[HiddenNodes]]:
    """A flat piece at either end needs no node of its own. Where the curve is steep, it is too short to help."""
    pieces, rises = len(line.u) - 1, np.abs(np.diff(line.y))
    ends = [end for end, rise in ((-1, rises[0]), (1, rises[-1])) if rise * pieces < STEEPEST_FLAT_END * error]
    solutions = [with_spare_node(minimax_line_for_curve(curve, scaling, pieces, end)[0], RELU) for end in ends]
    return [solution for solution in solutions if len(solution.a) < pieces]


def _polished(solution: Solution[HiddenNodes], points: WeightedPoints, norm: str) -> Solution[HiddenNodes]:
    """The solution after variable projection has moved its corners."""
    points, iterations = points.pooled(POLISH_POINTS), L2_ITERATIONS if norm == "l2" else ITERATIONS_BEFORE_LAWSON
    start = minimise_l2(solution.basis, points, POLISH_RIDGE, iterations, POLISH_SLOW_GAIN)
    return start if norm == "l2" else minimise_sup(start, points, POLISH_RIDGE, LAWSON_ITERATIONS)

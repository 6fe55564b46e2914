"""Which solver finds the best broken line, for each kind of target and each norm. All numbers here are empirical."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.floors.lines import line_floor
from approxlab.methods.best.minimax_line import minimax_line_for_curve, minimax_line_for_data
from approxlab.methods.discretisation import cells_of, every_point, observed, quadrature
from approxlab.methods.scaling import Scaling
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.segmented import SEARCH_POINTS, fit_broken_line
from approxlab.solvers.variable_projection import Solution
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.kinds import ByKind

MOST_POLISHED_WIDTH = 16  # Up to this width, one more piece gains enough to repay a longer search for it.
# Beyond these widths, one more piece is not worth a second search at all.
EXTRA_PIECE_FOR_SUP_DATA, EXTRA_PIECE_FOR_SUP_CURVE, EXTRA_PIECE_FOR_L2 = 256, 128, 40

# A curve in sup norm.
SUP_CELLS, SUP_CELLS_PER_NODE = 240, 16
MOST_PIECES_WITHOUT_FLOOR = 32  # With more, the floor is a good first guess at the error.
NEAR_FLOOR = 1.05  # Within this factor of the floor, searching on gains nothing visible.

# A curve in l2 norm.
L2_CELLS, L2_CELLS_PER_NODE = 160, 5
MOST_SINGULAR_POINTS = 2_000  # So many get cells of their own.
GRADED_CELLS, MOST_GRADED_POINTS = 12, 50  # On each side of each, if they are fewer than this; otherwise one.
WIDEST_GRADED_CELL, FIRST_RAMP, LEAST_RAMP = 0.03, 0.02, 1e-9  # As shares of the interval.

# The effort of segmented regression, in relocations of knots.
LEAST_EFFORT, CURVE_EFFORT = 4, 14
DATA_EFFORT, DATA_EFFORT_PER_NODE = 15, 5  # The most for data.
DATA_BUDGET, RELOCATION_COST, RELOCATION_COST_PER_NODE = 150_000, 1_000, 40  # In units of one point's cost.


@dataclass(frozen=True)
class LineSearch:
    best_line: Callable[[int], tuple[BrokenLine, float]]  # From a number of pieces to the best line and its error.
    points: WeightedPoints  # Where to polish nodes.
    error_of: Callable[[Solution[HiddenNodes]], float]  # For choosing between networks.
    most_width_for_extra_piece: int


def _for_curve(curve: Curve, scaling: Scaling, norm: str, width: int) -> LineSearch:
    if norm == "l2":
        effort = CURVE_EFFORT if width <= EXTRA_PIECE_FOR_L2 else LEAST_EFFORT
        return _least_squares(quadrature(curve, scaling, _cells_for_l2(curve, width)), effort)
    x = cells_of(curve, SUP_CELLS + SUP_CELLS_PER_NODE * min(width, MOST_POLISHED_WIDTH))
    points = WeightedPoints.even(scaling.u(x), scaling.scaled(curve(x)))

    def error_of(solution: Solution[HiddenNodes]) -> float:
        # The error peaks at the corners, which may lie between the points.
        u = np.union1d(points.u, np.clip(solution.basis.t, 0, 1))
        return _error_at(WeightedPoints.even(u, scaling.scaled(curve(scaling.x(u)))), "sup", solution)

    return LineSearch(partial(_near_the_floor, curve, width), points, error_of, EXTRA_PIECE_FOR_SUP_CURVE)


def _for_data(data: Data, scaling: Scaling, norm: str, width: int) -> LineSearch:
    if norm == "sup":
        points, best_line = every_point(data, scaling), partial(minimax_line_for_data, data, scaling)
        return LineSearch(best_line, points, partial(_error_at, points, "sup"), EXTRA_PIECE_FOR_SUP_DATA)
    points = observed(data, scaling)
    cost = RELOCATION_COST + min(len(points.u), SEARCH_POINTS) + RELOCATION_COST_PER_NODE * width
    effort = np.clip(DATA_BUDGET // cost, LEAST_EFFORT, DATA_EFFORT + DATA_EFFORT_PER_NODE * width)
    return _least_squares(points, int(effort))


line_search = ByKind(curve=_for_curve, data=_for_data)


def _least_squares(points: WeightedPoints, effort: int) -> LineSearch:
    def best_line(pieces: int) -> tuple[BrokenLine, float]:
        fitted = fit_broken_line(points, min(pieces, max(len(points.u) - 1, 1)), effort)
        return fitted.line, fitted.loss**0.5

    return LineSearch(best_line, points, partial(_error_at, points, "l2"), EXTRA_PIECE_FOR_L2)


def _error_at(points: WeightedPoints, norm: str, solution: Solution[HiddenNodes]) -> float:
    return points.size_of(solution(points.u) - points.y, norm)


def _near_the_floor(curve: Curve, width: int, pieces: int) -> tuple[BrokenLine, float]:
    """The minimax line; or, with many pieces, the first one found whose error is near the floor."""
    use_floor = pieces > MOST_PIECES_WITHOUT_FLOOR and not len(curve.jumps)
    enough = NEAR_FLOOR * line_floor(curve, width) * ((width + 1) / pieces) ** 2 if use_floor else 0.0
    return _minimax_line(curve, pieces, enough)


@lru_cache(maxsize=24)
def _minimax_line(curve: Curve, pieces: int, enough: float) -> tuple[BrokenLine, float]:
    """It is kept, as a width may need the lines of two counts of pieces, and shares each with a neighbour."""
    return minimax_line_for_curve(curve, Scaling.of(curve), pieces, enough=enough)


def _cells_for_l2(curve: Curve, width: int) -> Array:
    """The edges of cells that follow the curve, and shrink geometrically towards its singular points.

    At a jump, the l2 error falls without end as the ramp across it steepens. The finest cell is the length of a ramp
    whose squared error is about that of the rest of the fit, which falls like 1/width⁴. That keeps weights moderate.
    """
    edges = cells_of(curve, L2_CELLS + L2_CELLS_PER_NODE * width)
    if not len(centres := curve.singular.centre[:MOST_SINGULAR_POINTS]):
        return edges
    finest = max(FIRST_RAMP / (1 + width / len(centres)) ** 4, LEAST_RAMP)
    count = GRADED_CELLS if len(centres) < MOST_GRADED_POINTS else 1
    offsets = np.geomspace(finest, WIDEST_GRADED_CELL, count) * curve.length
    around = centres[:, None] + np.concatenate([-offsets, [0], offsets])
    return np.union1d(edges[~curve.beside_jumps(edges)], np.clip(around, curve.lo, curve.hi))

"""ReLUs in one variable with a prescribed shape, or with the least relative error: posing it for solvers/shaped.

m ReLUs make any line of m pieces, and one of m + 1 if a piece is horizontal. Lines of both kinds compete.
All the numbers here are empirical.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from approxlab.arrays import Array, equidistribute
from approxlab.measure.measuring import score
from approxlab.methods.best.line_search import line_search
from approxlab.methods.best.minimax_line import HALF_RAMP, MOST_POINTS, RAMP_DIVISOR
from approxlab.methods.scaling import Scaling
from approxlab.model.activations import RELU, Activation
from approxlab.model.breakpoints import exact_pieces, relus_through
from approxlab.model.network import Network
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.free_knots import separated
from approxlab.solvers.linear.orientation import with_spare_node, without_spare_node
from approxlab.solvers.linear.segmented import SEARCH_POINTS, fit_broken_line
from approxlab.solvers.shaped.corridor import Corridor
from approxlab.solvers.shaped.least_squares import ShapedSquares
from approxlab.solvers.shaped.shape import Shape, levelled, reflected
from approxlab.solvers.weighted_points import WeightedPoints
from approxlab.targets.curve import Curve
from approxlab.targets.kinds import ByKind, as_curve
from approxlab.targets.outlines import outline_for
from approxlab.targets.target import Target

MOST_L2_WIDTH = 256  # A step of constrained least squares costs the cube of the width.
MOST_FOR_EXTRA_PIECE, MOST_FOR_FLAT_ENDS, MOST_FOR_LAWSON = 128, 32, 16  # Widths.
PROJECTION_PIECES, DESCENT_STEPS, LAWSON_STEPS, SEARCH_EFFORT = 64, 12, 40, 6
RESTARTS = 24  # Over the number of pieces.
AS_GOOD = 1e-9  # A later candidate must gain this share of the error.


def shaped_fit(
    target: Target, activation: Activation, norm: str, width: int, shape: Shape, rival: Network | None = None
) -> Network:
    """At most `width` nodes, which are ReLUs if there is a shape. The `rival` competes if it has that shape."""
    along, up, upright = shape.reflection
    lines = (_least_squares_lines if norm == "l2" else _minimax_lines)(target, norm, width, shape)
    scaling, networks = Scaling.of(target), []
    for found in lines:
        if len(found.u) > width + 1 and not shape.ends:
            oriented = without_spare_node(_scaled(reflected(found, along, up), scaling), activation, 1)
            networks.append(scaling.network_of(oriented[0][0]))
        if len((found := upright.imposed_on(found)).u) > width + 1:
            found = levelled(found, int(np.abs(np.diff(found.y)).argmin()))
        line = reflected(upright.imposed_on(found), along, up)
        if activation == RELU:
            networks.append(relus_through(line.u, line.y, shape.slope, shape.bend))
        else:
            networks.append(scaling.network_of(with_spare_node(_scaled(line, scaling), activation)))
    networks += [rival] if rival and not shape.ends else []
    allowed = [each for each in networks if each.width <= width and each.is_finite and _has(each, shape, target)]
    errors = [getattr(score(target, each, norm).errors, norm) for each in allowed]
    return next(each for each, error in zip(allowed, errors, strict=True) if error <= min(errors) * (1 + AS_GOOD))


def least_with_shape(target: Target, norm: str, shape: Shape) -> float:
    """An error that no continuous function of this shape gets below, or 0. It is known only for worst errors."""
    if norm == "l2":
        return 0.0
    corridor = _corridor(target, norm, 1, shape)
    return corridor.least_errors[0] * (corridor.unit or 1.0)


def _has(network: Network, shape: Shape, target: Target) -> bool:
    """Whether the slopes and the bends have the shape's signs on the domain, in exact arithmetic."""
    if not (network.nodes and (shape.slope or shape.bend)):
        return True
    slopes = exact_pieces(network.nodes, *target.domain[0].tolist())[2]
    bends = [after - before for before, after in pairwise(slopes)]
    return all(slope * shape.slope >= 0 for slope in slopes) and all(bend * shape.bend >= 0 for bend in bends)


def _scaled(line: BrokenLine, scaling: Scaling) -> BrokenLine:
    u, distinct = np.unique(scaling.u(line.u), return_index=True)
    return BrokenLine(u, scaling.scaled(line.y[distinct]))


def _curve_values(curve: Curve, norm: str, pieces: int) -> tuple[Array, Array, Array]:
    """A jump is one point with the values of both sides, and a short ramp on each side of it."""
    x, centres = outline_for(curve, pieces, norm == "relative"), curve.jumps.centre
    if len(centres):
        edges = np.concatenate([[curve.lo], centres, [curve.hi]])
        reach = np.minimum(np.minimum(np.diff(edges)[:-1], np.diff(edges)[1:]) / RAMP_DIVISOR, HALF_RAMP * curve.length)
        on_ramp = np.searchsorted(centres - reach, x, "left") > np.searchsorted(centres + reach, x, "right")
        x = np.unique(np.concatenate([x[~on_ramp], centres - reach, centres, centres + reach]))
    lowest, highest, at = curve(x).copy(), curve(x).copy(), np.searchsorted(x, centres)
    lowest[at], highest[at] = curve.jump_values.min(axis=0), curve.jump_values.max(axis=0)
    return x, lowest, highest


_values = ByKind(curve=_curve_values, data=lambda data, _norm, _pieces: data.envelope)


@lru_cache(maxsize=2)
def _corridor(target: Target, norm: str, pieces: int, shape: Shape) -> Corridor:
    (x, lowest, highest), (along, up, upright) = _values(target, norm, pieces), shape.reflection
    lowest, highest = np.sort(up * np.array([lowest, highest])[:, ::along], axis=0)
    unit = None if norm == "relative" else Scaling.of(target).span
    return Corridor(along * x[::along], lowest, highest, unit, upright, target.kind == "curve")


def _minimax_lines(target: Target, norm: str, width: int, shape: Shape) -> Iterator[BrokenLine]:
    """Reflected, like all the lines here."""
    corridor = _corridor(target, norm, width + 1, shape)
    if shape.bend:
        yield corridor.convex_line(width)
        return
    lines = [corridor.line(width)]
    if len(corridor.x) <= 2 * MOST_POINTS:
        lines += [corridor.line(width + 1)] if width <= MOST_FOR_EXTRA_PIECE else []
        lines += [corridor.line(width + 1, end) for end in (-1, 1) if width <= MOST_FOR_FLAT_ENDS]
    yield from lines
    if shape != Shape() and not as_curve(target) and width <= MOST_FOR_LAWSON and len(corridor.x) <= MOST_POINTS:
        yield from (_at_the_points_alone(corridor, line, width) for line in lines)


def _at_the_points_alone(corridor: Corridor, line: BrokenLine, width: int) -> BrokenLine:
    """The corridor also binds a line between data points, where no error is taken. Lawson's algorithm frees it."""
    y = np.column_stack([corridor.lowest, corridor.highest]).ravel()
    scaling = Scaling.around(corridor.x[None, [0, -1]], y)
    points = WeightedPoints.even(scaling.u(corridor.x).repeat(2), scaling.scaled(y))
    level = int(np.abs(np.diff(line.y)).argmin()) if len(line.u) > width + 1 else None
    squares = ShapedSquares(points, _scaled_shape(corridor.shape, scaling), level)
    sizes = np.ones(len(y)) if corridor.unit else np.abs(y / np.abs(y).max())
    start = _scaled(line, scaling)
    start = start if len(start.u) == len(line.u) else squares.at(separated(points, start.u, len(line.u) - 1))
    return _unscaled(squares.minimax(start, sizes, LAWSON_STEPS), scaling, corridor.x[-1], corridor.shape)


def _scaled_shape(shape: Shape, scaling: Scaling) -> Shape:
    return replace(shape, ends=shape.ends and tuple(scaling.scaled(np.array(shape.ends)).tolist()))


def _unscaled(line: BrokenLine, scaling: Scaling, hi: float, shape: Shape) -> BrokenLine:
    x, distinct = np.unique(np.append(np.minimum(scaling.x(line.u[:-1]), hi), hi), return_index=True)
    y = scaling.unscaled(line.y)
    if shape.ends:  # A horizontal piece at a fixed end stays horizontal.
        y = np.where(line.y == line.y[0], shape.ends[0], np.where(line.y == line.y[-1], shape.ends[1], y))
    return BrokenLine(x, y[distinct])


def _least_squares_lines(target: Target, norm: str, width: int, shape: Shape) -> Iterator[BrokenLine]:
    along, up, upright = shape.reflection
    domain = along * target.domain[:, ::along]
    seen = line_search(target, Scaling.of(target), norm, width).points
    u = seen.u if along > 0 else 1 - seen.u[::-1]
    points = replace(seen, u=u, y=up * seen.y[::along], weights=seen.weights[::along])
    scaling = Scaling.around(domain, up * target.seen_values)
    exact = ShapedSquares(points, _scaled_shape(upright, scaling))
    squares = replace(exact, points=points.pooled(SEARCH_POINTS))
    # The best function of the shape, with many pieces, shows where the few should go.
    many = min(PROJECTION_PIECES + width, len(squares.points.u))
    fine = separated(points, equidistribute(squares.points.u, np.ones(len(squares.points.u) - 1), many), many)
    projected = replace(squares.points, y=squares.at(fine)(squares.points.u))
    for pieces in (width, width + 1)[: 1 + (width <= MOST_FOR_FLAT_ENDS)]:
        count, random = min(pieces, len(points.u) + 1), np.random.default_rng(pieces)
        effort = SEARCH_EFFORT if width <= MOST_FOR_FLAT_ENDS else 0
        starts = [fit_broken_line(each, count, effort).line.u for each in (projected, squares.points)]
        for _ in range(RESTARTS // count):
            starts.append(separated(points, np.pad(random.choice(points.u, count - 1), 1), count))
        best = min((squares.descended(knots, DESCENT_STEPS) for knots in starts), key=squares.loss)
        levels = {0, count - 1, int(np.abs(np.diff(best.y)).argmin())} if count > width else [None]
        for level in levels:
            line = replace(exact, level_piece=level).descended(best.u, DESCENT_STEPS)
            yield _unscaled(line, scaling, domain[0, 1], upright)

"""The broken line with the least worst error: the narrowest tube around the target that its pieces can thread."""

from collections.abc import Callable
from functools import partial

import numpy as np

from approxlab.arrays import Array, meets_any
from approxlab.methods.scaling import Scaling
from approxlab.solvers.linear.minimum_link import Passage, narrowest, thread
from approxlab.solvers.linear.orientation import BrokenLine
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data

RAMP = 1e-4  # Half the width of the ramp that crosses a jump, as a share of the interval.
SHARP = 1e-7  # Of the range. Empirical: a plain kink rises less than this within a few thousand floats.
MOST_POINTS = 4_000

Walls = Callable[[float], tuple[Array, Array]]  # From a radius to the tube's lower and upper wall.


def exact_line(curve: Curve, scaling: Scaling, pieces: int) -> BrokenLine | None:
    """The curve itself, if it is a broken line of so few pieces."""
    if len(curve.jumps) or curve.tolerance_for(4 * pieces + 8) > curve.tolerance_for(1e9):
        return None
    u, y, _ = _polyline(curve, scaling, 0.0)
    return BrokenLine(u, y) if len(u) <= pieces + 1 else None


def narrowest_line(
    curve: Curve, scaling: Scaling, pieces: int, flat_end: int = 0, enough: float = 0.0
) -> tuple[BrokenLine, float]:
    """The line and its error, or one that reaches `enough`. A `flat_end` of −1 or 1 holds that end's piece level."""
    least = max(1e-14, 4 * curve.noise / scaling.span, enough / scaling.span)
    radius = (enough or 1.05 * curve.line_error(pieces)) / scaling.span
    finest, coarsest = curve.tolerance_for(MOST_POINTS + 12 * pieces), curve.tolerance_for(160)
    fineness = 90 if pieces < 20 else 55  # The error over the tolerance of the polyline that stands in for the curve.
    for _ in range(3):
        tolerance = max(min(radius * scaling.span / fineness, coarsest), finest)
        u, y, half_jumps = _polyline(curve, scaling, tolerance)
        if len(u) <= pieces + 1 and tolerance == finest and not flat_end:
            return BrokenLine(u, y), 0.0

        def walls(radius: float, y: Array = y, half_jumps: Array = half_jumps) -> tuple[Array, Array]:
            # No line beats half a jump, so there the tube narrows to its middle and no further.
            room = np.maximum(radius - half_jumps, 1e-6 * np.minimum(half_jumps, radius))
            return y - room, y + room

        search = partial(_with_flat_end, flat_end) if flat_end else _narrowest
        line, radius = search(u, walls, pieces, radius, least)
        if tolerance <= max(finest, 2.5 * radius * scaling.span / fineness):
            break
    return line, radius


def _polyline(curve: Curve, scaling: Scaling, tolerance: float) -> tuple[Array, Array, Array]:
    """Points along the curve. A jump is one point at its middle, with half its height, and a point on each side."""
    x = curve.outline(tolerance)
    centres, values = curve.jumps.centre, curve.jump_values
    if len(centres):
        x = np.union1d(x[~curve.beside_jumps(x)], centres)
        gaps = np.diff(x, prepend=-np.inf, append=np.inf)
        at = np.searchsorted(x, centres)
        reach = np.minimum(np.minimum(gaps[at], gaps[at + 1]) / 3, RAMP * curve.length)
        x = np.union1d(x, np.clip([centres - reach, centres + reach], curve.lo, curve.hi))
    # A cusp too sharp for float64's corners to follow is crossed at its middle, like a jump.
    sharp = curve.cusps[3] - curve.cusps[2] > max(tolerance, SHARP * curve.span)
    tips, blur, lowest, highest = curve.cusps[:, sharp]
    if len(tips):
        x = x[~meets_any(x, x, tips - blur, tips + blur)]
        x = np.union1d(x, np.clip([tips - blur, tips, tips + blur], curve.lo, curve.hi))
    lowest, highest = np.append(lowest, values.min(axis=0)), np.append(highest, values.max(axis=0))
    y, half_jumps, at = curve(x), np.zeros(len(x)), np.searchsorted(x, np.append(tips, centres))
    y[at], half_jumps[at] = (lowest + highest) / 2, (highest - lowest) / 2
    u, distinct = np.unique(scaling.u(x), return_index=True)
    return u, scaling.level(y[distinct]), half_jumps[distinct] / scaling.span


def narrowest_line_through_data(data: Data, scaling: Scaling, pieces: int) -> tuple[BrokenLine, float]:
    x, lowest, highest = data.envelope
    # Very many points are pooled into runs, each standing at its middle with its whole range.
    starts = np.unique(np.linspace(0, len(x), MOST_POINTS, endpoint=False).astype(int))
    u = scaling.u((x[starts] + x[np.append(starts[1:], len(x)) - 1]) / 2)
    low, high = (
        scaling.level(np.minimum.reduceat(lowest, starts)),
        scaling.level(np.maximum.reduceat(highest, starts)),
    )
    middle, half = (low + high) / 2, (high - low) / 2

    def walls(radius: float) -> tuple[Array, Array]:
        room = np.maximum(radius - half, 1e-6 * radius)
        return middle - room, middle + room

    return _narrowest(u, walls, pieces, 0.1, 1e-12)


def _with_flat_end(
    end: int, u: Array, walls: Walls, pieces: int, guess: float, least: float
) -> tuple[BrokenLine, float]:
    """A first piece that must also pass a gate very far away can only be level."""

    def with_gate(radius: float) -> tuple[Array, Array]:
        lower, upper = walls(radius)
        return np.append(-2.0, lower[::-end]), np.append(2.0, upper[::-end])

    line, radius = _narrowest(np.append(-1e17, (-end * u)[::-end]), with_gate, pieces, guess, least)
    knots = np.unique(np.clip(np.append(-end * line.u, [0, 1]), 0, 1))
    corners, heights = line.u[1:], line.y[1:]
    return BrokenLine(knots, np.interp(-end * knots, corners, heights)), radius


def _narrowest(u: Array, walls: Walls, pieces: int, guess: float, least: float) -> tuple[BrokenLine, float]:
    along = u.tolist()

    def attempt(radius: float) -> Passage:
        lower, upper = walls(radius)
        return thread(along, lower.tolist(), upper.tolist(), True, pieces)

    passage, _, radius = narrowest(attempt, pieces, guess, least, min(0.015, 0.001 + (pieces / 500) ** 2))
    (x, y, slope), exits = np.array(passage.lines).T, np.array(passage.exits).reshape(-1, 3)
    with np.errstate(all="ignore"):  # Parallel neighbours meet anywhere; the clip below picks a place.
        meet = x[1:] + (y[:-1] + slope[:-1] * np.diff(x) - y[1:]) / np.diff(slope)
    knots = np.concatenate([u[:1], np.clip(np.nan_to_num(meet), exits[:, 0], exits[:, 2]), u[-1:]])
    # Each corner takes its height from the flatter of its two pieces, where an error in its place matters less.
    piece = np.concatenate([[0], np.arange(len(meet)) + (np.abs(slope[1:]) < np.abs(slope[:-1])), [len(meet)]])
    heights = y[piece] + slope[piece] * (knots - x[piece])
    knots, distinct = np.unique(knots, return_index=True)
    return BrokenLine(knots, heights[distinct]), radius

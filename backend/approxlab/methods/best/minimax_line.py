"""The broken line with the least sup error: the corridor around a curve or around data, for solvers/linear.

All the numbers here are empirical.
"""

from functools import partial

import numpy as np

from approxlab.arrays import Array, meets_any
from approxlab.methods.scaling import Scaling
from approxlab.solvers.guards import ROUNDING
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.minimax import minimax_line, minimax_line_with_flat_end
from approxlab.targets.curve import SHARP, Curve
from approxlab.targets.data import Data

LEAST_ROOM = 1e-6  # The corridor never closes: it keeps this share of its usual height.

# A polyline stands in for a curve, and follows it within a tolerance.
LEAST_POINTS, MOST_POINTS, MOST_POINTS_PER_PIECE = 160, 4_000, 12
FINENESS, WIDE_FINENESS, WIDE_PIECES = 90, 55, 20  # The fit's error over that tolerance, below and from so many pieces.
MOST_POLYLINES = 3
TOO_COARSE = 2.5  # A finer polyline is tried if the tolerance turns out this many times what it should be.
GUESS_MARGIN = 1.05  # The first error tried is this much above the estimate, so that it usually succeeds.
NOISE_MARGIN = 4  # The search stops at this many times the rounding error in the curve's values.
HALF_RAMP = 1e-4  # Half the length of the ramp that crosses a jump, as a share of the interval.
RAMP_DIVISOR = 3  # That half is also at most the way to the next point over this.
# A curve may be a broken line if its outline is as exact with the first few points as with any number.
EXACT_POINTS, EXACT_POINTS_PER_PIECE, ANY_NUMBER = 8, 4, 1e9

DATA_GUESS, LEAST_DATA_ERROR = 0.1, 1e-12  # For data: the first error tried and the least, as shares of the range.


def exact_line(curve: Curve, scaling: Scaling, pieces: int) -> BrokenLine | None:
    """The curve itself, if it is a broken line of so few pieces."""
    few = EXACT_POINTS + EXACT_POINTS_PER_PIECE * pieces
    if len(curve.jumps) or curve.tolerance_for(few) > curve.tolerance_for(ANY_NUMBER):
        return None
    u, y, _ = _polyline(curve, scaling, 0.0)
    return BrokenLine(u, y) if len(u) <= pieces + 1 else None


def minimax_line_for_curve(
    curve: Curve, scaling: Scaling, pieces: int, flat_end: int = 0, enough: float = 0.0
) -> tuple[BrokenLine, float]:
    """The best line of `pieces` pieces and its error, both scaled. The search stops early at an error of `enough`.

    A `flat_end` of −1 makes the first piece horizontal, and 1 the last.
    """
    least = max(ROUNDING, NOISE_MARGIN * curve.noise / scaling.span, enough / scaling.span)
    error = (enough or GUESS_MARGIN * curve.line_error(pieces)) / scaling.span
    finest = curve.tolerance_for(MOST_POINTS + MOST_POINTS_PER_PIECE * pieces)
    coarsest = curve.tolerance_for(LEAST_POINTS)
    fineness = FINENESS if pieces < WIDE_PIECES else WIDE_FINENESS
    for _ in range(MOST_POLYLINES):
        tolerance = max(min(error * scaling.span / fineness, coarsest), finest)
        u, y, half_jumps = _polyline(curve, scaling, tolerance)
        if len(u) <= pieces + 1 and tolerance == finest and not flat_end:
            return BrokenLine(u, y), 0.0
        search = partial(minimax_line_with_flat_end, flat_end) if flat_end else minimax_line
        line, error = search(u, partial(_room_around, y, half_jumps), pieces, error, least)
        if tolerance <= max(finest, TOO_COARSE * error * scaling.span / fineness):
            break
    return line, error


def corridor_around(curve: Curve, scaling: Scaling, tolerance: float, error: float) -> tuple[Array, Array, Array]:
    """Scaled points u that follow the curve within `tolerance`, and the limits at each for the scaled `error`."""
    u, y, half_jumps = _polyline(curve, scaling, tolerance)
    return u, *_room_around(y, half_jumps, error)


def _room_around(y: Array, half_jumps: Array, error: float) -> tuple[Array, Array]:
    # No line errs by less than half a jump, so there the corridor narrows to the jump's middle and no further.
    room = np.maximum(error - half_jumps, LEAST_ROOM * np.minimum(half_jumps, error))
    return y - room, y + room


def _polyline(curve: Curve, scaling: Scaling, tolerance: float) -> tuple[Array, Array, Array]:
    """Scaled points (u, y) along the curve, and half the height of the jump at each, which is 0 for most.

    A jump becomes one point at its middle, and a point on each side of it.
    """
    x = curve.outline(tolerance)
    centres, values = curve.jumps.centre, curve.jump_values
    if len(centres):
        x = np.union1d(x[~curve.beside_jumps(x)], centres)
        gaps = np.diff(x, prepend=-np.inf, append=np.inf)
        at = np.searchsorted(x, centres)
        reach = np.minimum(np.minimum(gaps[at], gaps[at + 1]) / RAMP_DIVISOR, HALF_RAMP * curve.length)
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
    return u, scaling.scaled(y[distinct]), half_jumps[distinct] / scaling.span


def minimax_line_for_data(data: Data, scaling: Scaling, pieces: int) -> tuple[BrokenLine, float]:
    """The best line of `pieces` pieces and its error, both scaled."""
    x, lowest, highest = data.envelope
    # Very many points are pooled into runs, each standing at its middle with its whole range.
    starts = np.unique(np.linspace(0, len(x), MOST_POINTS, endpoint=False).astype(int))
    u = scaling.u((x[starts] + x[np.append(starts[1:], len(x)) - 1]) / 2)
    # Scaling can round neighbouring floats to one place, so those are pooled too.
    u, distinct = np.unique(u, return_index=True)
    starts = starts[distinct]
    low, high = (
        scaling.scaled(np.minimum.reduceat(lowest, starts)),
        scaling.scaled(np.maximum.reduceat(highest, starts)),
    )
    middle, half = (low + high) / 2, (high - low) / 2

    def corridor(error: float) -> tuple[Array, Array]:
        room = np.maximum(error - half, LEAST_ROOM * error)
        return middle - room, middle + room

    return minimax_line(u, corridor, pieces, DATA_GUESS, LEAST_DATA_ERROR)

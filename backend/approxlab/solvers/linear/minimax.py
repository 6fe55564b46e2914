"""The broken line with the least sup error: the least tolerance at which a minimum-link path has few enough links."""

import math
from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np

from approxlab.arrays import Array
from approxlab.solvers.linear.broken_line import BrokenLine
from approxlab.solvers.linear.minimum_link import LinkPath, minimum_link_path

Corridor = Callable[[float], tuple[Array, Array]]  # From a tolerance to the least and greatest value allowed at each u.

# Empirical: after this many results in a row on one side, the search for the tolerance bisects instead of
# interpolating.
MOST_ONE_SIDED_STEPS = 3
# Empirical: each try stays this share of the precision inside the bracket, so that the bracket shrinks.
LEAST_STEP = 0.9
# Empirical: until there is a bracket, each try overshoots by this factor more, up to so many times.
OVERSHOOT_GROWTH, MOST_OVERSHOOT_GROWTHS = 4, 5
# Empirical: a fit's error is found to a relative precision between the first two numbers. Many pieces make each try
# slow, so the precision grows coarser with them, on the scale of the third.
FINEST_PRECISION, COARSEST_PRECISION, PRECISION_PIECES = 0.001, 0.015, 500
# Derived: a line that is within ±2 this far away has a slope that float64 cannot tell from 0 on [0, 1].
FAR_AWAY, FAR_ROOM = 1e17, 2.0


class Attempt(Protocol):
    @property
    def needed(self) -> float:
        """The links that it took, or anything in proportion to them, with the last as a fraction."""


Path = TypeVar("Path", bound=Attempt)


def least_tolerance(
    path_within: Callable[[float], Path], pieces: int, guess: float, least: float, precision: float
) -> tuple[Path, Path | None, float]:
    """Find the least tolerance, not below `least`, at which `path_within` needs at most `pieces` links.

    Returns that path; a path with too many links, at a tolerance within the relative `precision` of it unless the
    search reached `least`; and the tolerance. This is regula falsi on the logarithm of the tolerance.
    """
    passed: Path | None = None
    failed: Path | None = None
    low, high, tolerance = 0.0, math.inf, max(guess, least)
    streak = 0  # The number of successes in a row, or minus the number of failures.
    while True:
        path = path_within(tolerance)
        fits = path.needed <= pieces
        if fits:
            passed, high, streak = path, tolerance, max(streak, 0) + 1
        else:
            failed, low, streak = path, tolerance, min(streak, 0) - 1
        if passed and (high <= least or high <= low * (1 + precision)):
            return passed, failed, high
        if passed and failed:
            interpolate = abs(streak) < MOST_ONE_SIDED_STEPS
            share = (failed.needed - pieces) / (failed.needed - passed.needed) if interpolate else 0.5
            margin = min(0.5, LEAST_STEP * math.log1p(precision) / math.log(high / low))
            tolerance = low * (high / low) ** min(max(share, margin), 1 - margin)
        else:
            # For a smooth curve the tolerance falls like 1/links², which predicts the next try.
            overshoot = (1 + precision / 2) ** (OVERSHOOT_GROWTH ** min(abs(streak) - 1, MOST_OVERSHOOT_GROWTHS))
            tolerance = max(least, tolerance * (path.needed / pieces) ** 2 * (1 / overshoot if fits else overshoot))


def minimax_line(u: Array, corridor: Corridor, pieces: int, guess: float, least: float) -> tuple[BrokenLine, float]:
    """A line of at most `pieces` pieces in the narrowest corridor that has one, and that corridor's tolerance.

    `u` is strictly increasing. The search starts at the tolerance `guess`, and does not go below `least`.
    """
    along = u.tolist()

    def path_within(tolerance: float) -> LinkPath:
        lower, upper = corridor(tolerance)
        return minimum_link_path(along, lower.tolist(), upper.tolist(), joined=True, most=pieces)

    path, _, tolerance = least_tolerance(path_within, pieces, guess, least, precision_for(pieces))
    return line_along(path, u), tolerance


def precision_for(pieces: int) -> float:
    return min(COARSEST_PRECISION, FINEST_PRECISION + (pieces / PRECISION_PIECES) ** 2)


def line_along(path: LinkPath, u: Array) -> BrokenLine:
    """The broken line that a whole, joined path through a corridor over `u` makes."""
    (x, y, slope), witnesses = np.array(path.links).T, np.array(path.witnesses).reshape(-1, 3)
    with np.errstate(all="ignore"):  # Parallel neighbours meet anywhere; the clip below picks a place.
        meet = x[1:] + (y[:-1] + slope[:-1] * np.diff(x) - y[1:]) / np.diff(slope)
    knots = np.concatenate([u[:1], np.clip(np.nan_to_num(meet), witnesses[:, 0], witnesses[:, 2]), u[-1:]])
    # Each corner takes its height from the flatter of its two pieces, where an error in its place matters less.
    piece = np.concatenate([[0], np.arange(len(meet)) + (np.abs(slope[1:]) < np.abs(slope[:-1])), [len(meet)]])
    heights = y[piece] + slope[piece] * (knots - x[piece])
    knots, distinct = np.unique(knots, return_index=True)
    return BrokenLine(knots, heights[distinct])


def minimax_line_with_flat_end(
    end: int, u: Array, corridor: Corridor, pieces: int, guess: float, least: float
) -> tuple[BrokenLine, float]:
    """As `minimax_line`, but the first piece (`end` = −1) or the last (`end` = 1) is horizontal.

    The corridor is extended to a point very far beyond that end, which only a horizontal piece can reach.
    """

    def extended(tolerance: float) -> tuple[Array, Array]:
        lower, upper = corridor(tolerance)
        return np.append(-FAR_ROOM, lower[::-end]), np.append(FAR_ROOM, upper[::-end])

    line, tolerance = minimax_line(np.append(-FAR_AWAY, (-end * u)[::-end]), extended, pieces, guess, least)
    knots = np.unique(np.clip(np.append(-end * line.u, [0, 1]), 0, 1))
    corners, heights = line.u[1:], line.y[1:]
    return BrokenLine(knots, np.interp(-end * knots, corners, heights)), tolerance

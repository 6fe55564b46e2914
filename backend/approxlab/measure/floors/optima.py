"""The best sup-norm fits of a curve by constants and by a polynomial. Each is both a fit and a floor."""

from functools import lru_cache

import numpy as np

from approxlab.arrays import Array, meets_any
from approxlab.solvers.constant.minimax_steps import best_cuts
from approxlab.solvers.polynomial.remez import Minimax, best_polynomial
from approxlab.targets.curve import SHARP, Curve

# The constants below are empirical.
# A step is placed by cutting its cell this many times, each time into this many parts.
ZOOMS, ZOOM_CELLS = 6, 16
# The best polynomial is found on this many Chebyshev points, and this many more that follow the curve.
CHEBYSHEV_POINTS, OUTLINE_POINTS = 3_000, 2_000
# A step keeps this many floats from the tip of a cusp. That far off, even x^0.1 moves under 0.2% in one float.
TIP_CLEARANCE = 64


@lru_cache(maxsize=64)
def best_steps(curve: Curve, count: int) -> tuple[Array, Array, float]:
    """Where `count` steps go, the levels between them, and an error that so many cannot reach."""
    x = np.union1d(curve.x, np.clip(curve.jump_gaps, curve.lo, curve.hi))
    x = x[~curve.beside_jumps(x)]
    y, unsure = curve(x), curve.singular[~curve.singular.continuous]
    broken = np.searchsorted(unsure.left, x[1:], "left") > np.searchsorted(unsure.right, x[:-1], "right")
    cuts = best_cuts(y, broken, count)
    cell, smooth = cuts.cell, ~np.isnan(cuts.level)
    places = _on_jumps(curve, x[cell], x[cell + 1])
    places[smooth] = crossings(curve, x[cell][smooth], x[cell + 1][smooth], cuts.level[smooth])
    places = np.unique(_clear_of_tips(curve, places))
    # Each piece's range is reached on the grid or at its own ends.
    ends = np.concatenate([np.nextafter(places, -np.inf), places])
    x = np.union1d(x, ends[~curve.beside_jumps(ends) & (ends >= curve.lo)])
    y, starts = curve(x), np.minimum(np.append(0, np.searchsorted(x, places)), len(x) - 1)
    lowest, highest = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
    # Where g is continuous, a piece also comes as near as one likes to the next piece's first value.
    joined = np.flatnonzero(~meets_any(places, places, unsure.left, unsure.right) & ~curve.beside_jumps(places))
    following = y[starts[joined + 1]]
    lowest[joined], highest[joined] = np.minimum(lowest[joined], following), np.maximum(highest[joined], following)
    return places, (lowest + highest) / 2, cuts.impossible


def _clear_of_tips(curve: Curve, places: Array) -> Array:
    """A sharp cusp moves far within one float, where no error can be pinned down. So steps keep a few floats away."""
    if not len(curve.singular):
        return places
    tips, _, lowest, highest = curve.cusps
    tips = tips[(highest - lowest > SHARP * curve.span) & (tips != 0)]
    if not len(tips):
        return places
    nearest = tips[np.searchsorted((tips[:-1] + tips[1:]) / 2, places)]
    clearance = TIP_CLEARANCE * np.spacing(np.abs(nearest))
    moved = nearest + np.where(places > nearest, clearance, -clearance)
    # At an end of the interval, only one side is left.
    moved = np.where((moved <= curve.lo) | (moved >= curve.hi), 2 * nearest - moved, moved)
    return np.where(np.abs(places - nearest) < clearance, moved, places)


def step_places(curve: Curve) -> Array:
    """For each jump, the step that agrees with the curve on the jump itself too."""
    (before, on, after), jumps = curve.jump_values, curve.jumps
    # The float after 0 is subnormal, and many runtimes would read it as 0.
    following = np.where(jumps.centre == 0, jumps.right, np.minimum(np.nextafter(jumps.centre, np.inf), jumps.right))
    has_jumped = [np.abs(value - after) <= np.abs(value - before) for value in (on, curve(following))]
    return np.select(has_jumped, [jumps.centre, following], jumps.right)


def _on_jumps(curve: Curve, left: Array, right: Array) -> Array:
    places = np.append(step_places(curve), np.inf)
    nearest = places[np.searchsorted(places, left, "right")]
    return np.where(nearest <= right, nearest, right)


def crossings(curve: Curve, left: Array, right: Array, levels: Array) -> Array:
    """Where the curve crosses each level, within the cell from `left` to `right`."""
    rows, rising = np.arange(len(levels)), np.sign(curve(right) - curve(left))[:, None]
    for _ in range(ZOOMS):
        x = np.linspace(left, right, ZOOM_CELLS + 1, axis=1)
        passed = rising * (curve(x.ravel()).reshape(x.shape) - levels[:, None]) > 0
        first = np.clip((~passed).sum(axis=1), 1, ZOOM_CELLS)
        left, right = x[rows, first - 1], x[rows, first]
    return right


@lru_cache(maxsize=64)
def minimax_of(curve: Curve, degree: int) -> Minimax:
    """The best polynomial of this degree, as a function on the unit interval, for the curve less its first value."""
    ends = curve.lo + curve.length * np.sin(np.linspace(0, np.pi / 2, CHEBYSHEV_POINTS)) ** 2
    x = np.union1d(curve.outline(curve.tolerance_for(OUTLINE_POINTS)), np.minimum(ends, curve.hi))
    scale = curve.span or 1.0
    found = best_polynomial((x - curve.lo) / curve.length, (curve(x) - curve.y[0]) / scale, degree)
    return Minimax(found.polynomial * scale, found.levelled * scale)

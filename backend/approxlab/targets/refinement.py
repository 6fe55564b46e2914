"""A grid on which nothing about a function is hidden.

Enclosures, not samples, decide where it is fine enough, so a spike cannot slip between its points.
"""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import EPS, Array, Mask, meets_any, split_cells
from approxlab.limits import LIMITS
from approxlab.rigorous.enclosures.interval import TINY
from approxlab.rigorous.enclosures.series import Series
from approxlab.rigorous.singularities.isolation import SingularIntervals
from approxlab.rigorous.singularities.repaired import Repaired

# The constants below are empirical.
# Refinement may always add this many cells. Beyond that, it stops at this many cells × operations of the formula.
FEWEST_CELLS, MOST_WORK = 2_000, 960_000
# Refinement ends after this many rounds, or once there is room for fewer than this many cells.
MOST_ROUNDS, SMALLEST_ROUND = 40, 200
# A cell is cut into this factor more parts than its excess suggests, up to this many. Its excess, which is its doubt
# over what is acceptable, counts up to the last number.
SPLIT_MARGIN, MOST_PARTS, LARGEST_EXCESS = 1.2, 8, 1e6
# No cell is cut once it is below this share of the interval's length, or this share of its own |x|.
FINEST, FEW_FLOATS = 2e-14, 16 * EPS
# Detail that is too fine for floats is reported if its cell is below this share of its own |x|, and it is taller than
# this share of the range.
SOME_FLOATS, TALL = 1e-12, 1e-3
# Detail within this many of the shortest cells of a singular point belongs to that point, and is not reported.
FOOT = 1_000
# A cell is fine enough if a cubic misses g by less than the first share of the range, or the second share of the
# cubic's own bend. That bend counts only up to the third share of g's height on the cell.
NEGLIGIBLE, ACCEPTABLE, MOST_BEND = 1e-10, 0.01, 1 / 64
# With up to this many singular points, each cusp gets points at these distances, as shares of the interval. The two
# distances with these indices tell a cusp from a plain kink.
MOST_GRADED, GRADING, TEST_DISTANCES = 16, np.geomspace(1e-15, 1 / 32, 180), [60, 120]
# Those points go on towards 0, this many to a decade, if an end or a singular interval's edge is nearer to 0 than this
# share of the least distance above.
DEEP, DEEP_POINTS_A_DECADE = 1e-3, 4
# Two roots in a cell are one if their places in it agree to this many digits. A root within this share of the cell from
# its edge is dropped.
SAME_ROOT_DIGITS, AT_AN_EDGE = 5, 1e-7


@dataclass(frozen=True, eq=False)
class Grid:
    edges: Array
    doubts: Array  # For each cell, the height of what it may still hide.
    heights: Array  # The lowest and the highest value that was seen.


def grid_for(function: Repaired, singular: SingularIntervals, first: Array, heights: Array, most_cells: int) -> Grid:
    """The `first` points, those of every singular interval and patch, and as many more as are needed."""
    lo, hi, seams = first[0], first[-1], np.append(function.patches.left, function.patches.right)
    graded = np.append(_graded_towards(function, singular, lo, hi), _towards_zero(singular, lo, hi))
    edges = np.unique(np.concatenate([first, singular.points, seams, graded]))
    return Grid(*_refined(function, edges, singular, heights, most_cells))


def _graded_towards(function: Repaired, singular: SingularIntervals, lo: float, hi: float) -> Array:
    """Points that close in on each cusp, which refinement would otherwise reach only after many rounds."""
    if not 0 < len(singular) <= MOST_GRADED:
        return np.empty(0)
    offsets = (hi - lo) * GRADING
    ladders = singular.centre[:, None, None] + np.array([[-1.0], [1.0]]) * offsets
    # A side is a cusp if g‴ is much larger at the nearer of two distances.
    bends = np.abs(function.derivatives(ladders[:, :, TEST_DISTANCES].ravel(), 3)[3]).reshape(-1, 2, 2)
    # Beside a root of x² − x − 1, say, interval arithmetic shows a cell to be smooth only if it is graded too.
    edges, far = np.column_stack([singular.left, singular.right]), ladders[:, :, TEST_DISTANCES[1]]
    smooth = function.enclose(np.minimum(edges, far).ravel(), np.maximum(edges, far).ravel(), 0).smooth
    points: Array = ladders[(bends[:, :, 0] > 2 * bends[:, :, 1]) | ~smooth.reshape(-1, 2)].ravel()
    return points[(points > lo) & (points < hi)]


def _towards_zero(singular: SingularIntervals, lo: float, hi: float) -> Array:
    """Only near 0 do floats resolve less than 1e-15 of the interval: at an end such as 1e-100, or at a slow cusp."""
    starts = [*singular.left[singular.centre == 0], *singular.right[singular.centre == 0], max(lo, 0), min(hi, 0)]
    shallowest = GRADING[0] * (hi - lo)
    ladders = [
        np.geomspace(
            start,
            math.copysign(shallowest, start),
            math.ceil(DEEP_POINTS_A_DECADE * math.log10(shallowest / abs(start))),
        )
        for start in starts
        if TINY < abs(start) < shallowest * DEEP
    ]
    return np.concatenate([[], *ladders])


def _refined(
    function: Repaired, edges: Array, singular: SingularIntervals, heights: Array, most_cells: int
) -> tuple[Array, Array, Array]:
    """Split cells until a cubic describes each.

    Returns the edges, the height left in doubt on each cell, and the lowest and highest values that were seen.
    """
    room = max(FEWEST_CELLS, min(most_cells, MOST_WORK // function.size))
    lowest, highest = heights
    left, right = edges[:-1], edges[1:]
    finest = np.maximum(FINEST * (edges[-1] - edges[0]), FEW_FLOATS * np.abs(edges).max() * (len(singular) > 0))
    settled: list[Array] = []
    between_floats = [np.empty((2, 0))]
    waiting = np.empty((4, 0))  # For each cell still to split: its two ends, its doubt, and its excess.
    for _ in range(MOST_ROUNDS):
        middle = (left + right) / 2
        series = function.enclose(np.append(left, middle), np.append(right, middle), 4)
        sure = series.smooth[len(left) :]
        lowest = series.range.hi[len(left) :].min(where=sure, initial=lowest)
        highest = series.range.lo[len(left) :].max(where=sure, initial=highest)
        lowest, highest = max(lowest, -LIMITS.magnitude), min(highest, LIMITS.magnitude)
        negligible = max(NEGLIGIBLE * (highest - lowest), 4 * EPS * max(highest, -lowest))
        doubt, excess = _doubts(series, (right - left) / 2, negligible)
        done = (excess <= 1) | (right - left <= np.maximum(finest, FEW_FLOATS * np.abs(left)))
        settled.append(left[done])
        # Detail between neighbouring floats stays in doubt, unless it is only the foot of a singular point.
        if (stuck := done & (excess > 1)).any():
            stuck &= ~meets_any(left - FOOT * finest, right + FOOT * finest, singular.left, singular.right)
            stuck &= (right - left <= SOME_FLOATS * np.abs(left)) & (doubt > TALL * (highest - lowest))
            between_floats.append(np.array([left[stuck], doubt[stuck]]))
        waiting = np.hstack([waiting, np.array([left, right, doubt, excess])[:, ~done]])
        waiting = waiting[:, np.argsort(-waiting[2], kind="stable")]
        # The tallest doubts go first, and no round may spend all that is left.
        parts = np.clip(np.ceil(SPLIT_MARGIN * np.sqrt(waiting[3])), 2, MOST_PARTS).astype(np.intp)
        count = int(np.searchsorted(np.cumsum(parts - 1), room / 2))
        if not count or room < SMALLEST_ROUND:
            break
        left, right = split_cells(waiting[0, :count], waiting[1, :count], parts[:count])
        waiting, room = waiting[:, count:], room - len(left) + count
    starts = np.concatenate([waiting[0], *settled, left])
    starts, index = np.unique(starts, return_index=True)
    doubts = np.append(waiting[2], 0.0)[np.minimum(index, waiting.shape[1])]
    doubts = np.minimum(doubts, 2 * (highest - lowest))
    places, hidden = np.hstack(between_floats)
    doubts[np.searchsorted(starts, places)] = np.minimum(hidden, LIMITS.magnitude)
    return np.append(starts, edges[-1]), doubts, np.array([lowest, highest])


def _doubts(series: Series, radius: Array, negligible: float) -> tuple[Array, Array]:
    """For each cell, the height that a cubic may miss, and that as a multiple of what is acceptable.

    `series` encloses the cells, and then their middles.
    """
    count = len(radius)
    with np.errstate(all="ignore"):  # An enclosure that is not finite leaves the most doubt.
        taylor = series.coefficients
        height = series.range.hi - series.range.lo
        doubt = np.fmin(np.fmin(taylor.magnitude[4, :count] * radius**4, height[:count]), np.inf)
        seen = np.abs(taylor.mid[2, count:]) * radius**2 + np.abs(taylor.mid[3, count:]) * radius**3
        seen = np.where(series.smooth[:count] & np.isfinite(seen), np.minimum(seen, height[:count] * MOST_BEND), 0)
        acceptable = np.fmax(np.maximum(ACCEPTABLE * seen, negligible), 4 * height[count:] * series.smooth[count:])
        return doubt, np.where(doubt == 0, 0, np.fmin(doubt / acceptable, LARGEST_EXCESS))


def turning_points(function: Repaired, edges: Array, resolved: Mask) -> Array:
    """The roots of g′, g″ and g‴, by a secant and a Newton step inside the cells where they change sign."""
    rows = function.derivatives(edges, 3)[1:]
    order, cell = np.nonzero((np.sign(rows[:, :-1]) * np.sign(rows[:, 1:]) < 0) & resolved)
    if not len(cell):
        return np.empty(0)
    left, right, index = edges[cell], edges[cell + 1], np.arange(len(cell))
    with np.errstate(all="ignore"):  # A step that is not finite is dropped, or clipped to the cell.
        x = left + (right - left) * np.nan_to_num(1 / (1 - rows[order, cell + 1] / rows[order, cell]))
        rows = function.derivatives(x, 4)
        x = np.clip(x - np.nan_to_num(rows[order + 1, index] / rows[order + 2, index]), left, right)
    # Roots of different orders often coincide, and a sliver between them would only carry noise.
    _, first = np.unique(cell + np.round((x - left) / (right - left), SAME_ROOT_DIGITS), return_index=True)
    return x[first][np.minimum(x - left, right - x)[first] > AT_AN_EDGE * (right - left)[first]]

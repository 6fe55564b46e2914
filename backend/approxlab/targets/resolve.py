"""From a formula and an interval to a `Curve`.

Enclosures, not samples, decide where the grid is fine enough, so a spike cannot slip between its points.
"""

import math

import numpy as np

from approxlab.arrays import EPS, Array, Mask, split_cells
from approxlab.formula import Formula
from approxlab.formula.enclosures.series import Series
from approxlab.formula.singularities.isolation import FIRST_CELLS, SingularIntervals
from approxlab.formula.singularities.repair import Repair
from approxlab.formula.singularities.repaired import Repaired
from approxlab.formula.singularities.soundness import require_defined
from approxlab.limits import LIMITS
from approxlab.refusal import Notice
from approxlab.targets.bounds import DerivativeBounds
from approxlab.targets.curve import Curve

MOST_CELLS = 24_000
MOST_GRADED_SPOTS = 16
MODEST_CELLS = 2_400  # Empirical: ordinary targets take a few hundred, and a few more for each cusp.


def resolve(formula: Formula, lo: float, hi: float) -> Curve:
    first = np.linspace(lo, hi, FIRST_CELLS + 1)
    repair = Repair(formula, first)
    # Where a first, modest grid is not enough, float64 may be at fault and not the target.
    function, spots, edges, doubts, heights = _grid(repair, first, MODEST_CELLS)
    if doubts.any():
        repair.mend_more(function, edges)
        function, spots, edges, doubts, heights = _grid(repair, first, MOST_CELLS)
    x = np.union1d(edges, _turning_points(function, edges, doubts == 0))
    function, value_error = repair.certified(function, x, heights)
    y = require_defined(formula, x, function.values(x))

    regularity = DerivativeBounds(function, x, y, value_error, spots, repair.point_in)
    noise = max(regularity.typical_rounding / 2, EPS * float(np.abs(y).max()))
    doubts = doubts[np.searchsorted(edges, x[:-1], "right") - 1]
    doubts[doubts <= 16 * noise] = 0
    doubt = float(doubts.max())
    notices = (_unresolved(x[doubts.argmax()], doubt),) if doubt > 1e-7 * np.ptp(y) else ()
    zones = function.zones
    jumps = spots[np.isin(spots.centre, zones.centre[zones.jumps])]
    return Curve(
        function,
        x,
        y,
        spots,
        jumps,
        zones.values[:, zones.jumps],
        regularity,
        noise,
        value_error,
        doubt,
        notices,
        formula,
    )


def _grid(repair: Repair, first: Array, most_cells: int) -> tuple[Repaired, SingularIntervals, Array, Array, Array]:
    function = repair.function()
    spots = repair.spots(function)
    seams = np.append(function.patches.left, function.patches.right)
    graded = np.append(_graded_towards(function, spots, first[0], first[-1]), _towards_zero(spots, first[0], first[-1]))
    edges = np.unique(np.concatenate([first, spots.points, seams, graded]))
    return function, spots, *_refined(function, edges, spots, repair.heights, most_cells)


def _graded_towards(function: Repaired, spots: SingularIntervals, lo: float, hi: float) -> Array:
    """Points that close in on each cusp, which refinement would otherwise reach only after many rounds."""
    if not 0 < len(spots) <= MOST_GRADED_SPOTS:
        return np.empty(0)
    offsets = (hi - lo) * np.geomspace(1e-15, 1 / 32, 180)
    ladders = spots.centre[:, None, None] + np.array([[-1.0], [1.0]]) * offsets
    bends = np.abs(function.derivatives(ladders[:, :, [60, 120]].ravel(), 3)[3]).reshape(-1, 2, 2)
    points: Array = ladders[bends[:, :, 0] > 2 * bends[:, :, 1]].ravel()
    return points[(points > lo) & (points < hi)]


def _towards_zero(spots: SingularIntervals, lo: float, hi: float) -> Array:
    """Only near 0 do floats resolve less than 1e-15 of the interval: at an end such as 1e-100, or at a slow cusp."""
    starts = [*spots.left[spots.centre == 0], *spots.right[spots.centre == 0], max(lo, 0), min(hi, 0)]
    shallowest = 1e-15 * (hi - lo)
    ladders = [
        np.geomspace(start, math.copysign(shallowest, start), math.ceil(4 * math.log10(shallowest / abs(start))))
        for start in starts
        if 1e-300 < abs(start) < shallowest / 1e3
    ]
    return np.concatenate([[], *ladders])


def _refined(
    function: Repaired, edges: Array, spots: SingularIntervals, heights: Array, most_cells: int
) -> tuple[Array, Array, Array]:
    """Split cells until a cubic describes each.

    Returns the edges, the height left in doubt on each cell, and the lowest and highest values that were seen.
    """
    room = max(2_000, min(most_cells, 40 * MOST_CELLS // function.size))
    lowest, highest = heights
    left, right = edges[:-1], edges[1:]
    finest = np.maximum(2e-14 * (edges[-1] - edges[0]), 16 * EPS * np.abs(edges).max() * (len(spots) > 0))
    settled: list[Array] = []
    waiting = np.empty((4, 0))
    for _ in range(40):
        middle = (left + right) / 2
        series = function.enclose(np.append(left, middle), np.append(right, middle), 4)
        sure = series.smooth[len(left) :]
        lowest = series.range.hi[len(left) :].min(where=sure, initial=lowest)
        highest = series.range.lo[len(left) :].max(where=sure, initial=highest)
        lowest, highest = max(lowest, -LIMITS.magnitude), min(highest, LIMITS.magnitude)
        negligible = max(1e-10 * (highest - lowest), 4 * EPS * max(highest, -lowest))
        doubt, excess = _doubts(series, (right - left) / 2, negligible)
        done = (excess <= 1) | (right - left <= np.maximum(finest, 16 * EPS * np.abs(left)))
        settled.append(left[done])
        waiting = np.hstack([waiting, np.array([left, right, doubt, excess])[:, ~done]])
        waiting = waiting[:, np.argsort(-waiting[2], kind="stable")]
        # The tallest doubts go first, and no round may spend all that is left.
        parts = np.clip(np.ceil(1.2 * np.sqrt(waiting[3])), 2, 8).astype(np.intp)
        count = int(np.searchsorted(np.cumsum(parts - 1), room / 2))
        if not count or room < 200:
            break
        left, right = split_cells(waiting[0, :count], waiting[1, :count], parts[:count])
        waiting, room = waiting[:, count:], room - len(left) + count
    starts = np.concatenate([waiting[0], *settled, left])
    starts, index = np.unique(starts, return_index=True)
    doubts = np.append(waiting[2], 0.0)[np.minimum(index, waiting.shape[1])]
    return np.append(starts, edges[-1]), np.minimum(doubts, 2 * (highest - lowest)), np.array([lowest, highest])


def _doubts(series: Series, radius: Array, negligible: float) -> tuple[Array, Array]:
    """For each cell, the height that a cubic may miss, and that as a multiple of what is acceptable.

    `series` encloses the cells, and then their middles.
    """
    count = len(radius)
    with np.errstate(all="ignore"):
        taylor = series.coefficients
        height = series.range.hi - series.range.lo
        doubt = np.fmin(np.fmin(taylor.magnitude[4, :count] * radius**4, height[:count]), np.inf)
        seen = np.abs(taylor.mid[2, count:]) * radius**2 + np.abs(taylor.mid[3, count:]) * radius**3
        seen = np.where(series.smooth[:count] & np.isfinite(seen), np.minimum(seen, height[:count] / 64), 0)
        acceptable = np.fmax(np.maximum(0.01 * seen, negligible), 4 * height[count:] * series.smooth[count:])
        return doubt, np.where(doubt == 0, 0, np.fmin(doubt / acceptable, 1e6))


def _turning_points(function: Repaired, edges: Array, resolved: Mask) -> Array:
    """The roots of g′, g″ and g‴, by a secant and a Newton step inside the cells where they change sign."""
    rows = function.derivatives(edges, 3)[1:]
    order, cell = np.nonzero((np.sign(rows[:, :-1]) * np.sign(rows[:, 1:]) < 0) & resolved)
    if not len(cell):
        return np.empty(0)
    left, right, index = edges[cell], edges[cell + 1], np.arange(len(cell))
    with np.errstate(all="ignore"):
        x = left + (right - left) * np.nan_to_num(1 / (1 - rows[order, cell + 1] / rows[order, cell]))
        rows = function.derivatives(x, 4)
        x = np.clip(x - np.nan_to_num(rows[order + 1, index] / rows[order + 2, index]), left, right)
    # Roots of different orders often coincide, and a sliver between them would only carry noise.
    _, first = np.unique(cell + np.round((x - left) / (right - left), 5), return_index=True)
    return x[first][np.minimum(x - left, right - x)[first] > 1e-7 * (right - left)[first]]


def _unresolved(x: float, height: float) -> Notice:
    return Notice(
        "unresolved",
        f"The target may have detail too fine to resolve, up to {height:.2g} high, most of all near {x:.4g}. "
        "Measured errors and the total variation can miss it. A shorter interval would show it.",
    )

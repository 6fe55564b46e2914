"""From a formula and an interval to a `Curve`.

Enclosures, not samples, decide where the grid is fine enough, so a spike cannot slip between its points.
"""

from dataclasses import replace

import numpy as np

from approxlab.arrays import EPS, Array, Mask, split_cells
from approxlab.formula import Formula
from approxlab.formula.holes import patch_at
from approxlab.refusal import Notice
from approxlab.singularities.soundness import checked_values, refuse_poles
from approxlab.singularities.spots import FIRST_CELLS, Spots, find_spots
from approxlab.targets.curve import Curve
from approxlab.targets.regularity import regularity_of

MOST_CELLS = 24_000
MOST_PATCHES = 8
MOST_GRADED_SPOTS = 16


def resolve(formula: Formula, lo: float, hi: float) -> Curve:
    first = np.linspace(lo, hi, FIRST_CELLS + 1)
    checked_values(formula, first)
    spots = find_spots(formula, lo, hi)
    formula, slack = _with_holes_patched(formula, spots, hi - lo)
    if slack is not None:
        spots = find_spots(formula, lo, hi)
    refuse_poles(formula, spots, lo, hi)

    edges = np.unique(np.concatenate([first, spots.points, _graded_towards(formula, spots, lo, hi)]))
    edges, doubts = _refined(formula, edges, spots)
    x = np.union1d(edges, _turning_points(formula, edges, doubts == 0))
    y = checked_values(formula, x)
    noise = _noise(formula, x, y)
    doubts = doubts[np.searchsorted(edges, x[:-1], "right") - 1]
    doubts[doubts <= 16 * noise] = 0
    jumps = spots[_are_jumps(formula, spots, lo, hi, max(64 * noise, 1e-12 * float(np.ptp(y))))]
    regularity = regularity_of(formula, x, y, spots, len(jumps) > 0, doubts > 0, noise)
    doubt = float(doubts.max())
    notices = (_unresolved(x[doubts.argmax()], doubt),) if doubt > 1e-7 * np.ptp(y) else ()
    return Curve(formula, x, y, spots, jumps, regularity, noise, doubt, slack or 0.0, notices)


def _with_holes_patched(formula: Formula, spots: Spots, length: float) -> tuple[Formula, float | None]:
    """Near a removable 0/0, floats lose every digit. A Taylor polynomial stands in there."""
    name, tree, errors = formula.variables[0], formula.tree, []
    for centre in spots.centre[~spots.bounded][:MOST_PATCHES]:
        if patch := patch_at(formula.tree, name, float(centre), length):
            tree = patch.onto(tree, name)
            errors.append(patch.error)
    return replace(formula, tree=tree), max(errors, default=None)


def _graded_towards(formula: Formula, spots: Spots, lo: float, hi: float) -> Array:
    """Points that close in on each cusp, which refinement would otherwise reach only after many rounds."""
    if not 0 < len(spots) <= MOST_GRADED_SPOTS:
        return np.empty(0)
    offsets = (hi - lo) * np.geomspace(1e-15, 1 / 32, 180)
    ladders = spots.centre[:, None, None] + np.array([[-1.0], [1.0]]) * offsets
    bends = np.abs(formula.derivatives(ladders[:, :, [60, 120]].ravel(), 3)[3]).reshape(-1, 2, 2)
    points: Array = ladders[bends[:, :, 0] > 2 * bends[:, :, 1]].ravel()
    return points[(points > lo) & (points < hi)]


def _refined(formula: Formula, edges: Array, spots: Spots) -> tuple[Array, Array]:
    """Split cells until a cubic describes each. Returns the edges, and the height left in doubt on each cell."""
    room = max(2_000, min(MOST_CELLS, 40 * MOST_CELLS // formula.size))
    values = checked_values(formula, edges)
    lowest, highest = values.min(), values.max()
    left, right = edges[:-1], edges[1:]
    finest = np.maximum(2e-14 * (edges[-1] - edges[0]), 16 * EPS * np.abs(edges).max() * (len(spots) > 0))
    settled: list[Array] = []
    waiting = np.empty((4, 0))
    for _ in range(40):
        middle = checked_values(formula, (left + right) / 2)
        lowest, highest = min(lowest, middle.min()), max(highest, middle.max())
        negligible = max(1e-10 * (highest - lowest), 4 * EPS * max(highest, -lowest))
        doubt, excess = _doubts(formula, left, right, negligible)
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
    return np.append(starts, edges[-1]), np.minimum(doubts, 2 * (highest - lowest))


def _doubts(formula: Formula, left: Array, right: Array, negligible: float) -> tuple[Array, Array]:
    """For each cell, the height that a cubic may miss, and that as a multiple of what is acceptable."""
    count, middle, radius = len(left), (left + right) / 2, (right - left) / 2
    series = formula.enclose(np.append(left, middle), np.append(right, middle), 4)
    with np.errstate(all="ignore"):
        taylor = series.coefficients
        height = series.range.hi - series.range.lo
        doubt = np.fmin(np.fmin(taylor.magnitude[4, :count] * radius**4, height[:count]), np.inf)
        seen = np.abs(taylor.mid[2, count:]) * radius**2 + np.abs(taylor.mid[3, count:]) * radius**3
        seen = np.where(series.smooth[:count] & np.isfinite(seen), np.minimum(seen, height[:count] / 64), 0)
        acceptable = np.fmax(np.maximum(0.01 * seen, negligible), 4 * height[count:] * series.smooth[count:])
        return doubt, np.where(doubt == 0, 0, np.fmin(doubt / acceptable, 1e6))


def _turning_points(formula: Formula, edges: Array, resolved: Mask) -> Array:
    """The roots of g′, g″ and g‴, by a secant and a Newton step inside the cells where they change sign."""
    rows = formula.derivatives(edges, 3)[1:]
    order, cell = np.nonzero((np.sign(rows[:, :-1]) * np.sign(rows[:, 1:]) < 0) & resolved)
    if not len(cell):
        return np.empty(0)
    left, right, index = edges[cell], edges[cell + 1], np.arange(len(cell))
    with np.errstate(all="ignore"):
        x = left + (right - left) * np.nan_to_num(1 / (1 - rows[order, cell + 1] / rows[order, cell]))
        rows = formula.derivatives(x, 4)
        x = np.clip(x - np.nan_to_num(rows[order + 1, index] / rows[order + 2, index]), left, right)
    # Roots of different orders often coincide, and a sliver between them would only carry noise.
    _, first = np.unique(cell + np.round((x - left) / (right - left), 5), return_index=True)
    return x[first][np.minimum(x - left, right - x)[first] > 1e-7 * (right - left)[first]]


def _noise(formula: Formula, x: Array, y: Array) -> float:
    some = x[:: len(x) // 200 + 1]
    spread = formula.enclose(some, some, 0).range
    with np.errstate(invalid="ignore", over="ignore"):
        widths = np.nan_to_num(spread.hi - spread.lo, posinf=0)
    return float(max(np.quantile(widths, 0.9) / 4, EPS * np.abs(y).max()))


def _are_jumps(formula: Formula, spots: Spots, lo: float, hi: float, least: float) -> Mask:
    """A jump keeps its height as the window around it shrinks."""
    width = spots.right - spots.left
    heights = []
    for margin in (0, 16):
        window = np.clip([spots.left - margin * width, spots.centre, spots.right + margin * width], lo, hi)
        heights.append(np.ptp(checked_values(formula, window.ravel()).reshape(3, -1), axis=0))
    narrow = width <= np.maximum(1e-10 * (hi - lo), 256 * EPS * np.abs(spots.centre))
    jumps: Mask = ~spots.continuous & narrow & (heights[0] > least) & (heights[0] >= 0.9 * heights[1])
    return jumps


def _unresolved(x: float, height: float) -> Notice:
    return Notice(
        "unresolved",
        f"The target may have detail too fine to resolve, up to {height:.2g} high, most of all near {x:.4g}. "
        "Measured errors and the total variation can miss it. A shorter interval would show it.",
    )

"""From a formula and an interval to a `Curve`: repair the formula, refine a grid, and bound its derivatives."""

import numpy as np

from approxlab.arrays import EPS
from approxlab.refusal import Notice
from approxlab.rigorous.formula import Formula
from approxlab.rigorous.singularities.isolation import FIRST_CELLS
from approxlab.rigorous.singularities.repair import Repair
from approxlab.rigorous.singularities.soundness import require_defined
from approxlab.targets.bounds import DerivativeBounds
from approxlab.targets.curve import Curve
from approxlab.targets.refinement import grid_for, turning_points

# The constants below are empirical.
# A grid first gets the smaller number of cells, and the larger if that leaves doubt. Ordinary targets take a few
# hundred, and a few more for each cusp.
MODEST_CELLS, MOST_CELLS = 2_400, 24_000
# Unresolved detail is ignored if it is within this many rounding errors.
ROUNDINGS = 16
# Unresolved detail gets a warning if it is taller than this share of the range.
WORTH_A_WARNING = 1e-7


def resolve(formula: Formula, lo: float, hi: float) -> Curve:
    first = np.linspace(lo, hi, FIRST_CELLS + 1)
    repair = Repair(formula, first)
    for most_cells in (MODEST_CELLS, MOST_CELLS):
        function = repair.function()
        singular = repair.singular_intervals(function)
        grid = grid_for(function, singular, first, repair.heights, most_cells)
        if most_cells == MOST_CELLS or not grid.doubts.any():
            break
        # Where a modest grid is not enough, float64 may be at fault and not the target.
        repair.mend_more(function, grid.edges)
    x = np.union1d(grid.edges, turning_points(function, grid.edges, grid.doubts == 0))
    function, value_error = repair.certified(function, x, grid.heights)
    y = require_defined(formula, x, function.values(x))

    regularity = DerivativeBounds(function, x, y, value_error, singular, repair.point_in)
    noise = max(regularity.typical_rounding / 2, EPS * float(np.abs(y).max()))
    doubts = np.where(grid.doubts > ROUNDINGS * noise, grid.doubts, 0.0)
    doubt, zones = float(doubts.max()), function.zones
    return Curve(
        function=function,
        x=x,
        y=y,
        singular=singular,
        jumps=singular[np.isin(singular.centre, zones.centre[zones.jumps])],
        jump_values=zones.values[:, zones.jumps],
        regularity=regularity,
        noise=noise,
        value_error=value_error,
        doubt=doubt,
        notices=(_unresolved(grid.edges[doubts.argmax()], doubt),) if doubt > WORTH_A_WARNING * np.ptp(y) else (),
        formula=formula,
    )


def _unresolved(x: float, height: float) -> Notice:
    return Notice(
        "unresolved",
        f"The target may have detail too fine to resolve, up to {height:.2g} high, most of all near {x:.4g}. "
        "Measured errors can miss it. A shorter interval may show it.",
    )

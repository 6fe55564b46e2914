"""Where float64 cannot follow a formula: its values lose their digits, or its enclosures are far too wide."""

import numpy as np

from approxlab.arrays import EPS, Array, Mask, merged
from approxlab.rigorous.enclosures.series import Series

# Float64 is losing digits where a derivative's rounding error is over this share of its size. This number and the next
# three are empirical.
DERIVATIVE_TOLERANCE = 1e-8
# An error that a shift of x by this many floats would explain is no fault of the formula.
ARGUMENT_ULPS = 64
# An enclosure that is this many times wider than the truth says nothing useful about the function.
OVERESTIMATE = 30
# Such cells are patched only where this many lie in a row. Fewer cost less than their patches would.
SHORTEST_RUN = 200


def losing_digits(x: Array, at_points: Series, tolerance: float, span: float) -> tuple[Mask, float]:
    """The sorted points where g, g′ or g″ has too much rounding error, from enclosures of order 3 there.

    Also the tolerance for values, raised to what the rounding of x itself explains on most of the interval.
    """
    with np.errstate(all="ignore"):  # An enclosure that is not finite counts as a loss.
        taylor, orders = at_points.coefficients, np.arange(3)[:, None]
        known = np.abs(taylor.mid) - taylor.rad
        known = np.where((known > 0) & (known < np.inf), known, 0.0)
        typical = np.partition(known, len(x) // 2)[:, len(x) // 2]
        shift = ARGUMENT_ULPS * EPS * max(-x[0], x[-1]) * typical[1]
        tolerance = max(tolerance, float(min(shift, DERIVATIVE_TOLERANCE * span)))
        allowed = DERIVATIVE_TOLERANCE * (known[:3] + typical[:3, None] + span / (x[-1] - x[0]) ** orders)
        allowed[0] = tolerance / 2
        allowed += ARGUMENT_ULPS * EPS * np.abs(x) * (orders + 1) * known[1:]
        return ~(taylor.rad[:3] <= allowed).all(axis=0), tolerance


def overestimated_runs(edges: Array, on_cells: Series, at_middles: Series, tolerance: float, span: float) -> Array:
    """Two rows: long runs of cells whose enclosures of order 4 are far wider than the truth at their middles."""
    with np.errstate(all="ignore"):  # An enclosure that is not finite counts as too wide.
        bound, middle = on_cells.coefficients.magnitude[4], at_middles.coefficients
        seen = np.fmax(np.abs(middle.mid[4]) - middle.rad[4], 0) + span / (edges[-1] - edges[0]) ** 4
        hidden = ~(bound <= OVERESTIMATE * seen) & ~(bound * np.diff(edges) ** 4 <= tolerance) & at_middles.smooth
    left, right = merged(edges[:-1][hidden], edges[1:][hidden])
    long = np.searchsorted(edges, right) - np.searchsorted(edges, left) >= SHORTEST_RUN
    return np.array([left[long], right[long]])

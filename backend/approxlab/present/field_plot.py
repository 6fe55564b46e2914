"""The picture of a function of several variables."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.model.knots import grid_lines
from approxlab.model.network import Network
from approxlab.present.plot import with_gaps
from approxlab.present.view import PlotView
from approxlab.refusal import Refusal

# All of these are empirical. A slice has this many points a side, or the coarser number if it is costly to compute.
FINE_SIDE, COARSE_SIDE = 65, 49
WIDEST_FINE = 1_200  # The widest network that gets the fine slice.
MOST_GRID_LINES = 100  # A deep network's grid lines are added to the slice, unless there are more than this.


@dataclass(frozen=True)
class FieldPlot:
    """A slice through the domain, with one row of `target` and `network` for each y; and some test points."""

    x: list[float]
    y: list[float]
    target: list[list[float | None]]
    network: list[list[float | None]]
    axes: tuple[int, int]
    through: list[float]
    true: list[float]
    predicted: list[float]


def slice_of(
    field: Callable[[Array], Array], domain: Array, network: Network, view: PlotView, true: Array, predicted: Array
) -> FieldPlot:
    """`field` gives the target's values at rows. `true` and `predicted` are g and f at the test points to show."""
    d, (across, up) = len(domain), view.axes
    if across == up or not (0 <= across < d and 0 <= up < d):
        raise Refusal(f"Choose two different axes from 0 to {d - 1}.", "view", "axes")
    if view.through is not None and len(view.through) != d:
        raise Refusal(f"Give {d} numbers, one for each variable.", "view", "through")
    lo, hi = domain.T
    through = lo + (hi - lo) / 2 if view.through is None else np.clip(view.through, lo, hi)
    side = FINE_SIDE if network.width <= WIDEST_FINE and d == 2 else COARSE_SIDE
    x, y = (_ticks(network, axis, lo[axis], hi[axis], side) for axis in view.axes)
    points = np.tile(through, (len(x) * len(y), 1))
    points[:, across], points[:, up] = np.tile(x, len(y)), np.repeat(y, len(x))
    target, values = (
        [with_gaps(row) for row in heights.reshape(len(y), len(x))] for heights in (field(points), network(points))
    )
    return FieldPlot(
        x.tolist(), y.tolist(), target, values, view.axes, through.tolist(), true.tolist(), predicted.tolist()
    )


def _ticks(network: Network, axis: int, lo: float, hi: float, count: int) -> Array:
    even, lines = np.linspace(lo, hi, count), grid_lines(network, axis, lo, hi)
    return even if network.is_shallow or len(lines) > MOST_GRID_LINES else np.union1d(even, lines)

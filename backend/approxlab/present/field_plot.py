"""The pictures of a function of several variables: a slice through its domain, and a cut along a segment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from approxlab.arrays import Array
from approxlab.model.knots import grid_lines
from approxlab.model.network import Network
from approxlab.present.plot import grid_for, with_gaps
from approxlab.present.view import PlotView
from approxlab.refusal import Refusal

# All of these are empirical. A slice has this many points a side, or the coarser number if it is costly to compute.
FINE_SIDE, COARSE_SIDE = 65, 49
WIDEST_FINE = 1_200  # The widest network that gets the fine slice.
MOST_GRID_LINES = 100  # A deep network's grid lines are added to the slice, unless there are more than this.
CUT_POINTS, CUT_MARKS = 500, 500  # For a cut: even points, and the most points along the network's bends.
MOST_CUT_POINTS = 4_000  # A deep network may have many more corners than this along a cut, and is then thinned.

Heights = Callable[[Array], Array]  # A target's values at rows.


@dataclass(frozen=True)
class Slice:
    """A plane through the domain, with one row of `target` and `network` for each y."""

    x: list[float]
    y: list[float]
    target: list[list[float | None]]
    network: list[list[float | None]]
    axes: tuple[int, int]
    through: list[float]


@dataclass(frozen=True)
class FieldPlot(Slice):
    """A slice; g and f at some test points; and g and f where the error is worst."""

    true: list[float]
    predicted: list[float]
    worst: tuple[float | None, float | None] | None


@dataclass(frozen=True)
class Profile:
    """The target and the network along a segment. `along` runs from 0 at its start to 1 at its end."""

    along: list[float]
    target: list[float | None]
    network: list[float | None]


def slice_of(
    field: Heights,
    domain: Array,
    network: Network,
    view: PlotView,
    true: Array,
    predicted: Array,
    worst_at: Sequence[float] | None = None,
) -> FieldPlot:
    """`true` and `predicted` are g and f at the test points to show."""
    worst = None
    if worst_at is not None:
        point = np.array([worst_at])
        worst = (with_gaps(field(point))[0], with_gaps(network(point))[0])
        view = replace(view, through=tuple(worst_at)) if view.through_worst else view
    side = FINE_SIDE if network.width <= WIDEST_FINE and len(domain) == 2 else COARSE_SIDE
    plane = plane_of(field, domain, network, view, side)
    return FieldPlot(**vars(plane), true=true.tolist(), predicted=predicted.tolist(), worst=worst)


def plane_of(field: Heights, domain: Array, network: Network, view: PlotView, side: int) -> Slice:
    through, (across, up) = _point_on_slice(domain, view), view.axes
    x, y = (_ticks(network, axis, domain[axis, 0], domain[axis, 1], side) for axis in view.axes)
    points = np.tile(through, (len(x) * len(y), 1))
    points[:, across], points[:, up] = np.tile(x, len(y)), np.repeat(y, len(x))
    target, values = (
        [with_gaps(row) for row in heights.reshape(len(y), len(x))] for heights in (field(points), network(points))
    )
    return Slice(x.tolist(), y.tolist(), target, values, view.axes, through.tolist())


def cut_of(field: Heights, domain: Array, network: Network, view: PlotView, ends: Array) -> Profile:
    """`ends` has a row for each end of a segment in the view's slice. The points include the network's corners."""
    start, end = segment = np.tile(_point_on_slice(domain, view), (2, 1))
    segment[:, view.axes] = np.clip(ends, *domain[list(view.axes)].T)
    first, *rest = network.layers
    restricted = replace(
        first, weights=first.weights @ (end - start)[:, None], biases=first.biases + first.weights @ start
    )
    with np.errstate(all="ignore"):  # A node whose line is parallel to the segment bends nowhere on it.
        along = grid_for(Network((restricted, *rest)), 0, 1, CUT_POINTS, CUT_MARKS)
    along = np.union1d(along[:: len(along) // MOST_CUT_POINTS + 1], [1.0])
    points = np.clip(start + along[:, None] * (end - start), *domain.T)
    return Profile(along.tolist(), with_gaps(field(points)), with_gaps(network(points)))


def _point_on_slice(domain: Array, view: PlotView) -> Array:
    d, (across, up) = len(domain), view.axes
    if across == up or not (0 <= across < d and 0 <= up < d):
        raise Refusal(f"Choose two different axes from 0 to {d - 1}.", "view", "axes")
    if view.through is not None and len(view.through) != d:
        raise Refusal(f"Give {d} numbers, one for each variable that is not fixed.", "view", "through")
    lo, hi = domain.T
    point: Array = lo + (hi - lo) / 2 if view.through is None else np.clip(view.through, lo, hi)
    return point


def _ticks(network: Network, axis: int, lo: float, hi: float, count: int) -> Array:
    even, lines = np.linspace(lo, hi, count), grid_lines(network, axis, lo, hi)
    return even if network.is_shallow or len(lines) > MOST_GRID_LINES else np.union1d(even, lines)

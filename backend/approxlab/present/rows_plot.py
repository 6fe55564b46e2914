"""The picture of data with several inputs: the rows, and the network's partial dependence (Friedman 2001).

The partial dependence on some inputs is the network's mean over the data's values of all the others.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.assessment import Assessment
from approxlab.measure.errors.thinning import thinned_data
from approxlab.model.network import Network
from approxlab.present.plot import with_gaps
from approxlab.present.view import PlotView
from approxlab.targets.rows import Rows

# Empirical: a cut has this many points, and each is a mean over this many rows.
CUT_POINTS, CUT_ROWS = 121, 128
# Empirical: a surface has this many points along each side, and each is a mean over this many rows.
SURFACE_SIDE, SURFACE_ROWS = 31, 32

Function = Callable[[Array], Array]


@dataclass(frozen=True)
class Cut:
    """The partial dependence on the first of the plot's `axes`."""

    x: list[float]
    network: list[float | None]
    truth: list[float | None] | None  # The same for the function that was sampled, if one was.


@dataclass(frozen=True)
class Surface:
    """The partial dependence on both `axes`, with one row of `network` for each y. For two inputs it is f itself."""

    x: list[float]
    y: list[float]
    network: list[list[float | None]]


@dataclass(frozen=True)
class RowsPlot:
    """The rows in the order given, or a selection of them if they are very many, with y and f at each."""

    x: list[list[float]]
    target: list[float]
    network: list[float]
    held_out: list[bool]
    axes: tuple[int, int]
    cut: Cut
    surface: Surface


def rows_plot(rows: Rows, network: Network, found: Assessment, view: PlotView) -> RowsPlot:
    view.require_axes_within(rows.dimension)
    values, shown = found.evaluations.network, rows.given_order
    if not view.all_points:
        shown = shown[np.isin(shown, thinned_data(rows, values))]
    return RowsPlot(
        rows.x[shown].tolist(),
        rows.y[shown].tolist(),
        values[shown].tolist(),
        rows.held_out[shown].tolist(),
        view.axes,
        *_cut_and_surface(rows, network, view.axes),
    )


def _cut_and_surface(data: Rows, network: Network, axes: tuple[int, int]) -> tuple[Cut, Surface]:
    across, domain = axes[0], data.domain
    rows = data.x[np.random.default_rng(0).permutation(len(data.x))[:CUT_ROWS]]
    along = np.linspace(domain[across, 0], domain[across, 1], CUT_POINTS)

    def cut_of(function: Function) -> list[float | None]:
        return with_gaps(_partial_dependence(function, rows, [across], along[:, None]))

    x, y = (np.linspace(domain[axis, 0], domain[axis, 1], SURFACE_SIDE) for axis in axes)
    grid = np.column_stack([np.tile(x, len(y)), np.repeat(y, len(x))])
    heights = _partial_dependence(network, rows[: SURFACE_ROWS if len(domain) > 2 else 1], list(axes), grid)
    return (
        Cut(along.tolist(), cut_of(network), cut_of(data.truth.values_at) if data.truth else None),
        Surface(x.tolist(), y.tolist(), [with_gaps(row) for row in heights.reshape(len(y), len(x))]),
    )


def _partial_dependence(function: Function, rows: Array, axes: list[int], places: Array) -> Array:
    points = np.repeat(rows[None], len(places), axis=0)
    points[:, :, axes] = places[:, None]
    with np.errstate(all="ignore"):  # Overflow leaves a gap in the picture.
        means: Array = function(points.reshape(-1, rows.shape[1])).reshape(len(places), -1).mean(axis=1)
    return means

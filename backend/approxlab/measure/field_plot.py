"""The picture of a function of several variables."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.contract.requests import View
from approxlab.measure.knots import grid_lines
from approxlab.measure.plot import with_gaps
from approxlab.model.network import Network
from approxlab.refusal import Refusal
from approxlab.targets.field import Field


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


def slice_of(field: Field, network: Network, view: View, true: Array, predicted: Array) -> FieldPlot:
    d, (across, up) = field.dimension, view.axes
    if across == up or not (0 <= across < d and 0 <= up < d):
        raise Refusal(f"Choose two different axes from 0 to {d - 1}.", "view", "axes")
    if view.through is not None and len(view.through) != d:
        raise Refusal(f"Give {d} numbers, one for each variable.", "view", "through")
    through = field.centre if view.through is None else np.clip(view.through, *field.domain.T)
    side = 65 if network.width <= 1_200 and d == 2 else 49
    x, y = (_ticks(field, network, axis, side) for axis in view.axes)
    points = np.tile(through, (len(x) * len(y), 1))
    points[:, across], points[:, up] = np.tile(x, len(y)), np.repeat(y, len(x))
    target, values = (
        [with_gaps(row) for row in heights.reshape(len(y), len(x))]
        for heights in (field.anywhere(points) if field.unsure else field(points), network(points))
    )
    return FieldPlot(
        x.tolist(), y.tolist(), target, values, view.axes, through.tolist(), true.tolist(), predicted.tolist()
    )


def _ticks(field: Field, network: Network, axis: int, count: int) -> Array:
    lo, hi = field.domain[axis]
    even, lines = np.linspace(lo, hi, count), grid_lines(network, axis, lo, hi)
    return even if network.is_shallow or len(lines) > 100 else np.union1d(even, lines)

"""From a layout to the weights of its two hidden layers."""

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import IDENTITY, RELU
from approxlab.model.network import Layer, Network
from approxlab.solvers.layered.layout import FIRST_LAYER, Layout

# Empirical: the carrier's input stays this share of the range above 0, well clear of rounding.
CARRIER_MARGIN = 1 / 16


def network_of(layout: Layout, origin: float, length: float, middle: float, span: float) -> Network:
    """The network of x = origin + u·length whose value is middle + span·line(u). It needs a corner in layer two."""
    line = layout.line
    ends = np.concatenate([[0], np.flatnonzero(layout.makers == FIRST_LAYER) + 1, [len(line.u) - 1]])
    # Far from 0, two ends may round to one float. The cell between them is then left out.
    x, distinct = np.unique(origin + length * line.u[ends], return_index=True)
    nodes = np.unique(layout.makers[layout.makers != FIRST_LAYER])
    signs = np.where(nodes < layout.split.convex, 1.0, -1.0)
    inputs = _inputs(layout, line.u[ends], nodes)
    carried = line.y[ends] - signs @ np.maximum(inputs, 0)
    lift = CARRIER_MARGIN - carried.min()
    hidden = _layers_through(x, np.vstack([inputs, carried + lift])[:, distinct])
    return Network((*hidden, Layer(span * np.append(signs, 1.0)[None], np.array([middle - span * lift]), IDENTITY)))


def _inputs(layout: Layout, ends: Array, nodes: Array) -> Array:
    """Each node's input at the ends of the cells. It crosses zero at the node's corners, up and down in turn."""
    places, sizes = layout.line.u[1:-1], np.abs(np.diff(layout.line.slopes))
    cells = np.cumsum(layout.makers == FIRST_LAYER)
    rows = []
    for node in nodes:
        own = np.flatnonzero(layout.makers == node)
        around = cells[own, None] + np.arange(2)
        values = (sizes[own] * (-1) ** np.arange(len(own)))[:, None] * (ends[around] - places[own, None])
        # While the node rests, its input runs straight between two values of one sign.
        fixed, first = np.unique(around, return_index=True)
        rows.append(np.interp(ends, ends[fixed], values.ravel()[first]))
    return np.array(rows).reshape(-1, len(ends))


def _layers_through(x: Array, values: Array) -> tuple[Layer, Layer]:
    """A layer with a corner at each x but the last, and one whose inputs are the broken lines through rows of values.

    Each first-layer node faces the nearer end of the interval. So at a steep end, as of √x, large weights meet only
    small outputs, and nothing large has to cancel. The node at x[0] is always on, and gives the middle cell its slope.
    """
    slopes = np.diff(values) / np.diff(x)
    middle = int(np.searchsorted(x, (x[0] + x[-1]) / 2)) - 1
    weights = np.hstack([slopes[:, [middle]], np.diff(slopes)])
    biases = values[:, middle] - slopes[:, middle] * (x[middle] - x[0])
    facing = np.where((np.arange(len(x) - 1) > middle) | (x[:-1] == x[0]), 1.0, -1.0)
    # The two layers share a steep slope between them. A power of two adds no rounding.
    length = x[-1] - x[0]
    gains = 2 ** np.round(np.log2(np.sqrt(np.maximum(np.abs(weights).max(axis=0) * length, 1)) / length))
    w = facing * gains
    return Layer(w[:, None], -w * x[:-1] + 0.0, RELU), Layer(weights / gains + 0.0, biases, RELU)

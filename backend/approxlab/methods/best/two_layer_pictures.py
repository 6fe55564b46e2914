"""Pictures of a fit with two hidden layers, one second-layer node at a time."""

import numpy as np

from approxlab.methods.best.details import BestDetails
from approxlab.methods.best.options import Options
from approxlab.methods.method import Fit, Illustration, Task
from approxlab.methods.traces import network_trace
from approxlab.model.knots import knots_of
from approxlab.model.network import Network
from approxlab.present.charts import Chart, trace
from approxlab.present.layers import NodeView, node_views
from approxlab.present.numbers import counted


def _chosen(task: Task[Options], network: Network, sweep: float) -> NodeView:
    """The second-layer node at this position of the slider. The last node is always on, and comes last."""
    node = round(sweep * (len(network.layers[1].biases) - 1))
    return node_views(network, 1, [node], task.curve.lo, task.curve.hi)[0]


def _one_layer_only(task: Task[Options], network: Network) -> Chart:
    lo, hi = task.curve.lo, task.curve.hi
    corners, _ = knots_of(network, lo, hi)
    return Chart(
        "A second layer did not help here, so this network has one, and each node makes at most one corner.",
        [
            network_trace("Network f", "network", network, lo, hi),
            trace("First layer's corners", "theory", corners, network(corners), "dots"),
        ],
    )


def _node_input(task: Task[Options], fit: Fit[BestDetails, None], sweep: float) -> Chart:
    if fit.network.is_shallow:
        return _one_layer_only(task, fit.network)
    view = _chosen(task, fit.network, sweep)
    x, z = np.array(view.x), np.array(view.input, dtype=float)
    bends = ~np.isin(x, [x[0], x[-1], *view.crossings])
    effect = (
        f"It crosses zero {counted(len(view.crossings), 'time')}, and the ReLU turns each crossing into a corner of f."
        if view.crossings
        else "It stays above zero, so this node adds no corner: it carries the first layer's broken line to the output."
    )
    return Chart(
        f"The input of second-layer node {view.node + 1} is a broken line on the first layer's corners. {effect}",
        [
            trace("Its input", "other", x, z, "faint"),
            trace("Its output", "network", x, np.maximum(z, 0)),
            trace("First layer's corners", "theory", x[bends], z[bends], "dots"),
            trace("Zero crossings", "error", view.crossings, np.zeros(len(view.crossings)), "dots"),
        ],
    )


def _corners(task: Task[Options], fit: Fit[BestDetails, None], sweep: float) -> Chart:
    network, lo, hi = fit.network, task.curve.lo, task.curve.hi
    if network.is_shallow:
        return _one_layer_only(task, network)
    view, first_layer = _chosen(task, network, sweep), network.layers[0]
    first = np.sort(-first_layer.biases / first_layer.weights[:, 0])[1:]  # One node starts at the interval's end.
    earlier = np.array([x for each in node_views(network, 1, list(range(view.node)), lo, hi) for x in each.crossings])
    return Chart(
        f"The first layer makes {counted(len(first), 'corner')}. Second-layer node {view.node + 1} adds "
        f"{len(view.crossings)} between them, and the nodes before it have added {len(earlier):,}.",
        [
            network_trace("Network f", "network", network, lo, hi, "faint"),
            trace("From the nodes before", "other", earlier, network(earlier), "dots"),
            trace("First layer's corners", "theory", first, network(first), "dots"),
            trace("From this node", "error", view.crossings, network(view.crossings), "dots"),
        ],
    )


def _has_two_layers(task: Task[Options]) -> bool:
    return task.options.depth == 2


ILLUSTRATIONS: tuple[Illustration[Options, BestDetails, None], ...] = (
    Illustration("layers", "Second layer", _node_input, "Node", _has_two_layers),
    Illustration("corners", "Corners", _corners, "Node", _has_two_layers),
)

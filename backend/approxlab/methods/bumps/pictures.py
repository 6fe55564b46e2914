"""Pictures for `bumps`: one bump layer by layer, why the worst error stays, and the cost of dimension."""

from dataclasses import replace

import numpy as np

from approxlab.methods.bumps.construction import Bumps, network_of, node_count
from approxlab.methods.bumps.details import BumpsDetails
from approxlab.methods.method import Fit, Illustration, NoOptions, Task
from approxlab.present.charts import Chart, Trace, trace

# The pictures of one bump use a coarse grid and wide skirts, or there would be nothing to see.
MODEL = Bumps(3, 0.12, np.eye(9)[4])
SQUARE = np.array([[0.0, 1.0], [0.0, 1.0]])
MOST_CELLS_SHOWN = 60  # Empirical: the spikes of more would run together.


def _layer_one(task: Task[NoOptions], fit: Fit[BumpsDetails, Bumps], sweep: float) -> Chart:
    network = network_of(SQUARE[:1], replace(MODEL, heights=np.eye(3)[1]))
    first, second = network.layers[:2]
    x, count = np.linspace(0, 1, 301), 1 + min(3, int(4 * sweep))
    terms = (first.activation(np.outer(x, first.weights) + first.biases) * second.weights[1]).T[4 : 4 + count]
    shown = [
        trace("One ReLU" * (j == 0), "other", x[np.abs(t) <= 2], t[np.abs(t) <= 2], "faint")
        for j, t in enumerate(terms)
    ]
    total = terms.sum(axis=0)
    return Chart(
        f"Layer one, with {count} of its 4 ReLUs for one cell: rise, level off, fall, level off. "
        "All four together are 1 on the cell and 0 a little way off.",
        [*shown, trace("Their sum t", "network", x[total <= 2], total[total <= 2])],
    )


def _layer_two(task: Task[NoOptions], fit: Fit[BumpsDetails, Bumps], sweep: float) -> Chart:
    first, second = network_of(SQUARE, MODEL).layers[:2]
    axis = np.linspace(0, 1, 61)
    points = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    total = first.activation(points @ first.weights.T + first.biases) @ second.weights[4]
    heights = second.activation(total + sweep * second.biases[4]).reshape(61, 61)
    return Chart(
        f"Layer two, in two variables: ReLU(t(x) + t(y) − {sweep:.2f}). The sum is 2 only where the strips cross, so "
        "subtracting 1 leaves a bump on that cell alone.",
        [Trace("", "network", "heat", axis.tolist(), axis.tolist(), heights.round(6).tolist())],
        "x",
        "y",
    )


def _edges(task: Task[NoOptions], fit: Fit[BumpsDetails, Bumps], sweep: float) -> Chart:
    target, (k, gamma) = task.function, (fit.workings.k, fit.workings.gamma)
    edges = np.arange(min(k, MOST_CELLS_SHOWN) + 1) / k
    along = np.concatenate([edges, edges - gamma, edges + gamma, np.linspace(0, edges[-1], 200)])
    along = np.unique(np.clip(along, 0, edges[-1]))
    u = np.full((len(along), target.dimension), (k // 2 + 0.5) / k)
    u[:, 0] = along
    x = target.domain[:, 0] + u * np.ptp(target.domain, axis=1)
    return Chart(
        "A cut across the grid. On each edge between cells, two bumps are both fully on, so f is about twice g there. "
        "A finer grid makes these spikes thinner, but no lower.",
        [
            trace("Target g", "target", x[:, 0], target.values_in_unit_box(u)),
            trace("Network f", "network", x[:, 0], fit.network(x)),
        ],
    )


def _cost(task: Task[NoOptions], fit: Fit[BumpsDetails, Bumps], sweep: float) -> Chart:
    k, d = max(fit.workings.k, 2), task.target.dimension
    dimensions = range(1, 21)
    traces = [
        trace(
            f"{k} cells a side",
            "theory",
            list(dimensions),
            [float(node_count(k, each)) for each in dimensions],
            "marked",
        )
    ]
    if d <= 20 and k == fit.workings.k:
        traces.append(trace("This network", "network", [d], [node_count(k, d)], "dots"))
    return Chart(
        f"A grid with {k} cells a side takes 4dk + kᵈ nodes: each new variable multiplies the bumps by {k}.",
        traces,
        "Variables d",
        "Nodes",
        log_y=True,
    )


ILLUSTRATIONS: tuple[Illustration[NoOptions, BumpsDetails, Bumps], ...] = (
    Illustration("layer-one", "Layer 1", _layer_one, "ReLUs"),
    Illustration("layer-two", "Layer 2", _layer_two, "Subtract"),
    Illustration("edges", "Edges", _edges),
    Illustration("cost", "Cost", _cost),
)

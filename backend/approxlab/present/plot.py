"""The picture in one variable: the two curves, and the extras that a view can ask for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.measure.assessment import Assessment
from approxlab.measure.errors.thinning import thinned_data
from approxlab.measure.grid import grid_for
from approxlab.model.network import Network
from approxlab.present.view import PlotView
from approxlab.refusal import Refusal
from approxlab.targets.curve import Curve
from approxlab.targets.data import Data
from approxlab.targets.target import FunctionTarget

# These counts are empirical: enough to look smooth, and few enough to send quickly.
# The terms of at most this many nodes are drawn.
MOST_SHARES = 64
# One node's term is drawn with this many even points, and at most this many more along its bend.
SHARE_POINTS, SHARE_MARKS = 100, 300
# The network on a wider interval is drawn with this many even points, and at most this many more along its bends.
WINDOW_POINTS, WINDOW_MARKS = 1_200, 2_000
# The network between data points is drawn with this many even points, and at most this many more along its bends.
BETWEEN_POINTS, BETWEEN_MARKS = 600, 1_000


@dataclass(frozen=True)
class Share:
    """One node's term a·σ(wx + b)."""

    node: int
    x: list[float]
    y: list[float | None]


@dataclass(frozen=True)
class Beyond:
    """The same curves on a wider interval; null where one has no value."""

    x: list[float]
    target: list[float | None]
    network: list[float | None]


@dataclass(frozen=True)
class Between:
    """For data: the network between the points."""

    x: list[float]
    network: list[float | None]


@dataclass(frozen=True)
class Truth:
    """For samples: the function that they were drawn from."""

    x: list[float]
    target: list[float]


@dataclass(frozen=True)
class Plot:
    x: list[float]
    target: list[float]
    network: list[float]
    nodes: list[Share] | None = None
    beyond: Beyond | None = None
    between: Between | None = None
    held_out: list[bool] | None = None
    truth: Truth | None = None


def curve_plot(curve: Curve, network: Network, found: Assessment, view: PlotView) -> Plot:
    return Plot(
        found.evaluations.x.tolist(),
        found.evaluations.target.tolist(),
        found.evaluations.network.tolist(),
        _shares(network, curve.lo, curve.hi) if view.nodes else None,
        _beyond(curve.beyond, network, view.window) if view.window else None,
    )


def data_plot(data: Data, network: Network, found: Assessment, view: PlotView) -> Plot:
    values, (lo, hi) = found.evaluations.network, data.domain[0]
    shown = np.arange(len(values)) if view.all_points else thinned_data(data, values)
    fine = grid_for(network, lo, hi, BETWEEN_POINTS, BETWEEN_MARKS)
    return Plot(
        data.x[shown].tolist(),
        data.y[shown].tolist(),
        values[shown].tolist(),
        _shares(network, lo, hi) if view.nodes else None,
        _beyond(lambda x: np.full(len(x), np.nan), network, view.window) if view.window else None,
        Between(fine.tolist(), with_gaps(network(fine))),
        data.held_out[shown].tolist(),
        _truth(data.truth, fine) if data.truth else None,
    )


def _truth(function: FunctionTarget, fine: Array) -> Truth:
    x = np.union1d(function.seen_points[:: len(function.seen_points) // BETWEEN_MARKS + 1], fine)
    return Truth(x.tolist(), function.values_at(x[:, None]).tolist())


def _shares(network: Network, lo: float, hi: float) -> list[Share]:
    """The terms of one hidden layer; an even selection of them, if there are many."""
    if not (nodes := network.nodes):
        return []
    shares = []
    for j in np.unique(np.linspace(0, network.width - 1, MOST_SHARES).round().astype(int)):
        alone = Network.shallow(nodes.activation, nodes.w[[j]], nodes.b[[j]], nodes.a[[j]], 0.0)
        x = grid_for(alone, lo, hi, 2 if nodes.activation.straight else SHARE_POINTS, SHARE_MARKS)
        shares.append(Share(int(j), x.tolist(), with_gaps(alone(x))))
    return shares


def _beyond(target: Callable[[Array], Array], network: Network, window: tuple[float, float]) -> Beyond:
    lo, hi = window
    if not (lo < hi and max(-lo, hi) <= 1e18):
        raise Refusal("The window must be [low, high], with both within ±1e18.", "view", "window")
    x = grid_for(network, lo, hi, WINDOW_POINTS, WINDOW_MARKS)
    return Beyond(x.tolist(), with_gaps(target(x)), with_gaps(network(x)))


def with_gaps(values: Array) -> list[float | None]:
    """The values as a list, with None for each that is undefined or too large to draw."""
    return [value if abs(value) < 1e300 else None for value in values.tolist()]

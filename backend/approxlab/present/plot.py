"""The picture in one variable: the two curves, and the extras that a view can ask for."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.model.knots import knots_of
from approxlab.model.network import Network
from approxlab.refusal import Refusal

# All of these are empirical: enough to look smooth, and few enough to send quickly.
MOST_SHARES = 64
SHARE_POINTS, SHARE_MARKS = 100, 300  # For one node's term: even points, and the most points along its bend.
WINDOW_POINTS, WINDOW_MARKS = 1_200, 2_000  # The same for the network on a wider interval.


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


def shares_of(network: Network, lo: float, hi: float) -> list[Share]:
    """The terms of one hidden layer; an even selection of them, if there are many."""
    if not (nodes := network.nodes):
        return []
    shares = []
    for j in np.unique(np.linspace(0, network.width - 1, MOST_SHARES).round().astype(int)):
        alone = Network.shallow(nodes.activation, nodes.w[[j]], nodes.b[[j]], nodes.a[[j]], 0.0)
        x = grid_for(alone, lo, hi, 2 if nodes.activation.straight else SHARE_POINTS, SHARE_MARKS)
        shares.append(Share(int(j), x.tolist(), with_gaps(alone(x))))
    return shares


def window_grid(network: Network, window: tuple[float, float]) -> Array:
    """Where to draw the network on the interval that a view asks for."""
    lo, hi = window
    if not (lo < hi and max(-lo, hi) <= 1e18):
        raise Refusal("The window must be [low, high], with both within ±1e18.", "view", "window")
    return grid_for(network, lo, hi, WINDOW_POINTS, WINDOW_MARKS)


def grid_for(network: Network, lo: float, hi: float, even: int, most_marks: int) -> Array:
    """Where to draw the network: `even` even points, both sides of each corner, and points along the bends."""
    corners, marks = knots_of(network, lo, hi)
    nudge = 4 * np.spacing(np.abs(corners)) + 1e-12 * (hi - lo)
    marks = marks[:: len(marks) // most_marks + 1]
    points = np.concatenate([np.linspace(lo, hi, even), corners - nudge, corners + nudge, marks])
    return np.unique(np.clip(points, lo, hi))


def with_gaps(values: Array) -> list[float | None]:
    """The values as a list, with None for each that is undefined or too large to draw."""
    return [value if abs(value) < 1e300 else None for value in values.tolist()]

"""The picture in one variable: a survey thinned to the points that a plot needs, and the extras on demand."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.measure.errors import Survey
from approxlab.measure.knots import knots_of
from approxlab.model.network import Network
from approxlab.refusal import Refusal
from approxlab.targets.prominence import prominence

EVEN_POINTS = 400
MOST_POINTS = 30_000
TOLERANCE = 4e-4  # Of the plot's height: under a pixel on any screen.
MOST_SHARES = 64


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
class Plot:
    x: list[float]
    target: list[float]
    network: list[float]
    nodes: list[Share] | None = None
    beyond: Beyond | None = None
    between: Between | None = None
    held_out: list[bool] | None = None


def points_to_plot(survey: Survey, rounding_level: float) -> Indices:
    x, error = survey.x, survey.network - survey.target
    height = max(float(np.ptp(survey.target)), 1e3 * rounding_level, 1e-300)
    error_height = max(8 * survey.errors.sup, 1e4 * rounding_level, 1e-300)
    curves = np.array([survey.target / height, survey.network / height, error / error_height])
    even = np.minimum(np.searchsorted(x, np.linspace(x[0], x[-1], EVEN_POINTS)), len(x) - 1)
    extremes = np.array([0, len(x) - 1, np.abs(error).argmax(), survey.target.argmin(), survey.target.argmax()])
    scores = prominence(x, curves, np.union1d(even, extremes))
    cutoff = np.sort(scores)[-MOST_POINTS] if len(x) > MOST_POINTS else 0.0
    return np.flatnonzero(scores > max(TOLERANCE, cutoff))


def shares_of(network: Network, lo: float, hi: float) -> list[Share]:
    """The terms of one hidden layer; an even selection of them, if there are many."""
    if not (nodes := network.nodes):
        return []
    shares = []
    for j in np.unique(np.linspace(0, network.width - 1, MOST_SHARES).round().astype(int)):
        alone = Network.shallow(nodes.activation, nodes.w[[j]], nodes.b[[j]], nodes.a[[j]], 0.0)
        x = grid_for(alone, lo, hi, 2 if nodes.activation.straight else 100, 300)
        shares.append(Share(int(j), x.tolist(), with_gaps(alone(x))))
    return shares


def window_grid(network: Network, window: tuple[float, float]) -> Array:
    lo, hi = window
    if not (lo < hi and max(-lo, hi) <= 1e18):
        raise Refusal("The window must be [low, high], with both within ±1e18.", "view", "window")
    return grid_for(network, lo, hi, 1_200, 2_000)


def grid_for(network: Network, lo: float, hi: float, even: int, most_marks: int) -> Array:
    """Even points, both sides of each corner, and points along the bends."""
    corners, marks = knots_of(network, lo, hi)
    nudge = 4 * np.spacing(np.abs(corners)) + 1e-12 * (hi - lo)
    marks = marks[:: len(marks) // most_marks + 1]
    points = np.concatenate([np.linspace(lo, hi, even), corners - nudge, corners + nudge, marks])
    return np.unique(np.clip(points, lo, hi))


def with_gaps(values: Array) -> list[float | None]:
    return [value if abs(value) < 1e300 else None for value in values.tolist()]

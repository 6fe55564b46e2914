"""A small chart of one step of a proof, described by what its parts mean. The page chooses the colours."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from approxlab.measure.grid import grid_for
from approxlab.model.network import Network
from approxlab.targets.curve import Curve

# Empirical: a curve is drawn with this many points, which is about one for each pixel across a chart.
POINTS = 600

Role = Literal["target", "network", "error", "theory", "other", "another"]
Style = Literal["line", "faint", "dots", "marked", "bars", "area", "band", "heat"]


@dataclass(frozen=True)
class Trace:
    name: str  # Empty to leave it out of the legend.
    role: Role
    style: Style
    x: list[float] | list[str]
    y: list[float]
    z: list[list[float]] | None = None  # A heat map's heights.


@dataclass(frozen=True)
class Chart:
    caption: str
    traces: list[Trace]
    x_title: str = "x"
    y_title: str = ""
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Offer:
    name: str
    title: str
    sweep: str | None  # The name of its slider, if it has one.


def trace(name: str, role: Role, x: ArrayLike, y: ArrayLike, style: Style = "line") -> Trace:
    return Trace(
        name, role, style, np.asarray(x, dtype=float).tolist(), np.nan_to_num(np.asarray(y, dtype=float)).tolist()
    )


def target_trace(curve: Curve, name: str = "Target g") -> Trace:
    x = curve.outline(curve.tolerance_for(POINTS))
    return trace(name, "target", x, curve(x))


def network_trace(name: str, role: Role, network: Network, lo: float, hi: float, style: Style = "line") -> Trace:
    """A network of one variable on [lo, hi]. One with straight pieces needs no points between its corners."""
    x = grid_for(network, lo, hi, 2 if network.layers[0].activation.straight else POINTS // 2, POINTS)
    return trace(name, role, x, network(x), style)

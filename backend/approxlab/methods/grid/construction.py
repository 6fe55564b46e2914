"""The grid construction: cut an interval of length L into m equal cells, and spend one node on each.

With b_j the left end of cell j, and ρ = max|g′|:

    steps   f(x) = Σ_j (g(b_j) − g(b_{j−1})) · 1[x ≥ b_j]             sup|f − g| ≤ ρL/m
    ReLUs   f(x) = g(b_0) + Σ_j (slope_j − slope_{j−1}) · σ(x − b_j)   sup|f − g| ≤ max|g″|·L²/(8m²), or ρL/(2m)

A term with j − 1 < 0 counts as 0. A steep sigmoid or tanh stands in for a step, and keeps the step's bound.
"""

import math
from dataclasses import dataclass

import numpy as np

from approxlab.model.activations import NAMED, RELU, STEP, Activation
from approxlab.model.network import Network
from approxlab.targets.curve import Curve

# Empirical: a sigmoid's weight is this over the cell's length, so it is within 0.25% of a step at the cell's ends.
STEEPNESS = 12


def network_on_grid(curve: Curve, activation: Activation, m: int) -> Network:
    edges = np.linspace(curve.lo, curve.hi, m + 1)
    b, g, ones = edges[:-1], curve(edges), np.ones(m)
    if activation is STEP:
        # Each step lifts f from the last cell's value of g to this cell's.
        return Network.shallow(STEP, ones, -b, np.diff(g[:-1], prepend=0.0), 0.0)
    if activation is RELU:
        # Each ReLU turns f from the last cell's chord onto this cell's.
        slopes = np.diff(g) / np.diff(edges)
        return Network.shallow(RELU, ones, -b, np.diff(slopes, prepend=0.0), g[0])
    # A sigmoid on the left end would be only half on there. So each sits mid-cell, and g's first value is the bias.
    w, centres, rises = STEEPNESS * m / curve.length * ones, (b + edges[1:]) / 2, np.diff(g)
    if activation is NAMED["sigmoid"]:
        return Network.shallow(activation, w, -w * centres, rises, g[0])
    # The same network in tanh, by sigmoid(z) = (1 + tanh(z/2))/2.
    return Network.shallow(activation, w / 2, -w / 2 * centres, rises / 2, (g[0] + g[-1]) / 2)


@dataclass(frozen=True)
class ErrorBound:
    """sup|f − g| ≤ constant/m^power."""

    constant: float
    power: int

    def at(self, m: int) -> float:
        return self.constant / math.pow(m, self.power)

    def width_for(self, epsilon: float) -> float:
        """The m at which the bound equals epsilon, before it is rounded up."""
        return float((self.constant / epsilon) ** (1 / self.power))


def error_bound(curve: Curve, activation: Activation) -> ErrorBound | None:
    """None if the target has no finite Lipschitz constant ρ."""
    rho, curvature, length = curve.regularity.slope.peak, curve.regularity.curvature, curve.length
    if activation is RELU and math.isfinite(curvature):
        return ErrorBound(curvature * length**2 / 8, power=2)
    if not math.isfinite(rho):
        return None
    return ErrorBound(rho * length / 2 if activation is RELU else rho * length, power=1)

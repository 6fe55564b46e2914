"""Solvers work where the domain and the range are about 1. A scaling takes a problem there, and the weights back."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.solvers.hidden_nodes import HiddenNodes
from approxlab.solvers.variable_projection import Solution
from approxlab.targets.target import Target

# Derived: a target with a smaller range than this counts as constant, as float64 underflows a little below it.
LEAST_SPAN = 1e-290


@dataclass(frozen=True, eq=False)
class Scaling:
    """x = origin + u·lengths maps the unit box to the domain, and y = middle + scaled·span maps ±½ to the range."""

    origin: Array
    lengths: Array
    middle: float
    span: float

    @staticmethod
    def around(domain: Array, y: Array) -> "Scaling":
        """For a domain with one row [low, high] for each variable, and the values `y`."""
        span = float(np.ptp(y))
        return Scaling(
            domain[:, 0], np.ptp(domain, axis=1), float(y.max() + y.min()) / 2, span if span > LEAST_SPAN else 1.0
        )

    @staticmethod
    def of(target: Target) -> "Scaling":
        """Around what a fit may see, which leaves out the held-out points of data."""
        return Scaling.around(target.domain, target.seen_values)

    def u(self, x: Array) -> Array:
        return self._per_length(x - self.origin)

    def _per_length(self, values: Array) -> Array:
        """0 for a variable whose interval has no length, so that a network ignores it."""
        return values / np.where(self.lengths > 0, self.lengths, np.inf)

    def x(self, u: Array) -> Array:
        return self.origin + u * self.lengths

    def scaled(self, y: Array) -> Array:
        return (y - self.middle) / self.span

    def unscaled(self, scaled: Array) -> Array:
        return self.middle + scaled * self.span

    def network(self, activation: Activation, w: Array, b: Array, a: Array, c: float) -> Network:
        """The network in x and y for the scaled function c + Σ a·σ(w·u + b). `w` has one row for each node."""
        w = self._per_length(w)
        return Network.shallow(activation, w, b - w @ self.origin, a * self.span, self.middle + c * self.span)

    def network_of(self, solution: Solution[HiddenNodes]) -> Network:
        """The network in x and y for a solver's result in one variable."""
        nodes = solution.basis
        w = nodes.w / self.lengths
        c = self.middle + solution.c * self.span
        return Network.shallow(nodes.activation, w, -w * self.x(nodes.t), solution.a * self.span, c)

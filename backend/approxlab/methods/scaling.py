"""Solvers work where the domain and the range are about 1. A scaling takes a problem there, and the weights back."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.solvers.units import Units
from approxlab.solvers.variable_projection import Solution
from approxlab.targets.data import Data
from approxlab.targets.target import Target


def seen_values(target: Target) -> Array:
    return target.fitted[1] if isinstance(target, Data) else target.y


@dataclass(frozen=True, eq=False)
class Scaling:
    origin: Array
    lengths: Array
    middle: float
    span: float

    @staticmethod
    def around(domain: Array, y: Array) -> "Scaling":
        span = float(np.ptp(y))
        return Scaling(
            domain[:, 0], np.ptp(domain, axis=1), float(y.max() + y.min()) / 2, span if span > 1e-290 else 1.0
        )

    @staticmethod
    def of(target: Target) -> "Scaling":
        """Around what a fit may see, which leaves out the held-out points of data."""
        return Scaling.around(target.domain, seen_values(target))

    def u(self, x: Array) -> Array:
        return (x - self.origin) / self.lengths

    def x(self, u: Array) -> Array:
        return self.origin + u * self.lengths

    def level(self, y: Array) -> Array:
        return (y - self.middle) / self.span

    def height(self, level: Array) -> Array:
        return self.middle + level * self.span

    def network(self, activation: Activation, w: Array, b: Array, a: Array, c: float) -> Network:
        """From σ(w·u + b), with one row of w for each node."""
        w = w / self.lengths
        return Network.shallow(activation, w, b - w @ self.origin, a * self.span, self.middle + c * self.span)

    def network_of(self, solution: Solution[Units]) -> Network:
        units = solution.basis
        w = units.w / self.lengths
        c = self.middle + solution.c * self.span
        return Network.shallow(units.activation, w, -w * self.x(units.t), solution.a * self.span, c)

"""Hidden nodes in one variable, each σ(w(u − t)), as a basis that variable projection can move."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.model.activations import Activation

# Empirical: a node that is gentler than this is so nearly constant that its outer weight would be huge.
LEAST_SLOPE = 1e-3
# Empirical: an activation like tanh is looked at for these arguments, so that nothing hides between them.
PROBE_ARGUMENTS = np.array([-7, -4, -2.6, -1.7, -1, -0.45, 0, 0.45, 1, 1.7, 2.6, 4, 7])
# Empirical: a wave is looked at in so many places for each radian, which is about 19 in a period.
WAVE_PROBES_PER_RADIAN = 3
# Empirical: waves are looked at in no more places than this, which bounds the work.
MOST_WAVE_PROBES = 6_000
# Empirical: a wave needs as many points over this phase as one bend of tanh does.
RADIANS_PER_BEND = 4


@dataclass(frozen=True, eq=False)
class HiddenNodes:
    activation: Activation
    w: Array  # Each node's slope.
    t: Array  # Each node's centre, where its argument is 0.
    steepest: float  # The greatest |w| that a node may take.

    def __len__(self) -> int:
        return len(self.w)

    def arguments(self, u: Array) -> Array:
        return self.w[:, None] * (u - self.t[:, None])

    def values(self, u: Array) -> Array:
        """One row for each node, and one column for each point."""
        with np.errstate(all="ignore"):  # A node that overflows makes its fit infinitely bad.
            return self.activation.for_solvers(self.arguments(u))

    def tangents(self, u: Array, values: Array) -> Array:
        """The derivatives of `values` as each node slides, and as it steepens. Steepening only rescales a ReLU."""
        z = self.arguments(u)
        slopes = self.activation.for_solvers.slope(z, values)
        return slopes[None] if self.activation.straight else np.array([slopes, slopes * z])

    def moved(self, step: Array) -> Self:
        """`step[0]` is added to each node's argument, and `step[1]`, if there is one, to the log of its slope."""
        w = self.w * np.exp(step[1]) if len(step) > 1 else self.w
        return self.at(w, self.t - step[0] / self.w)

    def at(self, w: Array, t: Array) -> Self:
        """Nodes of the same activation with these slopes and centres. The slopes are clipped to their limits."""
        w = np.copysign(np.minimum(np.maximum(np.abs(w), LEAST_SLOPE), self.steepest), w)
        if self.activation.name == "exp":
            t = (w > 0) * 1.0  # Sliding only rescales an exponential, so keep its largest value at 1.
        return type(self)(self.activation, w, t, self.steepest)

    def joined(self, other: "HiddenNodes", chosen: Indices | slice = slice(None)) -> Self:
        """These nodes, followed by the `chosen` ones of `other`."""
        return replace(self, w=np.append(self.w, other.w[chosen]), t=np.append(self.t, other.t[chosen]))

    def probe_points(self) -> Array:
        """Unsorted points of [0, 1] that resolve every bend of these nodes."""
        if self.activation.character == "wave":
            fastest = np.abs(self.w).max(initial=0.0)
            return np.linspace(0, 1, int(min(WAVE_PROBES_PER_RADIAN * fastest, MOST_WAVE_PROBES)))
        points: Array = (self.t[:, None] + PROBE_ARGUMENTS / self.w[:, None]).ravel()
        return points[(points > 0) & (points < 1)]

    def inverse_length_scale(self, u: Array) -> Array:
        """At each point, 1 over the shortest distance in which a node changes much."""
        if self.activation.character == "wave" or not len(self):
            return np.full(len(u), np.abs(self.w).max(initial=1.0) / RADIANS_PER_BEND)
        rates: Array = (1 / (np.abs(1 / self.w[:, None]) + np.abs(u - self.t[:, None]))).max(axis=0)
        return rates

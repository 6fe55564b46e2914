"""The weighted points that a solver fits."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from approxlab.arrays import Array, sums_by

# Derived: this gap spans several hundred floats near 1, so a slope across it keeps a few digits.
LEAST_KNOT_GAP = 1e-13
# Empirical: Lawson's step adds this to each point's factor, as an error that is 0 now may grow again.
LAWSON_LEAST_FACTOR = 0.02
# Empirical: for the same reason, it spreads this share of the weight evenly.
LAWSON_EVEN_SHARE = 1e-3


@dataclass(frozen=True, eq=False)
class WeightedPoints:
    u: Array  # In one variable, sorted. In several, one row for each point.
    y: Array
    weights: Array  # They add up to 1.
    least_knot_gap: float = LEAST_KNOT_GAP  # These points cannot tell apart two knots that are nearer than this.

    @staticmethod
    def even(u: Array, y: Array) -> "WeightedPoints":
        """Points of equal weight."""
        return WeightedPoints(u, y, np.full(len(y), 1 / len(y)))

    @cached_property
    def roots(self) -> Array:
        """The square roots of the weights."""
        return np.sqrt(self.weights)

    def interpolate(self, u: Array) -> Array:
        """The values at `u` of the polyline through the points, in one variable."""
        return np.interp(u, self.u, self.y)

    def size_of(self, residuals: Array, norm: str) -> float:
        """The norm of one residual for each point. It is infinite if any residual is NaN."""
        with np.errstate(all="ignore"):  # A fit that overflows is infinitely bad.
            size = np.abs(residuals).max() if norm == "sup" else np.sqrt(self.weights @ residuals**2)
        return float(np.fmin(size, np.inf))

    def reweighted(self, residuals: Array) -> "WeightedPoints":
        """One step of Lawson's algorithm (1961): each weight is multiplied by the size of its point's residual.

        Repeated between least-squares fits, this leads towards the fit with the least sup error.
        """
        sizes = np.abs(residuals) / (np.abs(residuals).max() or 1.0)
        weights = self.weights * (sizes + LAWSON_LEAST_FACTOR)
        weights = weights / weights.sum() + LAWSON_EVEN_SHARE / len(weights)
        return replace(self, weights=weights / weights.sum())

    def pooled(self, most: int) -> "WeightedPoints":
        """At most `most` points: runs of neighbours become their means, which hardly changes a least-squares fit."""
        if len(self.y) <= most:
            return self
        run = np.arange(len(self.y)) * most // len(self.y)
        weights = sums_by(run, self.weights)
        u, y = (sums_by(run, self.weights * values) / weights for values in (self.u, self.y))
        return WeightedPoints(u, y, weights, self.least_knot_gap)

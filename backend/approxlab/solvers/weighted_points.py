"""Weighted points to fit, in units where the domain and the range are about 1."""

from dataclasses import dataclass, replace

import numpy as np

from approxlab.arrays import Array, sums_by


@dataclass(frozen=True, eq=False)
class WeightedPoints:
    u: Array  # Sorted in one variable; one row for each point in several.
    y: Array
    weights: Array  # They add up to 1.
    closest: float = 1e-13  # Corners nearer together than this gain nothing.

    @staticmethod
    def even(u: Array, y: Array) -> "WeightedPoints":
        return WeightedPoints(u, y, np.full(len(y), 1 / len(y)))

    def between(self, u: Array) -> Array:
        """The polyline through the points, in one variable."""
        return np.interp(u, self.u, self.y)

    def size_of(self, residuals: Array, norm: str) -> float:
        with np.errstate(all="ignore"):  # A fit that overflows is infinitely bad.
            size = np.abs(residuals).max() if norm == "sup" else np.sqrt(self.weights @ residuals**2)
        return float(np.fmin(size, np.inf))

    def leaning_on(self, residuals: Array, power: float = 1.0) -> "WeightedPoints":
        """Lawson's step towards the least worst error: more weight where the error is large."""
        sizes = np.abs(residuals) / (np.abs(residuals).max() or 1.0)
        weights = self.weights * (sizes + 0.02) ** power
        weights = weights / weights.sum() + 1e-3 / len(weights)
        return replace(self, weights=weights / weights.sum())

    def pooled(self, most: int) -> "WeightedPoints":
        """Runs of neighbours replaced by their means, which a least-squares fit can hardly tell from them."""
        if len(self.y) <= most:
            return self
        run = np.arange(len(self.y)) * most // len(self.y)
        weights = sums_by(run, self.weights)
        u, y = (sums_by(run, self.weights * values) / weights for values in (self.u, self.y))
        return WeightedPoints(u, y, weights, self.closest)

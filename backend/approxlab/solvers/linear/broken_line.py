"""A continuous piecewise-linear function on [0, 1]."""

from dataclasses import dataclass

import numpy as np

from approxlab.arrays import Array


@dataclass(frozen=True, eq=False)
class BrokenLine:
    u: Array  # The knots: 0, the corners in order, and 1.
    y: Array  # The height at each knot.

    @property
    def slopes(self) -> Array:
        return np.diff(self.y) / np.diff(self.u)

    def __call__(self, u: Array) -> Array:
        return np.interp(u, self.u, self.y)

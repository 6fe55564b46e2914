"""A function on the unit box to fit, and what is known about it before any node is placed.

Points of the box are called u. The nodes see v, the centred point's coordinates along `axes`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from approxlab.arrays import Array
from approxlab.model.activations import STEP, Activation
from approxlab.solvers.weighted_points import WeightedPoints

# Empirical: in sup norm the points are spread over a wider box, and clipped onto the faces. That box is the first
# number times as wide, plus the second for each variable past two, up to the third.
LEAST_STRETCH, STRETCH_PER_VARIABLE, MOST_STRETCH = 1.06, 0.12, 1.6
# Empirical: gradients are taken at so many points, or at fewer if they would have more entries than the second number.
GRADIENT_POINTS, GRADIENT_ENTRIES = 256, 4_096
# Empirical: Hessians are taken until they have so many entries, but at no fewer points than the second number.
HESSIAN_ENTRIES, LEAST_HESSIAN_POINTS = 4_096, 128
# Empirical: gradients and Hessians are central differences over these distances.
GRADIENT_STEP, HESSIAN_STEP = 1e-5, 1e-3
# Empirical: a feature is a spike only if it is this high and this wide. What is narrower is a jump.
LEAST_SPIKE_HEIGHT, LEAST_SPIKE_RADIUS = 0.03, 1e-6
# Empirical: points on narrow features add at most this share to a sample.
FEATURE_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Spike:
    centre: Array  # A point v.
    radius: float  # At which it has half its height.


@dataclass(frozen=True, eq=False)
class BoxProblem:
    values: Callable[[Array], Array]  # At rows u. Their range is about 1.
    even: Array  # A low-discrepancy sequence of rows u: any run of them is spread evenly.
    features: Array  # Rows u that resolve what is too narrow for `even`.
    axes: Array  # Orthonormal rows, across all of which the function is constant.
    forms: Array  # Rows [b, w] such that the function is built from the values b + w·v.
    activation: Activation
    norm: str
    relative_ridge: float
    goal: float  # An error at which to stop.

    @property
    def dimension(self) -> int:
        """Of v."""
        return len(self.axes)

    @property
    def reach(self) -> float:
        """The greatest length of v."""
        return float(np.sqrt(self.axes.shape[1]))

    def v(self, u: Array) -> Array:
        return (2 * u - 1) @ self.axes.T

    @cached_property
    def stock(self) -> tuple[Array, Array]:
        """The points u from which samples are taken, and their values. The worst error tends to lie on a face."""
        stretch = min(LEAST_STRETCH + STRETCH_PER_VARIABLE * max(self.even.shape[1] - 2, 0), MOST_STRETCH)
        u = np.clip(0.5 + stretch * (self.even - 0.5), 0, 1) if self.norm == "sup" else self.even
        return u, self.values(u)

    @property
    def has_kinks(self) -> bool:
        """Whether the nodes are ReLUs, leaky or not."""
        return self.activation.straight and self.activation is not STEP

    @property
    def is_square(self) -> bool:
        return self.axes.shape == (2, 2)

    @cached_property
    def feature_values(self) -> Array:
        return self.values(self.features) if len(self.features) else np.empty(0)

    @cached_property
    def spike(self) -> Spike | None:
        """The tallest of the narrow features, if it stands out from the others."""
        if not len(self.features):
            return None
        v, heights = self.v(self.features), np.abs(self.feature_values - np.median(self.feature_values))
        peak = heights.argmax()
        radius = np.linalg.norm(v - v[peak], axis=1).min(where=heights <= heights[peak] / 2, initial=1.0)
        return Spike(v[peak], radius) if heights[peak] > LEAST_SPIKE_HEIGHT and radius > LEAST_SPIKE_RADIUS else None

    def run(self, count: int, random: np.random.Generator) -> tuple[Array, Array]:
        """At most `count` consecutive points of the stock, and their values."""
        u, y = self.stock
        start = int(random.integers(max(len(y) - count, 0) + 1))
        return u[start : start + count], y[start : start + count]

    def sample(self, count: int, random: np.random.Generator) -> WeightedPoints:
        """About `count` points v. In sup norm a narrow feature counts as much as a wide one, so some lie on those."""
        u, y = self.run(count, random)
        narrow, narrow_y = self.some_features(count if self.norm == "sup" else 0, random)
        return WeightedPoints.even(self.v(np.vstack([u, narrow])), np.append(y, narrow_y))

    def some_features(self, others: int, random: np.random.Generator) -> tuple[Array, Array]:
        """Points u on narrow features, to go with so many others, and their values."""
        chosen = random.permutation(len(self.features))[: int(FEATURE_SHARE * others)]
        return self.features[chosen], self.feature_values[chosen]

    @cached_property
    def gradients(self) -> Array:
        """By v, one row each, at some points."""
        count = min(GRADIENT_POINTS, GRADIENT_ENTRIES // self.dimension)
        return self._gradients(self._inside(count, GRADIENT_STEP), GRADIENT_STEP)

    @cached_property
    def curvatures(self) -> tuple[Array, Array, Array]:
        """Some points v, the eigenvalues of the Hessian at each, and its eigenvectors as columns."""
        u = self._inside(max(HESSIAN_ENTRIES // self.dimension**2, LEAST_HESSIAN_POINTS), 2 * HESSIAN_STEP)
        ahead, behind = (self._gradients(self._shifted(u, way * HESSIAN_STEP), HESSIAN_STEP) for way in (1, -1))
        hessians = (ahead - behind).reshape(len(u), self.dimension, self.dimension) / (4 * HESSIAN_STEP)
        return self.v(u), *np.linalg.eigh(hessians)

    def _inside(self, count: int, margin: float) -> Array:
        return margin + (1 - 2 * margin) * self.even[:count]

    def _shifted(self, u: Array, step: float) -> Array:
        shifted: Array = (u[:, None] + step * self.axes).reshape(-1, u.shape[1])
        return shifted

    def _gradients(self, u: Array, step: float) -> Array:
        ahead, behind = (self.values(self._shifted(u, way * step)) for way in (1, -1))
        return (ahead - behind).reshape(len(u), -1) / (4 * step)

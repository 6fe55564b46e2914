"""A network of one hidden layer, in the form that the solvers here move. Its inputs should be within about ±1."""

from dataclasses import dataclass, replace

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.model.activations import STEP, Activation
from approxlab.solvers.guards import TINY


def homogeneous(v: Array) -> Array:
    """One column [1, v] for each row of `v`, so that a node's input is one product."""
    x = np.ones((v.shape[1] + 1, len(v)))
    x[1:] = v.T
    return x


@dataclass(frozen=True, eq=False)
class RidgeSum:
    """c + Σ aⱼ·σ(bⱼ + wⱼ·v). It may have a plane in place of c, which costs one ReLU that is always on."""

    activation: Activation
    inner: Array  # One row [b, w] for each node.
    outer: Array
    affine: Array  # [c], or c and then the plane's slopes.

    @staticmethod
    def zero(activation: Activation, dimension: int, with_plane: bool = False) -> "RidgeSum":
        affine = np.zeros(dimension + 1 if with_plane else 1)
        return RidgeSum(activation, np.empty((0, dimension + 1)), np.empty(0), affine)

    @property
    def has_plane(self) -> bool:
        return len(self.affine) > 1

    @property
    def width(self) -> int:
        return len(self.outer) + self.has_plane

    def __call__(self, v: Array) -> Array:
        x = homogeneous(v)
        with np.errstate(all="ignore"):  # Overflow makes an error infinite, and the fit is then passed over.
            return self.combined(self.activation.for_solvers(self.inner @ x), x)

    def combined(self, values: Array, x: Array) -> Array:
        """The sum, from one row of `values` for each node at the homogeneous points x."""
        return self.outer @ values + self.affine @ x[: len(self.affine)]

    def keeping(self, nodes: Indices) -> "RidgeSum":
        return replace(self, inner=self.inner[nodes], outer=self.outer[nodes])

    def normalised(self) -> "RidgeSum":
        """The same function. Only a step's or a ReLU's line matters, so each of those gets |w| = 1."""
        if not self.activation.straight:
            return self
        lengths = np.maximum(np.linalg.norm(self.inner[:, 1:], axis=1), TINY**0.5)
        outer = self.outer if self.activation is STEP else self.outer * lengths
        return replace(self, inner=self.inner / lengths[:, None], outer=outer)

    def without_plane(self, reach: float) -> "RidgeSum":
        """The same function for |v| ≤ `reach`, with a node in place of the plane."""
        if not self.has_plane:
            return self
        lift = reach * float(np.linalg.norm(self.affine[1:]))
        inner = np.vstack([self.inner, [lift, *self.affine[1:]]])
        return RidgeSum(self.activation, inner, np.append(self.outer, 1.0), self.affine[:1] - lift)

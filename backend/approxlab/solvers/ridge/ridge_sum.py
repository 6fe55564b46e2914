"""A network of one hidden layer, in the form that the solvers here move. Its inputs should be of size about 1."""

from dataclasses import dataclass, replace

import numpy as np

from approxlab.arrays import Array, Indices
from approxlab.model.activations import STEP, Activation
from approxlab.solvers.guards import TINY
from approxlab.solvers.ridge.hidden_layer import node_values

# Empirical: so many nodes × points stay in the processor's cache, so they are computed at once.
CACHED_VALUES = 2**15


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
        x, length = homogeneous(v), CACHED_VALUES // max(len(self.outer), 1)
        outputs: Array = self.affine @ x[: len(self.affine)]
        with np.errstate(all="ignore"):  # Overflow makes an error infinite, and the fit is then passed over.
            for run in (slice(start, start + length) for start in range(0, len(v), length)):
                outputs[run] += self.outer @ node_values(self.activation, self.inner @ x[:, run])
        return outputs

    def joined(self, inner: Array) -> "RidgeSum":
        """The same function with further nodes, whose outer weights are 0."""
        return replace(self, inner=np.vstack([self.inner, inner]), outer=np.append(self.outer, np.zeros(len(inner))))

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


def through(centres: Array, w: Array) -> Array:
    """Rows [b, w] of nodes whose inputs are 0 at the centres."""
    return np.column_stack([-(w * centres).sum(axis=1), w])


def unit(w: Array) -> Array:
    scaled: Array = w / np.maximum(np.linalg.norm(w, axis=-1, keepdims=True), TINY)
    return scaled

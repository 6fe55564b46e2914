"""The one model type. Every curve that is drawn and every error that is reported comes from evaluating one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from approxlab.arrays import Array
from approxlab.model.activations import IDENTITY, STEP, Activation
from approxlab.model.nodes import Nodes
from approxlab.refusal import Refusal

# An intermediate array holds about this many numbers, which bounds memory and suits the processor's cache.
BLOCK = 60_000
# Empirical: a sparse matrix is quicker for more than this many weights, if fewer than one in SPARSITY is not 0.
SPARSE_FROM, SPARSITY = 4_000, 10
# Past this many points × nodes, `Nodes` was measured to be quicker than a matrix product.
RUNNING_SUMS_FROM = 30_000


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Array  # One row for each node.
    biases: Array
    activation: Activation

    @cached_property
    def is_sparse(self) -> bool:
        return self.weights.size > SPARSE_FROM and SPARSITY * int(np.count_nonzero(self.weights)) < self.weights.size

    @cached_property
    def matrix(self) -> Any:
        """What to multiply rows of inputs by."""
        return csr_array(self.weights).T if self.is_sparse else self.weights.T


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[Layer, ...]

    @staticmethod
    def shallow(activation: Activation, w: Array, b: Array, a: Array, c: float) -> "Network":
        """f(x) = c + Σ a_j σ(w_j·x + b_j). A constant gets one idle node, as a layer cannot be empty."""
        if not len(b):
            w, b, a = np.zeros((1, *w.shape[1:])), np.zeros(1), np.zeros(1)
        hidden = Layer(w.reshape(len(b), -1) + 0.0, b + 0.0, activation)
        return Network((hidden, Layer(a.reshape(1, -1) + 0.0, np.array([c], dtype=float), IDENTITY)))

    @property
    def width(self) -> int:
        """The number of hidden nodes, over all layers."""
        return sum(len(layer.biases) for layer in self.layers[:-1])

    @property
    def dimension(self) -> int:
        return int(self.layers[0].weights.shape[1])

    @property
    def is_shallow(self) -> bool:
        """Whether it has exactly one hidden layer, and a linear output."""
        return len(self.layers) == 2 and self.layers[1].activation == IDENTITY

    @property
    def is_finite(self) -> bool:
        return all(np.isfinite(layer.weights).all() and np.isfinite(layer.biases).all() for layer in self.layers)

    @property
    def has_steps(self) -> bool:
        """Whether any layer is of steps."""
        return any(layer.activation == STEP for layer in self.layers)

    @property
    def is_continuous(self) -> bool:
        """True only if every activation is proven to be."""
        return all(layer.activation.continuous for layer in self.layers)

    @property
    def exact(self) -> "Network":
        """What a proof must be about. It is this network, unless that is a rounded copy of the user's."""
        return self

    @property
    def as_run(self) -> "Network":
        """A network that rounds as the user's own does."""
        return self

    @cached_property
    def nodes(self) -> Nodes | None:
        """The hidden nodes, if there is one layer of them on one variable."""
        if not self.is_shallow or self.dimension > 1:
            return None
        hidden, output = self.layers
        return Nodes(hidden.activation, hidden.weights[:, 0], hidden.biases, output.weights[0], output.biases[0])

    def __call__(self, points: ArrayLike) -> Array:
        """Values at points, one row each. A flat array is many points in one variable, and one point in several."""
        x = self._rows(np.asarray(points, dtype=float))
        if self.nodes and self.nodes.activation.tails and len(x) * self.width > RUNNING_SUMS_FROM:
            values = self.nodes(x[:, 0])
            if self.nodes.keeps_digits(x[:, 0], values):
                return values
        return self.layer_by_layer(x)

    def _rows(self, x: Array) -> Array:
        d = self.dimension
        is_flat = x.ndim <= 1 and (d == 1 or x.size in (0, d))
        if not is_flat and x.shape[1:] != (d,):
            inputs, flat = ("1 input", "a flat array") if d == 1 else (f"{d} inputs", f"{d} numbers for one point")
            raise Refusal(
                f"The network has {inputs}, but the points have the shape {x.shape}. "
                f"Give one row for each point, in the shape (n, {d}), or {flat}.",
                "points",
            )
        return x.reshape(-1, d)

    def layer_by_layer(self, x: Array, precision: type[np.floating] = np.float64) -> Array:
        """Values at the rows x by plain matrix products in the given precision, as an exported network computes."""
        rows = max(1, BLOCK // max(len(layer.biases) for layer in self.layers))
        values = np.empty(len(x))
        with np.errstate(all="ignore"):  # Overflow shows in the values, and callers look for it.
            cast = [(layer.matrix.astype(precision), layer.biases.astype(precision)) for layer in self.layers]
            for start in range(0, len(x), rows):
                h: Array = x[start : start + rows]
                for layer, (weights, biases) in zip(self.layers, cast, strict=True):
                    h = h.astype(precision, copy=False)
                    # With one input the matrix product is an outer product, which broadcasting does faster.
                    is_outer = layer is self.layers[0] and x.shape[1] == 1 and not layer.is_sparse
                    h = layer.activation((h * weights if is_outer else h @ weights) + biases)
                values[start : start + rows] = h[:, 0]
        return values

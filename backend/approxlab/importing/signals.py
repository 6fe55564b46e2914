"""A network under construction. Every reader builds one, so scaling is folded into the weights in one place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from approxlab.arrays import Array
from approxlab.formula.tree import Node, walk
from approxlab.importing.activations import Z, split
from approxlab.limits import LIMITS
from approxlab.model.activations import IDENTITY
from approxlab.model.network import Layer, Network
from approxlab.present.numbers import counted
from approxlab.refusal import Refusal

MOST_PARTS = 200  # Empirical: the longest activation in common use, GELU by tanh, has about 20.


@dataclass(frozen=True, eq=False)
class Signal:
    """The values curve(weights·h + biases), where h is the output of `layers`, or the input if there are none."""

    layers: tuple[Layer, ...]
    weights: Any  # Sparse, as it begins as the identity after each layer.
    biases: Array
    curve: Node = Z

    @staticmethod
    def of_inputs(count: int) -> "Signal":
        if not 1 <= count <= LIMITS.dimension:
            raise Refusal(f"The network has {count:,} inputs. Use one with 1 to {LIMITS.dimension}.", kind="too_large")
        return Signal((), sparse.eye_array(count, format="csr"), np.zeros(count))

    @staticmethod
    def side_by_side(parts: Sequence["Signal"]) -> "Signal | None":
        """Their values in one row, if they all read the same layer."""
        parts = [each.affine() for each in parts]
        if any(each.layers != parts[0].layers for each in parts):
            return None
        _check_size(parts[0].layers, sum(each.size for each in parts), parts[0].weights.shape[1])
        weights = sparse.vstack([each.weights for each in parts], format="csr")
        return Signal(parts[0].layers, weights, np.concatenate([each.biases for each in parts]))

    @property
    def size(self) -> int:
        return len(self.biases)

    def through(self, function: Callable[[Node], Node]) -> "Signal":
        """One function, applied to each value."""
        curve = function(self.curve)
        if next(islice(walk(curve), MOST_PARTS, None), None):
            raise Refusal(f"An activation has over {MOST_PARTS} parts. Use a simpler one.", kind="too_large")
        return replace(self, curve=curve)

    def affine(self) -> "Signal":
        """The same values with no curve: what is affine in it goes into the weights, and the rest makes a layer."""
        if self.curve == Z:
            return self
        inner, activation, outer = split(self.curve)
        signal = replace(self, curve=Z).scaled(*inner)
        if activation != IDENTITY:
            layer = Layer(signal.weights.toarray(), signal.biases, activation)
            _check_size((*self.layers, layer), 1, self.size)
            signal = Signal((*self.layers, layer), sparse.eye_array(self.size, format="csr"), np.zeros(self.size))
        return signal.scaled(*outer)

    def scaled(self, factors: Array | float, shifts: Array | float = 0.0) -> "Signal":
        signal = self.affine()
        if {np.size(factors), np.size(shifts)} - {1, self.size}:
            raise _misfit(self.size, max(np.size(factors), np.size(shifts)))
        factors = np.broadcast_to(np.asarray(factors, dtype=float), self.size)
        return Signal(signal.layers, sparse.diags_array(factors) @ signal.weights, factors * signal.biases + shifts)

    def normalised(self, mean: Array, variance: Array, scale: Array | float, shift: Array | float) -> "Signal":
        """Batch normalisation with fixed statistics."""
        return self.scaled(1, -mean).scaled(scale / np.sqrt(variance), shift)

    def linear(self, matrix: Array, biases: Array | float = 0.0) -> "Signal":
        """`matrix` has one row for each new value."""
        signal = self.affine()
        if matrix.shape[1] != self.size:
            raise _misfit(self.size, matrix.shape[1])
        _check_size(signal.layers, len(matrix), signal.weights.shape[1])
        matrix = np.asarray(matrix, dtype=float)
        return Signal(signal.layers, sparse.csr_array(matrix @ signal.weights), matrix @ signal.biases + biases)

    def rows(self, chosen: Any) -> "Signal":
        return replace(self, weights=sparse.csr_array(self.weights)[chosen], biases=self.biases[chosen])

    def network(self) -> Network:
        """The network of a single value. An affine function gets one hidden node, as measuring needs a hidden layer."""
        signal = self.affine()
        layers = (*signal.layers, Layer(signal.weights.toarray(), signal.biases, IDENTITY))
        return Network(layers if signal.layers else (*layers, Layer(np.ones((1, 1)), np.zeros(1), IDENTITY)))


def _misfit(given: int, needed: int) -> Refusal:
    return Refusal(f"The layers do not fit: {counted(given, 'value')} go into one that takes {needed:,}. Check them.")


def _check_size(layers: tuple[Layer, ...], rows: int, columns: int) -> None:
    for count, most, what in (
        (rows * columns + sum(layer.weights.size for layer in layers), LIMITS.imported_weights, "weights"),
        (rows - 1 + sum(len(layer.biases) for layer in layers), LIMITS.network_nodes, "nodes"),
        (len(layers) + 1, LIMITS.layers, "layers"),
    ):
        if count > most:
            raise Refusal(f"The network has over {most:,} {what}. Use a smaller one.", kind="too_large")
